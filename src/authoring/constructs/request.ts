import type { Construct } from 'constructs';
import { objectSchema, STRING_MAP, withSchemaAt } from '../compile/schema-paths.js';
import type { AnyContract, SpecInputOf, StatusOf } from '../contract/index.js';
import { exprOf, nodeOf } from '../expr/expr.js';
import { call, literal } from '../expr/nodes.js';
import { withEntry } from '../expr/objects.js';
import type { Expr, Input } from '../expr/types.js';
import { connectionSecretSuffix, VARIANT_LABEL } from '../../core/model/conventions.js';
import { declare } from './declarations.js';
import { Resource, type ResourceMetadata } from './resource.js';
import { refusal } from '../../core/findings/errors.js';

export interface RequestProps<C extends AnyContract> {
  readonly contract: C;
  readonly spec: Input<SpecInputOf<C>>;
  readonly metadata?: Omit<ResourceMetadata, 'externalName'>;
  /** @default the product's default variant */
  readonly variant?: string;
}

const SELECTOR = objectSchema({ matchLabels: STRING_MAP });

/**
 * Composes a request for another product. If the nested request fails, the outer one fails too.
 * @example new Request(variant, 'database', { contract, spec: { size: spec.size, name: 'app', replicas: 1 } });
 */
export class Request<C extends AnyContract> extends Resource<{ readonly spec: unknown }, StatusOf<C>> {
  readonly #contract: C;

  constructor(scope: Construct, id: string, { contract, spec, metadata, variant }: RequestProps<C>) {
    const { apiVersion, kind, plural } = contract;
    // A v1 composite resource has Crossplane's fields directly in its spec.
    const selection = [...(contract.scope === 'LegacyCluster' ? [] : ['crossplane']), 'compositionSelector'];
    const selectable = withSchemaAt(contract.specSchema, selection, SELECTOR);
    const schema = objectSchema({ spec: selectable, status: contract.statusSchema }, ['spec']);
    const definition = {
      apiVersion,
      kind,
      plural,
      namespaced: contract.scope === 'Namespaced',
      schema: JSON.stringify(schema),
    };
    const selector = [...selection, 'matchLabels', VARIANT_LABEL];
    const selected = variant === undefined ? nodeOf(spec) : withEntry(nodeOf(spec), selector, literal(variant));
    super(scope, id, definition, { metadata, spec: exprOf(selected) });
    declare(this, { readiness: 'request' });
    this.#contract = contract;
  }

  /** The name of its connection Secret. Reading it does not wait: add `dependsOn` for that. */
  get connectionSecretName(): Expr<string> {
    if (this.#contract.connectionKeys.length === 0) {
      const message = `${this.kind} has no connection keys, and so no connection Secret.`;
      throw refusal([this.node.path], { code: 'unknown-connection-key', message, fix: 'Read its status instead.' });
    }
    return exprOf(call('text', nodeOf(this.name), literal(connectionSecretSuffix(this.kind))));
  }
}
