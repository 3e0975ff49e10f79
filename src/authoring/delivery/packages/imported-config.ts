import type { Finding } from '../../../core/findings/finding.js';
import { formatPath, isJsonObject, type FieldPath, type Json, type JsonObject } from '../../../core/model/json.js';
import { isSecretName } from '../../../core/model/secrets.js';
import { checkValue, problemToFinding } from '../../../apiserver/schema/index.js';
import { typeOfDefinition } from '../../constructs/kind-lookup.js';
import type { ResourceClass } from '../../constructs/resource.js';
import { badSetting } from '../settings.js';
import type { ImportedConfig } from './provider-config-props.js';

/**
 * Describes the config of any provider by its imported class, for the `providerConfigs` of an environment.
 * @example providerConfig(kubernetes.ClusterProviderConfig, { spec: { credentials: { source: 'InjectedIdentity' } } });
 */
export function providerConfig<Fields extends { readonly spec?: object }>(
  kind: ResourceClass<Fields, unknown>,
  props: {
    /** @default 'default' */
    readonly name?: string;
    readonly spec: NoInfer<NonNullable<Fields['spec']>>;
  },
): ImportedConfig & { readonly name?: string } {
  return { provider: 'imported', definition: kind.definition, ...props };
}

export function checkImportedConfig({ definition, spec }: ImportedConfig, path: FieldPath): Finding[] {
  const { kind, namespaced, schema } = typeOfDefinition(definition);
  if (namespaced || !kind.endsWith('ProviderConfig')) {
    const fix = "Pass the provider's ClusterProviderConfig, or its ProviderConfig if that is cluster-scoped.";
    return [badSetting(path, `${kind} is not a cluster-scoped provider config.`, { fix })];
  }
  const context = { code: 'invalid-setting', where: ['control plane'] };
  return [
    ...checkValue(schema?.properties?.spec ?? {}, spec as JsonObject).map((problem) => ({
      ...problemToFinding({ ...problem, path: [...path, 'spec', ...problem.path] }, context),
      found: undefined,
    })),
    ...credentialsIn(spec as JsonObject, ['spec']).map((field) =>
      badSetting(path, `${formatPath(field)} would put a credential into Git.`, { fix: 'Refer to a Secret instead.' }),
    ),
  ];
}

function credentialsIn(value: Json, path: FieldPath): FieldPath[] {
  if (Array.isArray(value)) return value.flatMap((item, at) => credentialsIn(item, [...path, at]));
  if (isJsonObject(value)) return Object.entries(value).flatMap(([key, field]) => credentialsIn(field, [...path, key]));
  return typeof value === 'string' && isSecretName(String(path.at(-1))) ? [path] : [];
}
