import { ApiObject, type ApiObjectMetadata } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import { noteFields } from '../call-sites.js';
import { count, filter, isInListCallback } from '../expr/collections.js';
import { exprOf, isExpr, isPlainObject, nodeOf } from '../expr/expr.js';
import { and, eq } from '../expr/logic.js';
import { call, NULL, read, type Source } from '../expr/nodes.js';
import { gt } from '../expr/numbers.js';
import { encodeToken } from '../expr/token-text.js';
import type { Expr, Input, Present, Ref, Sensitive } from '../expr/types.js';
import { refusal } from '../../core/findings/errors.js';
import { EXTERNAL_NAME_ANNOTATION } from '../../core/model/crossplane.js';
import type { KindDefinition } from '../../core/model/kind-definition.js';
import { declarationsOf, declare, resourceId, variantOf } from './declarations.js';
import { overlaid, overriddenFields, type FieldOverrides } from './override.js';
import { wrapperOf } from './scopes.js';

type TextMap = Input<Readonly<Record<string, string | number | boolean>> | undefined>;

export interface ResourceMetadata {
  /** @default one made from the request's name, the key and a hash */
  readonly name?: Input<string | undefined>;
  /** What Crossplane starts the name with, in a variant that has Crossplane's conventions. */
  readonly generateName?: Input<string | undefined>;
  /** Only for what a cluster-scoped request, or a `Remote`, composes. */
  readonly namespace?: Input<string | undefined>;
  /** Numbers and booleans become text. */
  readonly labels?: TextMap;
  readonly annotations?: TextMap;
  readonly finalizers?: readonly string[];
  /**
   * The resource's name in the cloud. A provider adopts an existing resource of that name.
   * @default its Kubernetes name, unless the cloud assigns one
   */
  readonly externalName?: Input<string | undefined>;
}

/** The metadata of an object in the cluster. */
export interface ObservedMetadata {
  readonly name: string;
  readonly namespace?: string;
  readonly generateName?: string;
  readonly uid: string;
  readonly creationTimestamp: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
}

type SecretText = Input<Readonly<Record<string, string | Sensitive>> | undefined>;

/** A kind's fields, any of which may be an expression. */
export type ResourceProps<Fields> = { readonly metadata?: ResourceMetadata } & {
  readonly [K in keyof Fields]: K extends 'stringData' ? SecretText : Input<Fields[K]>;
};

/** An imported class. */
export interface ResourceClass<Fields, Status> {
  readonly definition: KindDefinition;
  readonly prototype: Resource<Fields, Status>;
}

/** cdk8s spreads labels and annotations, so a whole computed map travels under this key. */
export const COMPUTED_MAP = 'cdk8s-airframe: computed';

declare const FIELDS: unique symbol;

/**
 * A composed resource. The classes that `airframe import` writes extend it.
 * @example
 * const logs = new rds.Instance(variant, 'logs', { spec: { forProvider: { region: 'eu-west-1' } } });
 * logs.dependsOn(server);
 */
export class Resource<Fields, Status> extends ApiObject {
  declare readonly [FIELDS]?: Fields;

  constructor(scope: Construct, id: string, definition: KindDefinition, props: ResourceProps<Fields>) {
    const { apiVersion, kind } = definition;
    super(scope, id, { ...withNullsKept(props), apiVersion, kind, metadata: plainMetadata(props.metadata ?? {}) });
    if (variantOf(this)) declare(this, { definition, inListCallback: isInListCallback() });
  }

  /** The resource's status. A resource that reads it waits for the value, and is deleted before this one. */
  get status(): Expr<Present<Status>> {
    return observedStatus(this);
  }

  /**
   * One of the connection details that the provider writes to `spec.writeConnectionSecretToRef`. With `wait: false` it
   * is absent until the provider has written it, and creates no dependency.
   */
  connection(key: string): Expr<Sensitive>;
  connection(key: string, options: { readonly wait: false }): Expr<Sensitive | undefined>;
  connection(key: string, { wait = true }: { readonly wait?: boolean } = {}): Expr<Sensitive | undefined> {
    declarationsOf(this);
    const resource = resourceId(this);
    const source: Source = wait ? { from: 'connection', resource } : { from: 'reported', resource, connection: true };
    return exprOf(call('fromBase64', read(source, key)));
  }

  /** Tells whether the resource has a condition of this type with this status. It never waits. */
  hasCondition(type: string, status: 'True' | 'False' | 'Unknown' = 'True'): Expr<boolean> {
    type Reported = { status: { conditions: { type: string; status: string }[] } };
    const { conditions } = readResource<Reported>(this, 'reported').status;
    return gt(count(filter(conditions, (each) => and(eq(each.type, type), eq(each.status, status)))), 0);
  }

  /**
   * Changes fields of a resource that other code has created. Objects are merged at any depth, a list or an expression
   * replaces the value, and `undefined` removes it.
   */
  override(fields: FieldOverrides<Fields>): this {
    const { path, locked } = this.node;
    if (locked) {
      const message = 'The platform has been synthesised already, so this override would be left out.';
      throw refusal([path], { code: 'too-late', message, fix: 'Override fields before the first synth.' });
    }
    const fixed = ['apiVersion', 'kind', 'metadata'].find((field) => field in fields);
    if (fixed !== undefined) {
      const fix = 'For labels and annotations, use metadata.addLabel and metadata.addAnnotation.';
      throw refusal([path], { code: 'invalid-value', message: `An override cannot change ${fixed}.`, fix });
    }
    // cdk8s keeps the object that the constructor made, and reads it only when it serialises.
    const { props } = this as unknown as { readonly props: object };
    Object.assign(props, overlaid(props, withNullsKept(fields), path));
    noteFields(this, ...overriddenFields(fields));
    return this;
  }

  /** Creates this resource once the others are ready, and deletes it before them. */
  dependsOn(...others: readonly IConstruct[]): this {
    this.node.addDependency(...others);
    return this;
  }
}

export function observedStatus<Status>(resource: ApiObject): Expr<Status> {
  return readResource(resource, 'observed', 'status');
}

function readResource<T>(resource: ApiObject, from: 'observed' | 'reported', ...path: readonly string[]): Expr<T> {
  declarationsOf(resource);
  const prefix = wrapperOf(resource)?.observedAt ?? [];
  return exprOf(read({ from, resource: resourceId(resource) }, ...prefix, ...path));
}

/**
 * Reads any field of another resource as the cluster holds it, and waits for the value as a read of its status does.
 * @example waitFor(server).metadata.uid;
 */
export function waitFor<Fields, Status>(
  resource: Resource<Fields, Status>,
): Expr<Present<Fields & { metadata: ObservedMetadata; status: Status }>> {
  return readResource(resource, 'observed');
}

export type Optional<T> = T extends readonly unknown[]
  ? T
  : T extends object
    ? { readonly [K in keyof T]?: Optional<T[K]> }
    : T;

/**
 * Reads a resource as the cluster holds it now: the one that is given, or for a class, the one in whose field it stands.
 * It never waits and creates no dependency: what the resource does not have yet is absent. Use it for a value that may
 * never come, or that must not go back, such as the size of a disk that grew.
 * @example max(20, current(rds.Instance).status.atProvider.allocatedStorage);
 */
export function current<Fields, Status>(
  kind: ResourceClass<Fields, Status>,
): Expr<Optional<Fields & { status: Status }>>;
export function current<Fields, Status>(
  resource: Resource<Fields, Status>,
): Expr<Optional<Fields & { metadata: ObservedMetadata; status: Status }>>;
export function current(target: ResourceClass<unknown, unknown> | Resource<unknown, unknown>): Expr<unknown> {
  if (!('definition' in target)) return readResource(target, 'reported');
  return exprOf(read({ from: 'current', kind: `${target.definition.apiVersion}/${target.definition.kind}` }));
}

/** Turns each `null` into an expression, because cdk8s drops a plain one. What holds none is not copied. */
function withNullsKept<T>(value: T): T {
  if (value === null) return exprOf(NULL) as T;
  if (!holdsNull(value)) return value;
  const entries = Object.entries(value as object).map(([key, field]) => [key, withNullsKept<unknown>(field)] as const);
  return (Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as T;
}

function holdsNull(value: unknown): boolean {
  return value === null || ((Array.isArray(value) || isPlainObject(value)) && Object.values(value).some(holdsNull));
}

function plainMetadata({ externalName, labels, annotations, ...rest }: ResourceMetadata): ApiObjectMetadata {
  const asToken = (value: Ref<unknown>): string => encodeToken(nodeOf(value), 'text');
  const plain = (map: TextMap): object | undefined => (isExpr(map) ? { [COMPUTED_MAP]: map } : map);
  return {
    ...rest,
    name: typeof rest.name === 'string' || rest.name === undefined ? rest.name : asToken(rest.name),
    labels: plain(labels),
    annotations: { ...plain(annotations), [EXTERNAL_NAME_ANNOTATION]: externalName },
  } as ApiObjectMetadata;
}
