import { hash } from 'node:crypto';
import { isJsonObject, type FieldPath, type Json, type JsonObject } from '../../core/model/json.js';
import { groupOf, type Composition, type Manifest } from '../../core/model/objects.js';

/** When the simulated clock starts. */
export const EPOCH = '2030-01-01T00:00:00Z';

const EMPTY: JsonObject = Object.freeze({});

/** The value if it is a map, or else an empty one. */
export function mapOf(value: unknown): JsonObject {
  return isJsonObject(value) ? value : EMPTY;
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function listOf(value: unknown): readonly Json[] {
  return Array.isArray(value) ? (value as Json[]) : [];
}

export function nameOf(object: JsonObject): string {
  return textOf(mapOf(object.metadata).name);
}

export function namespaceOf(object: JsonObject): string {
  return textOf(mapOf(object.metadata).namespace);
}

export function labelsOf(object: JsonObject | Composition): JsonObject {
  return mapOf(mapOf(object.metadata).labels);
}

export function annotationsOf(object: JsonObject): JsonObject {
  return mapOf(mapOf(object.metadata).annotations);
}

export function hasLabels(object: JsonObject | Composition, wanted: JsonObject): boolean {
  const labels = labelsOf(object);
  return Object.entries(wanted).every(([name, value]) => labels[name] === value);
}

/** `Instance.rds.aws.m.upbound.io`, or `Secret.` in the core group: a kind in all its versions. */
export function groupKindOf(object: JsonObject): string {
  return `${textOf(object.kind)}.${groupOf(textOf(object.apiVersion))}`;
}

export function digest(text: string): string {
  return hash('sha256', text, 'hex');
}

export function uidFrom(seed: string): string {
  const hex = digest(seed);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

export function mapValues<T, U>(map: Readonly<Record<string, T>>, change: (value: T) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value)]));
}

export function toBase64(text: string): string {
  return Buffer.from(text).toString('base64');
}

export function fromBase64(text: Json): string {
  return Buffer.from(textOf(text), 'base64').toString();
}

/** A copy with `value` at `path`, or without that field if `value` is undefined. The rest is shared. */
export function withValue<T extends JsonObject>(root: T, path: FieldPath, value: Json | undefined): T {
  return replaced(root, path, 0, value) as T;
}

function replaced(node: Json | undefined, path: FieldPath, depth: number, value: Json | undefined): Json | undefined {
  const step = path[depth];
  if (step === undefined) return value;
  if (Array.isArray(node)) {
    const at = Number(step);
    if (!(at in node)) return node;
    const item = replaced(node[at], path, depth + 1, value);
    return item === undefined ? node.toSpliced(at, 1) : node.with(at, item);
  }
  const map = mapOf(node);
  const old = Object.hasOwn(map, step) ? map[step] : undefined;
  const child = replaced(old, path, depth + 1, value);
  if (child === old) return node;
  if (child !== undefined) return { ...map, [step]: child };
  const { [step]: _, ...rest } = map;
  return rest;
}

/** Maps merge deeply; anything else in `over` replaces. With `nullRemoves` it is a JSON merge patch. */
export function merged(base: JsonObject, over: JsonObject, nullRemoves = false): JsonObject {
  const entries = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(over)) {
    if (value === null && nullRemoves) entries.delete(key);
    else entries.set(key, isJsonObject(value) ? merged(mapOf(entries.get(key)), value, nullRemoves) : value);
  }
  return Object.fromEntries(entries);
}

/** `Database maps/places`. */
export function describe(object: Manifest): string {
  const namespace = namespaceOf(object);
  const name = nameOf(object);
  return name === '' ? object.kind : `${object.kind} ${namespace && `${namespace}/`}${name}`;
}
