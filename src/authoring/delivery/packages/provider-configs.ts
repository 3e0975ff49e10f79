import type { Finding } from '../../../core/findings/finding.js';
import type { FieldPath, JsonObject } from '../../../core/model/json.js';
import { groupOf, type Manifest } from '../../../core/model/objects.js';
import { badSetting } from '../settings.js';
import { KEEP, LATE_KIND, syncAnnotations, WAVE } from '../sync.js';
import { checkImportedConfig } from './imported-config.js';
import { credentialIn, openTofuSpec } from './opentofu.js';
import type { ProviderConfigProps } from './provider-config-props.js';
import { providerOf, type Needs } from './resolve.js';

type Provider = Exclude<ProviderConfigProps['provider'], 'imported'>;

const CONFIG_API: Readonly<Record<Provider, { readonly group: string; readonly version: string }>> = {
  aws: { group: 'aws.m.upbound.io', version: 'v1beta1' },
  azure: { group: 'azure.m.upbound.io', version: 'v1beta1' },
  gcp: { group: 'gcp.m.upbound.io', version: 'v1beta1' },
  helm: { group: 'helm.m.crossplane.io', version: 'v1beta1' },
  kubernetes: { group: 'kubernetes.m.crossplane.io', version: 'v1alpha1' },
  opentofu: { group: 'opentofu.m.upbound.io', version: 'v1beta1' },
};

function isInUse(configGroup: string, { managed }: Needs): boolean {
  return managed.some(({ group }) => `.${group}`.endsWith(`.${configGroup}`));
}

function providersInUse(needs: Needs): Provider[] {
  return (Object.keys(CONFIG_API) as Provider[]).filter((provider) => isInUse(CONFIG_API[provider].group, needs));
}

export function configTypeOf(config: ProviderConfigProps): Pick<Manifest, 'apiVersion' | 'kind'> {
  if (config.provider === 'imported') return { apiVersion: config.definition.apiVersion, kind: config.definition.kind };
  const { group, version } = CONFIG_API[config.provider];
  return { apiVersion: `${group}/${version}`, kind: 'ClusterProviderConfig' };
}

/** The API groups that hold the configs of the providers in use. */
export function configGroups(needs: Needs): string[] {
  return providersInUse(needs).map((provider) => CONFIG_API[provider].group);
}

export function providerConfigManifests(
  configs: readonly ProviderConfigProps[],
  needs: Needs,
  path: FieldPath,
  findings: Finding[],
): Manifest[] {
  const inUse = providersInUse(needs);
  // A remote cluster's config usually lives in the namespace of the request that targets it.
  for (const provider of inUse.filter((name) => name !== 'kubernetes' && name !== 'helm')) {
    if (configs.some((config) => groupOf(configTypeOf(config).apiVersion) === CONFIG_API[provider].group)) continue;
    const fix = 'Add one, or leave providerConfigs out if something else creates them.';
    findings.push(badSetting(path, `A variant uses the ${provider} provider, which has no config here.`, { fix }));
  }
  const seen = new Set<string>();
  return configs.flatMap((config, at) => {
    const { name = 'default' } = config;
    const type = configTypeOf(config);
    const group = groupOf(type.apiVersion);
    const provider = config.provider === 'imported' ? group : config.provider;
    if (seen.has(`${group}/${name}`)) {
      findings.push(badSetting([...path, at], `Two ${provider} configs are named "${name}".`));
    }
    seen.add(`${group}/${name}`);
    if (config.provider === 'imported') findings.push(...checkImportedConfig(config, [...path, at]));
    const credential = config.provider === 'opentofu' ? credentialIn(config) : undefined;
    if (credential !== undefined) {
      const fix = 'Use workload identity, or a file from a Secret (files).';
      findings.push(badSetting([...path, at], `${credential} would put a credential into Git.`, { fix }));
    }
    if (!isInUse(group, needs)) return [];
    return {
      ...type,
      metadata: { name, annotations: syncAnnotations(WAVE.definitions, [...KEEP, LATE_KIND]) },
      spec: specOf(config),
    };
  });
}

/** Gives each provider that acts in its own cluster the role that its config names. */
export function providerBindings(configs: readonly ProviderConfigProps[], needs: Needs, namespace: string): Manifest[] {
  const bindings = configs.flatMap((config): Manifest[] => {
    const role = 'clusterRole' in config ? config.clusterRole : undefined;
    const provider = needs.providers.find((item) => providerOf(item) === config.provider);
    if (role === undefined || !provider) return [];
    return [
      {
        apiVersion: 'rbac.authorization.k8s.io/v1',
        kind: 'ClusterRoleBinding',
        // The role of a binding cannot change, so it is part of the name.
        metadata: { name: `airframe-${provider.name}:${role}`, annotations: syncAnnotations(WAVE.groundwork) },
        roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: role },
        subjects: [{ kind: 'ServiceAccount', name: provider.name, namespace }],
      },
    ];
  });
  return [...new Map(bindings.map((binding) => [JSON.stringify(binding), binding])).values()];
}

function specOf(config: ProviderConfigProps): JsonObject {
  if (config.provider === 'imported') return config.spec as JsonObject;
  if (config.provider === 'opentofu') return openTofuSpec(config);
  const credentials = {
    source: config.source,
    ...(config.source === 'Secret' && { secretRef: { ...config.secretRef } }),
  };
  if (config.provider === 'gcp') return { projectID: config.projectId, credentials };
  if (config.provider === 'aws' && config.assumeRoleArn !== undefined) {
    return { credentials, assumeRoleChain: [{ roleARN: config.assumeRoleArn }] };
  }
  if (config.source === 'OIDCTokenFile') {
    return { credentials, clientID: config.clientId, tenantID: config.tenantId, subscriptionID: config.subscriptionId };
  }
  return { credentials };
}
