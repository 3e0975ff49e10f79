import type { Finding } from '../../../core/findings/finding.js';
import type { FieldPath } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import { badSetting } from '../settings.js';
import { KEEP, syncAnnotations, WAVE } from '../sync.js';
import type { ProviderConfigProps } from './provider-config-props.js';
import { providerOf, type Package } from './resolve.js';

function argumentsOf(provider: string, configs: readonly ProviderConfigProps[]): string[] | undefined {
  // Without the flag, `watch: true` is silently ignored.
  if (provider === 'kubernetes') return ['--enable-watches'];
  if (provider !== 'opentofu') return undefined;
  // The provider names the folder of Git credentials in one variable of its process, so concurrent clones mix logins.
  const logins = configs.flatMap((config) =>
    config.provider === 'opentofu' ? [JSON.stringify(config.files?.['.git-credentials'])] : [],
  );
  // By default an apply is killed after 20 minutes, and blocks every other Workspace until then.
  return ['--timeout=90m', `--max-reconcile-rate=${new Set(logins).size > 1 ? 1 : 5}`];
}

interface Identity {
  readonly annotations?: Readonly<Record<string, string>>;
  readonly podLabels?: Readonly<Record<string, string>>;
}

/** One for each provider. Its service account gets a fixed name, so that a cloud can trust it across upgrades. */
export function runtimeConfigs(
  providers: readonly Package[],
  configs: readonly ProviderConfigProps[],
  path: FieldPath,
  findings: Finding[],
): Manifest[] {
  const identities = identitiesByProvider(configs, path, findings);
  return providers.map((item) => {
    const { annotations, podLabels } = identities.get(providerOf(item)) ?? {};
    const args = argumentsOf(providerOf(item), configs);
    const template = {
      ...(podLabels && { metadata: { labels: { ...podLabels } } }),
      ...(args && { spec: { containers: [{ name: 'package-runtime', args }] } }),
    };
    return {
      apiVersion: 'pkg.crossplane.io/v1beta1',
      kind: 'DeploymentRuntimeConfig',
      metadata: { name: item.name, annotations: syncAnnotations(WAVE.groundwork, KEEP) },
      spec: {
        serviceAccountTemplate: {
          metadata: { name: item.name, ...(annotations && { annotations: { ...annotations } }) },
        },
        ...((podLabels ?? args) && { deploymentTemplate: { spec: { selector: {}, template } } }),
      },
    };
  });
}

function identitiesByProvider(
  configs: readonly ProviderConfigProps[],
  path: FieldPath,
  findings: Finding[],
): Map<string, Identity> {
  const identities = new Map<string, Identity>();
  configs.forEach((config, at) => {
    const identity = identityOf(config);
    if (!identity.annotations && !identity.podLabels) return;
    const earlier = identities.get(config.provider) ?? identity;
    identities.set(config.provider, earlier);
    if (JSON.stringify(earlier) === JSON.stringify(identity)) return;
    const fix = 'Give the configs one identity; on AWS, let them differ in assumeRoleArn.';
    findings.push(badSetting([...path, at], `The ${config.provider} pods can have one identity only.`, { fix }));
  });
  return identities;
}

function identityOf(config: ProviderConfigProps): Identity {
  if (config.provider === 'opentofu') {
    return { annotations: config.serviceAccountAnnotations, podLabels: config.podLabels };
  }
  if (config.provider === 'imported') return {};
  if (config.source === 'IRSA') return { annotations: { 'eks.amazonaws.com/role-arn': config.roleArn } };
  // Azure's client and tenant come from each config; the label only mounts the token.
  if (config.source === 'OIDCTokenFile') return { podLabels: { 'azure.workload.identity/use': 'true' } };
  if (config.provider === 'gcp' && config.source === 'InjectedIdentity' && config.serviceAccount !== undefined) {
    return { annotations: { 'iam.gke.io/gcp-service-account': config.serviceAccount } };
  }
  return {};
}
