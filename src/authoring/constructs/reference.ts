import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { objectSchema } from '../compile/schema-paths.js';
import type { AnyContract, SpecOf, StatusOf } from '../contract/index.js';
import { at } from '../expr/collections.js';
import { exprOf, nodeOf } from '../expr/expr.js';
import { call, misuse, read } from '../expr/nodes.js';
import type { Expr, Input, Present, Ref, Sensitive } from '../expr/types.js';
import { refusal } from '../../core/findings/errors.js';
import type { KindDefinition } from '../../core/model/kind-definition.js';
import { declare, resourceId } from './declarations.js';
import type { ResourceClass } from './resource.js';
import { wrapperOf } from './scopes.js';

/** A product's contract, or an imported class. */
export type ReferenceTarget = AnyContract | ResourceClass<unknown, unknown>;

type FieldsOfTarget<T> = T extends AnyContract
  ? { readonly spec: SpecOf<T> }
  : T extends ResourceClass<infer Fields, unknown>
    ? Fields
    : never;

type StatusOfTarget<T> = T extends AnyContract
  ? StatusOf<T>
  : T extends ResourceClass<unknown, infer Status>
    ? Status
    : never;

export interface ReferenceProps<T extends ReferenceTarget> {
  readonly to: T;
  /** While it is absent, nothing is read. */
  readonly name: Input<string | undefined>;
  /**
   * Whoever decides this value can read objects of this kind in that namespace.
   * @default the namespace of the request
   */
  readonly namespace?: Input<string | undefined>;
  /**
   * Refuse the deletion of the object while this request uses it.
   * @default true
   */
  readonly protect?: boolean;
}

/**
 * Reads a request of another product, or any other object, that this request does not compose.
 * @example
 * const other = new Reference(variant, 'source', { to: rds.Instance, name: spec.name });
 * new ConfigMap(variant, 'settings', { data: { host: other.status.atProvider.address } });
 */
export class Reference<T extends ReferenceTarget> extends ApiObject {
  /** The object's status. A resource that reads it waits for the value, and keeps it if the value goes missing. */
  readonly status: Expr<Present<StatusOfTarget<T>>>;
  /** The object's other fields, such as `spec` or `data`. They are waited for in the same way. */
  readonly fields: Expr<Present<FieldsOfTarget<T>>>;
  /** Whether `name` is present. If it can be absent, a read must stand under this condition. */
  readonly isNamed: Expr<boolean>;

  constructor(scope: Construct, id: string, { to, name, namespace, protect = true }: ReferenceProps<T>) {
    const target: ReferenceTarget = to;
    const definition = 'definition' in target ? target.definition : definitionOf(target);
    super(scope, id, { apiVersion: definition.apiVersion, kind: definition.kind });
    if (wrapperOf(this)) {
      const message = 'Crossplane reads only objects of its own cluster, so a Reference cannot stand under a Remote.';
      throw refusal([this.node.path], { code: 'wrong-scope', message, fix: 'Create it outside the Remote.' });
    }
    const reference = { name: nodeOf(name), protect, ...(namespace !== undefined && { namespace: nodeOf(namespace) }) };
    declare(this, { definition, reference, ...(!('definition' in target) && { readiness: 'request' }) });
    const source = { from: 'observed', resource: resourceId(this) } as const;
    this.status = exprOf(read(source, 'status'));
    this.fields = exprOf(read(source));
    this.isNamed = exprOf(call('isPresent', reference.name));
  }

  /** Reads one key of a Secret as text. A fixed key is waited for, and a computed one is absent if the Secret lacks it. */
  secretValue(key: string): Expr<Sensitive>;
  secretValue(key: Ref<string>): Expr<Sensitive | undefined>;
  secretValue(key: Input<string>): Expr<Sensitive | undefined> {
    if (this.apiVersion !== 'v1' || this.kind !== 'Secret') {
      throw misuse(`${this.node.path} reads a ${this.kind}, and not a Secret.`, 'Read its status or its fields.');
    }
    const data = exprOf<Record<string, string>>(read({ from: 'observed', resource: resourceId(this) }, 'data'));
    return exprOf(call('fromBase64', nodeOf(at(data, key))));
  }
}

function definitionOf({ apiVersion, kind, plural, scope, specSchema, statusSchema }: AnyContract): KindDefinition {
  const schema = JSON.stringify(objectSchema({ spec: specSchema, status: statusSchema }, ['spec']));
  return { apiVersion, kind, plural, namespaced: scope === 'Namespaced', schema };
}
