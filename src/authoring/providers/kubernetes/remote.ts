import { ApiObject } from 'cdk8s';
import { Construct, type IConstruct } from 'constructs';
import { declarationsOf, resourceId } from '../../constructs/declarations.js';
import { typeOfDefinition } from '../../constructs/kind-lookup.js';
import { WRAPPER } from '../../constructs/scopes.js';
import { ownResource } from '../../constructs/argument-checks.js';
import { exprOf, nodeOf } from '../../expr/expr.js';
import type { Node } from '../../expr/nodes.js';
import type { Expr, Input } from '../../expr/types.js';
import { requireKind, useConfig, type ImportedClass, type ProviderConfigRef } from '../provider.js';
import { queryError } from './queries.js';
import { OBSERVED_MANIFEST, wrap, type RemoteTarget } from './wrap.js';
import { refusal } from '../../../core/findings/errors.js';

export interface RemoteProps {
  /** The imported class `Object` of `kubernetes.m.crossplane.io`. */
  readonly kind: ImportedClass;
  /** The target cluster. There is no default, because the provider's may be any cluster. */
  readonly providerConfig: ProviderConfigRef;
  /**
   * Gives each request a namespace of its own on the target, which is deleted with it.
   * @default false
   */
  readonly createNamespace?: boolean;
  /**
   * An existing namespace on the target, for the resources that state none.
   * @default none
   */
  readonly namespace?: Input<string>;
  /**
   * Corrects remote changes at once, and not at the next poll. It is alpha in the provider, and needs its flag
   * `--enable-watches`, which a `ControlPlane` sets.
   * @default true
   */
  readonly watch?: boolean;
  /** Only for a cluster-scoped product: where on the control plane the Objects are. */
  readonly objectNamespace?: Input<string>;
}

const GROUP = 'kubernetes.m.crossplane.io';

/**
 * A scope whose resources are created in another cluster, each inside an Object of provider-kubernetes.
 * @example
 * const providerConfig = { kind: 'ProviderConfig', name: 'edge-cluster' } as const;
 * const remote = new Remote(variant, 'remote', { kind: kubernetes.Object, providerConfig, createNamespace: true });
 * new ConfigMap(remote, 'settings', { data: { size: spec.size } });
 */
export class Remote extends Construct {
  readonly #namespace: Node | undefined;
  readonly #queries = new Map<string, string>();

  constructor(scope: Construct, id: string, props: RemoteProps) {
    super(scope, id);
    declarationsOf(this);
    const where = [this.node.path];
    if (props.createNamespace === true && props.namespace !== undefined) {
      const message = 'A created namespace has a name of its own, so that no two requests share it.';
      throw refusal(where, { code: 'invalid-value', message, fix: 'Pass either createNamespace or namespace.' });
    }
    const created =
      props.createNamespace === true
        ? new ApiObject(this, 'namespace', { apiVersion: 'v1', kind: 'Namespace' })
        : undefined;
    const namespace = created?.name ?? props.namespace;
    this.#namespace = namespace === undefined ? undefined : nodeOf(namespace);
    const target: RemoteTarget = {
      type: typeOfDefinition(requireKind(props.kind, GROUP, 'Object', where)),
      providerConfigRef: useConfig(this, props.providerConfig, GROUP),
      watch: props.watch ?? true,
      objectNamespace: props.objectNamespace,
      namespace: this.#namespace,
      ownNamespace: created && resourceId(created),
    };
    WRAPPER.set(this, {
      wrap: (resource) => wrap(resource, target, this.#queries.get(resource.id)),
      observedAt: OBSERVED_MANIFEST,
    });
  }

  /** The name of the created or stated namespace. */
  get namespace(): Expr<string> {
    if (this.#namespace) return exprOf(this.#namespace);
    const fix = 'Give it createNamespace or namespace.';
    throw refusal([this.node.path], { code: 'missing-field', message: 'This Remote has no namespace.', fix });
  }

  /** Replaces the readiness query of a resource under it. In the CEL, `object` is the remote resource. */
  setReadinessQuery(construct: IConstruct, query: string): void {
    const error = queryError(query);
    if (error !== undefined) {
      throw refusal([construct.node.path], {
        code: 'invalid-rule',
        message: `With this readiness query the resource would never be ready: ${error}`,
        found: query,
        fix: 'Write plain CEL on object that ends in a comparison, such as object.status.done == true.',
      });
    }
    this.#queries.set(resourceId(ownResource(this, construct)), query);
  }
}
