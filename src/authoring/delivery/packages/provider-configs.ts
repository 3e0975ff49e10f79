import type { Finding } from '../../../core/findings/finding.js';
import type { FieldPath, JsonObject } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import { badSetting } from '../settings.js';
import { KEEP, LATE_KIND, syncAnnotations, WAVE } from '../sync.js';
import { credentialIn, openTofuSpec } from './opentofu.js';
import type { ProviderConfigProps } from './provider-config-props.js';
import type { Needs } from './resolve.js';

type Provider = ProviderConfigProps['provider'];

const CONFIG_API: Readonly<Record<Provider, { readonly group: string; readonly version: string }>> = {
  aws: { group: 'aws.m.upbound.io', version: 'v1beta1' },
  azure: { group: 'azure.m.upbound.io', version: 'v1beta1' },
  gcp: { group: 'gcp.m.upbound.io', version: 'v1beta1' },
  kubernetes: { group: 'kubernetes.m.crossplane.io', version: 'v1alpha1' },
  opentofu: { group: 'opentofu.m.upbound.io', version: 'v1beta1' },
};

function providersInUse({ managed }: Needs): Provider[] {
  return (Object.keys(CONFIG_API) as Provider[]).filter((provider) =>
    managed.some(({ group }) => `.${group}`.endsWith(`.${CONFIG_API[provider].group}`)),
  );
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
  for (const provider of inUse.filter((name) => name !== 'kubernetes')) {
    if (configs.some((config) => config.provider === provider)) continue;
    const fix = 'Add one, or leave providerConfigs out if something else creates them.';
    findings.push(badSetting(path, `A variant uses the ${provider} provider, which has no config here.`, { fix }));
  }
  const seen = new Set<string>();
  return configs.flatMap((config, at) => {
    const { provider, name = 'default' } = config;
    if (seen.has(`${provider}/${name}`)) {
      findings.push(badSetting([...path, at], `Two ${provider} configs are named "${name}".`));
    }
    seen.add(`${provider}/${name}`);
    const credential = config.provider === 'opentofu' ? credentialIn(config) : undefined;
    if (credential !== undefined) {
      const fix = 'Use workload identity, or a file from a Secret (files).';
      findings.push(badSetting([...path, at], `${credential} would put a credential into Git.`, { fix }));
    }
    if (!inUse.includes(provider)) return [];
    return {
      apiVersion: `${CONFIG_API[provider].group}/${CONFIG_API[provider].version}`,
      kind: 'ClusterProviderConfig',
      metadata: { name, annotations: syncAnnotations(WAVE.definitions, [...KEEP, LATE_KIND]) },
      spec: specOf(config),
    };
  });
}

function specOf(config: ProviderConfigProps): JsonObject {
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
