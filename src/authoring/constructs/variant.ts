import { App, Chart, type ApiObject, type IResolver } from 'cdk8s';
import { Construct, type IConstruct } from 'constructs';
import { noteFields } from '../call-sites.js';
import { requestPathOf } from '../compile/checks/unread.js';
import { compileVariant, type Compilation } from '../compile/compile.js';
import type { CompositionIdentity } from '../compile/composition.js';
import type { StepModel, VariantModel } from '../compile/model.js';
import type { AnyContract, ConnectionKeyOf, SpecOf, StatusOf } from '../contract/index.js';
import { exprOf, isExpr, isPlainObject, nodeOf } from '../expr/expr.js';
import type { Condition } from '../expr/logic.js';
import { call, read, type Node } from '../expr/nodes.js';
import { encodeToken, nameToken } from '../expr/token-text.js';
import type { Expr, Input, Present, Ref, Sensitive } from '../expr/types.js';
import { STABLE_CHANNEL } from '../../core/model/conventions.js';
import type { FieldPath } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import type { z } from 'zod';
import { cloudNameNode, type CloudNameOptions, type NameTarget } from './cloud-name.js';
import type { Composite } from './composite.js';
import { DECLARATIONS, declarationsOf, declare, OWNER, ownerOf, resourceId } from './declarations.js';
import type { Environment } from './environment.js';
import { collectResources } from './collect-resources.js';
import type { Product } from './product.js';
import { observedStatus, type ResourceClass } from './resource.js';
import { checkScopesAreUsed } from './scope-checks.js';
import { stepOf, type StepProps } from './steps.js';
import { ownershipTags, type Owner } from './tags.js';
import { compositionNameOf, ownResource, requireDnsLabel } from './argument-checks.js';
import { refusal } from '../../core/findings/errors.js';
import type { RequestMetadata, VariantProps } from './variant-props.js';
import { withKey, type VariantWaiver } from './waive.js';

// cdk8s walks plain data only, and takes a key named "constructor" for the mark of a class.
const TOKENS: IResolver = {
  resolve: (context) => {
    const value: unknown = context.value;
    if (
      isExpr(value) ||
      (isPlainObject(value) && (value.constructor !== Object || Object.hasOwn(value, '__proto__')))
    ) {
      context.replaceValue(encodeToken(nodeOf(value), 'value'));
    }
  },
};

/**
 * One way to implement a contract, which becomes a Composition. Every `ApiObject` under it is a composed resource.
 * @example
 * const aws = new Variant(product, 'aws');
 * new ConfigMap(aws, 'settings', { data: { size: aws.spec.size } });
 */
export class Variant<C extends AnyContract> extends Chart {
  /** The request's spec, with its defaults. */
  readonly spec: Expr<SpecOf<C>>;
  readonly request: Expr<RequestMetadata>;
  /** The whole request as the cluster holds it, with its UID, Crossplane's own fields and its last status. */
  readonly composite: Expr<Composite<C>>;
  /** Tags that name the product and the request, in a form that all three clouds accept. */
  readonly tags: Expr<Readonly<Record<string, string>>>;
  readonly #product: Product<C>;
  readonly #isPlain: boolean;
  readonly #environments = new Map<string, OpenApiSchema>();
  readonly #ignored: FieldPath[] = [];
  readonly #waivers: VariantWaiver[] = [];
  readonly #steps: StepModel[] = [];
  #resources: VariantModel['resources'] = [];
  readonly #outputs: { -readonly [K in 'status' | 'connection' | 'retainWhen']?: VariantModel[K] } = {};

  constructor(product: Product<C>, id: string, props: VariantProps = {}) {
    // An app of its own, which is never synthesised: composed resources are not emitted on their own.
    super(new Construct(new App({ resolvers: [TOKENS] }), product.node.id), id);
    const { path } = this.node;
    const { group, kind, scope } = product.contract;
    const channel = props.channel ?? STABLE_CHANNEL;
    requireDnsLabel("A variant's id", id, [path]);
    requireDnsLabel('A channel', channel, [path]);
    const name = compositionNameOf(product, id, props.compositionName);
    const from = (...field: FieldPath): Node => read({ from: 'request', variant: path }, ...field);
    product._platform._requireOpen(path);
    DECLARATIONS.set(this, new Map());
    this.#product = product;
    this.#isPlain = props.conventions === 'crossplane';
    const owner: Owner = {
      group,
      kind,
      name: from('metadata', 'name'),
      ...(scope === 'Namespaced' && { namespace: from('metadata', 'namespace') }),
    };
    OWNER.set(this, owner);
    this.spec = exprOf(from('spec'));
    this.request = exprOf(from('metadata'));
    this.composite = exprOf(read({ from: 'composite', variant: path }));
    this.tags = exprOf(ownershipTags(owner, product._platform._props.tags ?? {}));
    product._variants.push({
      id,
      compositionName: name,
      channel,
      construct: this,
      compile: () => this.#compile({ ...props, name, variant: id, channel }),
      resources: () => this.#resources,
    });
  }

  /** Reads an EnvironmentConfig. If it is missing, the template fails and Crossplane changes nothing. */
  environment<Schema extends z.ZodObject>(environment: Environment<Schema>): Expr<z.output<Schema>> {
    const known = this.#environments.get(environment.name);
    if (known && known !== environment._structure) {
      const message = `Two Environments are named ${environment.name}.`;
      throw refusal([this.node.path], { code: 'duplicate-name', message, fix: 'Define it once, and import it.' });
    }
    this.#environments.set(environment.name, environment._structure);
    return exprOf(read({ from: 'environment', name: environment.name }));
  }

  /** Reads what an earlier step has put into the pipeline's context under `key`. `T` is your word for its type. */
  context<T>(key: string): Expr<T | undefined> {
    return exprOf(read({ from: 'context' }, key));
  }

  /** Makes a cloud name from the namespace, the request's name and a hash, within the rules of the kind's service. */
  cloudName(kind: NameTarget, options: CloudNameOptions = {}): Expr<string> {
    const kinds = this.#product._platform._props.kinds ?? [];
    return exprOf(cloudNameNode(ownerOf(this), kind, options, { where: [this.node.path], kinds }));
  }

  setStatus(status: { readonly [K in keyof StatusOf<C>]: Input<StatusOf<C>[K]> }): void {
    this.#setOnce('status', 'setStatus', nodeOf(status));
  }

  /** Fills the connection Secret, `<request>-<kind>-connection`. A cluster-scoped product says in which namespace. */
  setConnection(
    values: Readonly<Record<ConnectionKeyOf<C>, Input<string | number | boolean | Sensitive>>>,
    options: { readonly namespace?: Input<string> } = {},
  ): void {
    const namespace = options.namespace === undefined ? undefined : nodeOf(options.namespace);
    this.#setOnce('connection', 'setConnection', { values: nodeOf({ ...values }), namespace });
  }

  /**
   * Publishes connection details of a `LegacyCluster` request that its contract does not promise. An absent one is left
   * out, and Crossplane passes on only those that the XRD's `connectionSecretKeys` list, if it lists any.
   */
  setLegacyConnection(
    values: Readonly<Record<string, Input<string | number | boolean | Sensitive | undefined>>>,
  ): void {
    if (this.#product.contract.scope !== 'LegacyCluster') {
      const message = 'Crossplane publishes connection details only for a LegacyCluster request.';
      throw refusal([this.node.path], { code: 'wrong-scope', message, fix: 'Use setConnection.' });
    }
    this.#setOnce('connection', 'setConnection', { values: nodeOf({ ...values }), isUnpromised: true });
  }

  /** Keeps the cloud resources if the request is deleted, or a resource removed, while the condition is true. */
  retainWhen(condition: Condition): void {
    const { retainWhen } = this.#outputs;
    if (!retainWhen) noteFields(this, 'retainWhen');
    this.#outputs.retainWhen = retainWhen ? call('or', retainWhen, nodeOf(condition)) : nodeOf(condition);
  }

  /** Lets a resource, or all under a scope, be deleted in spite of `retainWhen`, as a grant of access should be. */
  exemptFromRetention(construct: IConstruct): void {
    if (construct === this || !construct.node.scopes.includes(this)) {
      throw refusal([this.node.path], {
        code: 'foreign-expression',
        message:
          construct === this
            ? 'A whole variant cannot be exempt.'
            : `${construct.node.path} is not under this variant.`,
        fix: 'Pass a resource or a scope that this variant created.',
      });
    }
    declare(construct, { exempt: true });
  }

  /** Adds a step of another function to the Composition's pipeline. Steps of one position run in the order of the calls. */
  addStep(name: string, props: StepProps): void {
    this.#steps.push(stepOf(name, props, this.#steps, this.node.path, this.#isPlain));
  }

  /** Declares that a field of the spec has no effect on this variant, and why. */
  ignore(field: Ref<unknown>, reason: string): void {
    const path = isExpr(field) ? requestPathOf(nodeOf(field)) : undefined;
    if (path === undefined || !reason) {
      const fix = "Write this.ignore(this.spec.field, 'why').";
      throw refusal([this.node.path], {
        code: 'invalid-value',
        message: 'ignore takes a field of the spec and a reason.',
        fix,
      });
    }
    this.#ignored.push(path);
  }

  /** The status of a construct that has none of its own, such as one from cdk8s-plus. `kind` is its imported class. */
  statusOf<Fields, Status>(construct: IConstruct, kind: ResourceClass<Fields, Status>): Expr<Present<Status>> {
    const resource = ownResource(this, construct, kind.definition);
    declare(resource, { definition: kind.definition });
    return observedStatus(resource);
  }

  /** Replaces the readiness rule of the resource's kind. While a value in the condition is pending, it is not ready. */
  readyWhen(construct: IConstruct, condition: Condition): void {
    const resource = ownResource(this, construct);
    declare(resource, { readyWhen: nodeOf(condition) });
    noteFields(resource, 'readyWhen');
  }

  /** Withholds the resource until the condition is true. Unlike under a `When`, it stays once it exists. */
  createWhen(construct: IConstruct, condition: Condition): void {
    const resource = ownResource(this, construct);
    const earlier = declarationsOf(this).get(resource)?.createWhen;
    declare(resource, { createWhen: earlier ? call('and', earlier, nodeOf(condition)) : nodeOf(condition) });
    noteFields(resource, 'createWhen');
  }

  /** Keeps the key that a construct had before it was renamed or moved, for it and for what is under it. */
  pinKey(construct: IConstruct, key: string): void {
    if (key === '')
      throw refusal([this.node.path], {
        code: 'invalid-name',
        message: 'A key cannot be empty.',
        fix: 'Pass the old key.',
      });
    declare(construct, { key });
  }

  /** Makes the provider only observe these resources, so that a later change can remove them without deleting them. */
  retire(construct: IConstruct): void {
    declare(construct, { retired: true });
  }

  /**
   * Accepts one finding of `airframe verify`. It is still counted in the report.
   * @example variant.waive({ code: 'name-collision', resource: 'logs', field: 'metadata.name', reason: 'It is shared.' });
   */
  waive(waiver: VariantWaiver): void {
    this.#product._platform._requireOpen(this.node.path);
    this.#waivers.push(waiver);
  }

  override generateObjectName(resource: ApiObject): string {
    return nameToken(resourceId(resource));
  }

  #setOnce<K extends 'status' | 'connection'>(output: K, method: string, value: VariantModel[K]): void {
    if (this.#outputs[output] !== undefined) {
      throw refusal([this.node.path], {
        code: 'duplicate-call',
        message: `${method} is called twice.`,
        fix: 'Pass everything in one call.',
      });
    }
    this.#outputs[output] = value;
    noteFields(this, output === 'status' ? output : method);
  }

  #compile(identity: CompositionIdentity): Compilation {
    const declaredKinds = this.#product._platform._props.kinds ?? [];
    const { resources, findings } = collectResources(this, declaredKinds);
    // The result is kept, so what is added later would be left out.
    this.node.lock();
    this.#resources = resources;
    if (findings.length > 0) return { findings };
    const { contract } = this.#product;
    const inputs = { environments: this.#environments, ignored: this.#ignored, steps: this.#steps, declaredKinds };
    const compiled = compileVariant(
      { path: this.node.path, contract, resources, isPlain: this.#isPlain, ...inputs, ...this.#outputs },
      identity,
      this.#waivers.map((waiver) => withKey(this, waiver, resources)),
    );
    return { ...compiled, findings: [...compiled.findings, ...checkScopesAreUsed(this)] };
  }
}
