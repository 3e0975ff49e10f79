import { JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import type { z } from 'zod';
import { withSchemaAt } from '../../compile/schema-paths.js';
import { declare, ownerOf, resourceId } from '../../constructs/declarations.js';
import { typeOfDefinition } from '../../constructs/kind-lookup.js';
import { Resource, type ResourceMetadata } from '../../constructs/resource.js';
import { exprOf, nodeOf } from '../../expr/expr.js';
import { ABSENT, call, literal, read } from '../../expr/nodes.js';
import { fieldOf } from '../../expr/objects.js';
import { encodeToken } from '../../expr/token-text.js';
import type { Expr, Input, Present, Sensitive } from '../../expr/types.js';
import { didYouMean } from '../../../core/findings/suggest.js';
import { EXTERNAL_NAME_ANNOTATION } from '../../../core/model/crossplane.js';
import { requireKind, useConfig, type ImportedClass, type ProviderConfigRef } from '../provider.js';
import type { TofuModule } from './module.js';
import { stateName } from './state-name.js';
import { refusal } from '../../../core/findings/errors.js';

type AnyModule = TofuModule<z.ZodObject, z.ZodObject, string, string>;

/** One key of a Secret in the Workspace's namespace. */
export interface SecretKeyRef {
  readonly name: Input<string>;
  readonly key: Input<string>;
}

type SensitiveVariables<Name extends string> = [Name] extends [never]
  ? { readonly sensitiveVariables?: undefined }
  : { readonly sensitiveVariables: Readonly<Record<Name, SecretKeyRef>> };

export type TofuWorkspaceProps<Module extends AnyModule> = SensitiveVariables<Module['sensitiveVariables'][number]> & {
  /** The imported class `Workspace` of `opentofu.m.upbound.io`. */
  readonly kind: ImportedClass;
  readonly module: Module;
  /** A full SHA: written out, chosen by `match`, or a field whose pattern is `^[0-9a-f]{40}$`. */
  readonly commit: Input<string>;
  readonly variables: Input<z.output<Module['variables']>>;
  /**
   * Tells apart control planes that share a state backend. It must never change.
   * @default none
   */
  readonly cluster?: Input<string>;
  /**
   * The OpenTofu workspace of an existing state, for a new Workspace to take over. Never let a requester choose it.
   * @default a state of its own
   */
  readonly adoptState?: Input<string | undefined>;
  /** @default the ClusterProviderConfig `default` */
  readonly providerConfig?: ProviderConfigRef;
  readonly metadata?: Omit<ResourceMetadata, 'externalName'>;
};

const GROUP = 'opentofu.m.upbound.io';
const OUTPUTS = ['status', 'atProvider', 'outputs'];
const SECRET_NAME = ['spec', 'writeConnectionSecretToRef', 'name'];

/**
 * Runs a module at one commit, as a Workspace of provider-opentofu with a state of its own.
 * @example
 * const commit = '0123456789abcdef0123456789abcdef01234567';
 * new TofuWorkspace(variant, 'network', { kind: opentofu.Workspace, module: network, commit, variables: { zones: 3 } });
 */
export class TofuWorkspace<Module extends AnyModule> extends Resource<
  { readonly spec: unknown },
  { readonly atProvider: { readonly outputs: z.output<Module['outputs']> } }
> {
  readonly #sensitiveOutputs: readonly string[];

  constructor(scope: Construct, id: string, props: TofuWorkspaceProps<Module>) {
    const { module, metadata, providerConfig } = props;
    const where = [`${scope.node.path}/${id}`];
    const definition = requireKind(props.kind, GROUP, 'Workspace', where);
    const commit = nodeOf(props.commit);
    const forProvider = {
      source: 'Remote',
      module: exprOf(call('text', literal(`git::${module.repository}?ref=`), commit)),
      entrypoint: module.directory,
      // Unlike `vars`, it keeps types.
      varmap: exprOf(nodeOf(props.variables)),
      env: environmentOf(module.sensitiveVariables, props.sensitiveVariables ?? {}, where),
    };
    super(scope, id, definition, { metadata, spec: { forProvider } });
    this.#sensitiveOutputs = module.sensitiveOutputs;

    const { variables, outputs } = module._structure;
    const stored = typeOfDefinition(definition).schema;
    const schema = withSchemaAt(withSchemaAt(stored, ['spec', 'forProvider', 'varmap'], variables), OUTPUTS, outputs);
    declare(this, { schema, commit, connectionKeys: module.sensitiveOutputs });
    const state = stateName({
      kind: `${this.apiVersion}/${this.kind}`,
      resource: resourceId(this),
      owner: ownerOf(this),
      cluster: nodeOf(props.cluster ?? ''),
      adopted: nodeOf(props.adoptState),
    });
    this.metadata.addAnnotation(EXTERNAL_NAME_ANNOTATION, encodeToken(state, 'text'));
    if (providerConfig) {
      this.addJsonPatch(JsonPatch.add('/spec/providerConfigRef', useConfig(this, providerConfig, GROUP)));
    }
    if (module.sensitiveOutputs.length > 0) {
      const name = exprOf(
        call('text', read({ from: 'identity', resource: resourceId(this) }, 'id'), literal('-outputs')),
      );
      this.addJsonPatch(JsonPatch.add('/spec/writeConnectionSecretToRef', { name }));
    }
  }

  /** The module's outputs. A resource that reads one waits for it, and is deleted before this Workspace. */
  get outputs(): Expr<Present<z.output<Module['outputs']>>> {
    return exprOf(fieldOf(fieldOf(nodeOf(this.status), 'atProvider'), 'outputs'));
  }

  /** A sensitive output: text as it is, and any other type as JSON. */
  override connection(output: Module['sensitiveOutputs'][number]): Expr<Sensitive> {
    return super.connection(this.#known(output));
  }

  /** The Secret and key that hold a sensitive output. A resource that uses them waits until the output is there. */
  secretRef(output: Module['sensitiveOutputs'][number]): { readonly name: Expr<string>; readonly key: string } {
    const resource = resourceId(this);
    const condition = call('isPresent', read({ from: 'connection', resource }, this.#known(output)));
    const value = read({ from: 'observed', resource }, ...SECRET_NAME);
    return { name: exprOf({ op: 'when', condition, value, otherwise: ABSENT }), key: output };
  }

  #known(output: string): string {
    if (this.#sensitiveOutputs.includes(output)) return output;
    throw refusal([this.node.path], {
      code: 'unknown-connection-key',
      message: `The module has no sensitive output ${JSON.stringify(output)}.${didYouMean(output, this.#sensitiveOutputs)}`,
      fix: "Correct the name, or add it to the module's sensitiveOutputs.",
    });
  }
}

function environmentOf(
  names: readonly string[],
  given: Readonly<Record<string, SecretKeyRef | undefined>>,
  where: readonly string[],
): object[] | undefined {
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  const lacking = names.find((name) => !Object.hasOwn(given, name) || given[name] === undefined);
  if (unknown === undefined && lacking === undefined) {
    return names.length > 0 ? names.map((name) => ({ name: `TF_VAR_${name}`, secretKeyRef: given[name] })) : undefined;
  }
  throw refusal(where, {
    code: unknown === undefined ? 'missing-field' : 'unknown-field',
    field: `sensitiveVariables.${unknown ?? lacking}`,
    message:
      unknown === undefined
        ? 'The module requires this sensitive variable.'
        : `The module has no such sensitive variable.${didYouMean(unknown, names)}`,
    fix: "Give each of the module's sensitiveVariables the name and key of a Secret.",
  });
}
