import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Input } from '../expr/types.js';
import type { KindDefinition } from '../../core/model/kind-definition.js';
import { groupOf } from '../../core/model/objects.js';
import { refusal } from '../../core/findings/errors.js';

/** A class from `airframe import`. It carries the provider's package and version. */
export interface ImportedClass {
  readonly definition: KindDefinition;
}

interface NamedConfig {
  /** A `ProviderConfig` is looked up in the request's namespace only. Every namespace can use a `ClusterProviderConfig`. */
  readonly kind: 'ProviderConfig' | 'ClusterProviderConfig';
  readonly name: Input<string>;
}

/** A provider config by name, or one that the variant composes: that one is created first and deleted last. */
export type ProviderConfigRef = NamedConfig | ApiObject;

export function requireKind(
  given: ImportedClass | undefined,
  group: string,
  kind: string,
  where: readonly string[],
): KindDefinition {
  const definition = (given as Partial<ImportedClass> | undefined)?.definition;
  if (definition?.kind === kind && groupOf(definition.apiVersion) === group) return definition;
  throw refusal(where, {
    code: 'wrong-type',
    field: 'kind',
    message: `This construct composes a ${kind} of ${group}.`,
    found: definition ? `${definition.kind} of ${groupOf(definition.apiVersion)}` : 'no imported class',
    fix: `Pass the class ${kind} from imports/${group}.ts.`,
  });
}

/** The `providerConfigRef` for the resources of `user`, which come after a config that the variant composes. */
export function useConfig(user: IConstruct, config: ProviderConfigRef | undefined, group: string): NamedConfig {
  const composed = ApiObject.isApiObject(config);
  const kind = config?.kind;
  const fits = !composed || groupOf(config.apiVersion) === group;
  if (config?.name !== undefined && fits && (kind === 'ProviderConfig' || kind === 'ClusterProviderConfig')) {
    if (composed) user.node.addDependency(config);
    return { kind, name: config.name };
  }
  throw refusal([user.node.path], {
    code: 'wrong-type',
    field: 'providerConfig',
    message: `This is no provider config of ${group}.`,
    fix: "Pass { kind: 'ProviderConfig', name }, or a ProviderConfig that this variant composes.",
  });
}
