import { mapOf, textOf, type JsonObject } from '../../../core/model/json.js';
import { groupOf, nameOf, namespaceOf, versionOf, type Manifest } from '../../../core/model/objects.js';

export interface ObjectType {
  readonly group: string;
  readonly kind: string;
  /** @default the one that the cluster prefers */
  readonly version?: string;
}

/** Says which object is meant. The namespace does not count for a cluster-scoped kind. */
export interface ObjectId extends ObjectType {
  readonly name: string;
  readonly namespace?: string;
}

export interface Filter {
  /** @default all */
  readonly namespace?: string;
  readonly labels?: JsonObject;
  /** For Events: the UID of the object that they are about. */
  readonly about?: string;
}

/** Why a source cannot say whether something exists. */
export class Unread {
  constructor(
    readonly why: 'forbidden' | 'not-in-dump' | 'failed',
    /** The permission that is missing, or the error. */
    readonly detail = '',
  ) {}
}

/** The request that the user names. If it is gone, `remnants` are the resources that outlive it. */
export interface Found {
  readonly id: ObjectId;
  readonly object?: Manifest;
  readonly remnants?: readonly Manifest[];
  /** Why there may be more of them. */
  readonly error?: string;
}

export interface Wanted {
  /** As kubectl takes it: a kind, a plural or a short name, with or without its group. */
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
}

/** A cluster, or a dump of one. */
export interface Source {
  /** Throws an `InputError` if there is no such request. */
  find(wanted: Wanted): Promise<Found>;
  /** Undefined only for an object that is known not to exist. */
  get(id: ObjectId): Promise<Manifest | Unread | undefined>;
  list(type: ObjectType, filter: Filter): Promise<Manifest[] | Unread>;
  isRequest(object: Manifest): boolean;
  /** Whether the kind is known to exist. */
  serves(type: ObjectType): boolean;
  /** What it holds without being asked. */
  readonly contents: readonly Manifest[];
}

export function typeOf({ apiVersion, kind }: JsonObject): ObjectType {
  return { group: groupOf(textOf(apiVersion)), version: versionOf(textOf(apiVersion)), kind: textOf(kind) };
}

export function idOf(object: Manifest): ObjectId {
  return { ...typeOf(object), name: nameOf(object), namespace: namespaceOf(object) || undefined };
}

/** The object that a reference such as an entry of `resourceRefs` names. */
export function idFrom(reference: JsonObject, namespace: string): ObjectId {
  const name = textOf(reference.name);
  return { ...typeOf(reference), name, namespace: textOf(reference.namespace) || namespace || undefined };
}

export function isOfType(object: Manifest, { group, kind }: ObjectType): boolean {
  return object.kind === kind && groupOf(object.apiVersion) === group;
}

export function hasId(object: Manifest, id: ObjectId): boolean {
  return nameOf(object) === id.name && isOfType(object, id) && ['', id.namespace].includes(namespaceOf(object));
}

export function describeId({ kind, name, namespace }: ObjectId): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

export function uidOf(object: Manifest): string {
  return textOf(mapOf(object.metadata).uid);
}

export interface KindNaming {
  readonly group: string;
  readonly kind: string;
  /** The plural and the short names. */
  readonly aliases: readonly string[];
}

/** Whether the user's word for a kind means this one. */
export function isCalled({ group, kind, aliases }: KindNaming, word: string): boolean {
  const [first = '', ...rest] = word.toLowerCase().split('.');
  const groups = [rest, /^v\d/.test(rest[0] ?? '') ? rest.slice(1) : rest].map((parts) => parts.join('.'));
  const isInGroup = rest.length === 0 || groups.some((stated) => `${group}.`.startsWith(`${stated}.`));
  return isInGroup && [kind.toLowerCase(), ...aliases].includes(first);
}
