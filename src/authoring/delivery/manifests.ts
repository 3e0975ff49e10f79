import { FindingsError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { ENVIRONMENT_CONFIG } from '../../core/model/crossplane.js';
import type { JsonObject } from '../../core/model/json.js';
import { groupOf, type Manifest } from '../../core/model/objects.js';
import type { CompiledProduct } from '../compile/compiled-product.js';
import { bootstrap, teamApplication, type GroupKind } from './argo/applications.js';
import { healthChecks } from './argo/health.js';
import { admissionManifests, type AdmissionPolicy } from './authority/admission.js';
import { classLimit } from './authority/class-limits.js';
import { gitOnly } from './authority/git-only.js';
import { protection } from './authority/protection.js';
import { roles, teamBindings, teamNamespaces } from './authority/roles.js';
import { variantLock } from './authority/variant-lock.js';
import { BOOTSTRAP_PREFIX, ENVIRONMENT_PREFIX } from '../../core/project-paths.js';
import { IN_TEAM_NAMESPACES } from './files.js';
import { needsOf, offerPolicies } from './packages/clouds.js';
import { ownProviders, packageManifests } from './packages/install.js';
import { configGroups, configTypeOf, providerBindings, providerConfigManifests } from './packages/provider-configs.js';
import { resolveNeeds, type Needs } from './packages/resolve.js';
import { runtimeConfigs } from './packages/runtime-configs.js';
import type { DeploymentProps } from './props.js';
import type { Settings } from './settings.js';
import { KEEP, syncAnnotations, WAVE } from './sync.js';

/** The manifests of each file. `ownKinds` are those that the platform's other charts put into `dist/`. */
export function controlPlaneManifests(
  products: readonly CompiledProduct[],
  settings: Settings,
  ownKinds: readonly GroupKind[] = [],
): Map<string, Manifest[]> {
  const findings: Finding[] = [];
  const needs = resolveNeeds(products, settings.packages ?? {}, findings);
  const files = new Map<string, Manifest[]>();
  files.set('packages', packageManifests(needs, settings));
  files.set('authority', [
    ...roles(products, needs, settings),
    ...teamNamespaces(settings, findings),
    ...policies(products, settings, findings).flatMap(admissionManifests),
  ]);
  files.set(IN_TEAM_NAMESPACES, teamBindings(settings));
  files.set('argocd-health', [healthChecks(products, configGroups(needs), settings.argoCdNamespace)]);
  for (const [name, environment] of Object.entries(settings.environments)) {
    const own = needsOf(environment, needs);
    const configs = environment.providerConfigs ?? [];
    const configKinds = configs
      .map(configTypeOf)
      .flatMap(({ apiVersion, kind }) =>
        kind === 'ClusterProviderConfig' ? [] : { group: groupOf(apiVersion), kind },
      );
    files.set(
      BOOTSTRAP_PREFIX + name,
      bootstrap(settings, name, environment.targetRevision, [...ownKinds, ...configKinds]),
    );
    files.set(ENVIRONMENT_PREFIX + name, [
      ...ownProviders(own, settings),
      ...configuration(name, environment, own, findings),
      ...providerBindings(configs, own, settings.crossplaneNamespace),
      ...offerPolicies(environment, products),
      ...Object.entries(settings.teams ?? {}).flatMap((team) => teamApplication(settings, name, team, products)),
    ]);
  }
  if (findings.length > 0) throw new FindingsError(findings);
  return files;
}

function policies(products: readonly CompiledProduct[], settings: Settings, findings: Finding[]): AdmissionPolicy[] {
  const on = settings.policies ?? {};
  return [
    ...(on.gitOnly && products.length > 0 ? [gitOnly(products, settings)] : []),
    ...(on.lockVariant ? products.map((product) => variantLock(product, settings)) : []),
    ...(on.protectRequests ? products.flatMap((product) => protection(product, settings)) : []),
    ...Object.entries(on.classLimits ?? {}).flatMap((limit) => classLimit(limit, products, findings)),
  ];
}

function configuration(name: string, environment: DeploymentProps, needs: Needs, findings: Finding[]): Manifest[] {
  const { providerConfigs, environmentConfigs = {} } = environment;
  const path = ['environments', name, 'providerConfigs'];
  return [
    ...runtimeConfigs(needs.providers, providerConfigs ?? [], path, findings),
    ...(providerConfigs ? providerConfigManifests(providerConfigs, needs, path, findings) : []),
    ...Object.entries(environmentConfigs).map(([config, data]) => ({
      ...ENVIRONMENT_CONFIG,
      metadata: { name: config, annotations: syncAnnotations(WAVE.groundwork, KEEP) },
      data: data as JsonObject,
    })),
  ];
}
