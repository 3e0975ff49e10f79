// Whether each cluster gets what the Compositions refer to: functions, provider configs and EnvironmentConfigs.
import type { Finding } from '../../core/findings/finding.js';
import { didYouMean } from '../../core/findings/suggest.js';
import { isManaged } from '../../core/kinds/index.js';
import { isManifest, type Dist } from '../../core/manifests/index.js';
import { jsonEqual, mapOf, textOf } from '../../core/model/json.js';
import { groupOf, nameOf, type Manifest } from '../../core/model/objects.js';
import { requestTree, type Simulation } from '../../simulator/index.js';
import { environmentConfigsIn, joinEnvironments } from '../../simulator/platform/environment.js';
import { clustersOf, distFilesOf } from '../clusters/cluster.js';
import { compositionsNotOffered } from '../clusters/offer.js';
import { checkEnvironment } from './environment.js';
import type { Trial } from './trial.js';

/** What `dist/` installs on one cluster beside the products. A folder without clusters counts as one without a name. */
export interface InstalledObjects {
  readonly cluster?: string;
  readonly functions: readonly Manifest[];
  readonly providerConfigs: readonly Manifest[];
  readonly environment: readonly Manifest[];
  /** The Compositions whose cloud the cluster lacks. */
  readonly notOffered: readonly string[];
  /** A Configuration brings packages that `dist/` does not name. */
  readonly hasConfiguration: boolean;
}

export function controlPlanesOf(dist: Dist, folder: string): InstalledObjects[] {
  const files = distFilesOf(dist.others, folder);
  const clusters = clustersOf(files);
  return (clusters.length > 0 ? clusters : [{ name: undefined, files }]).map(({ name, files: own }) => {
    const documents = own.flatMap((file) => file.documents);
    const objects = documents.map(({ value }) => value).filter(isManifest);
    const packages = objects.filter(({ apiVersion }) => groupOf(apiVersion) === 'pkg.crossplane.io');
    return {
      cluster: name,
      functions: packages.filter(({ kind }) => kind === 'Function'),
      providerConfigs: objects.filter(({ kind }) => kind.endsWith('ProviderConfig')),
      environment: environmentConfigsIn(documents),
      notOffered: compositionsNotOffered(documents),
      // `crossplane.yaml` holds one of the group `meta.pkg.crossplane.io`.
      hasConfiguration: objects.some(
        (it) => it.kind === 'Configuration' && groupOf(it.apiVersion).endsWith('pkg.crossplane.io'),
      ),
    };
  });
}

function named(planes: readonly InstalledObjects[]): string {
  const clusters = planes.flatMap(({ cluster }) => cluster ?? []);
  return clusters.length > 0 ? `The control plane of ${clusters.join(' and ')}` : 'The control plane';
}

/** Steps whose function is not installed. A folder that installs no function and has no cluster says nothing about it. */
export function missingFunctions(compositions: Dist['compositions'], planes: readonly InstalledObjects[]): Finding[] {
  const known = planes.filter(({ cluster, functions }) => cluster !== undefined || functions.length > 0);
  return compositions.flatMap((composition) =>
    (composition.value.spec.pipeline ?? []).flatMap(({ step, functionRef: { name } }, at): Finding[] => {
      const lacking = known.filter(({ functions }) => !functions.some((it) => nameOf(it) === name));
      if (lacking.length === 0) return [];
      const installed = [...new Set(lacking.flatMap(({ functions }) => functions.map(nameOf)))];
      return [
        {
          code: 'function-not-installed',
          severity: lacking.every(({ hasConfiguration }) => hasConfiguration) ? 'warning' : 'error',
          ...composition.locate(['spec', 'pipeline', at, 'functionRef', 'name']),
          where: [composition.value.metadata.name, step],
          message: `${named(lacking)} installs no Function ${JSON.stringify(name)}, so every reconcile fails.${didYouMean(name, installed)}`,
          expected: installed.join(', ') || undefined,
          fix: 'Correct the functionRef, or add the Function to dist/.',
        },
      ];
    }),
  );
}

/** Checks the EnvironmentConfigs that differ from cluster to cluster, of which the cases run on only one. */
export function unfitEnvironments(
  dist: Dist,
  planes: readonly InstalledObjects[],
  common: readonly Manifest[],
): Finding[] {
  return planes.flatMap(({ cluster, environment }) => {
    const own = environment.filter((config) => !common.some((other) => jsonEqual(config, other)));
    if (own.length === 0) return [];
    const isOwn = ({ where = [] }: Finding): boolean => own.some((it) => where[0] === `${it.kind} ${nameOf(it)}`);
    return dist.compositions
      .flatMap(({ value }) => checkEnvironment(value, joinEnvironments(own, common)).filter(isOwn))
      .map((finding) => ({ ...finding, where: [cluster ?? [], finding.where ?? []].flat() }));
  });
}

/** Reports the managed resources whose provider config no cluster's `dist/` and no composed resource provides. */
export function checkProviderConfigs(trial: Trial, root: Simulation): void {
  const planes = trial.subject.controlPlanes.filter(({ providerConfigs }) => providerConfigs.length > 0);
  const members = planes.length > 0 ? requestTree(root) : [];
  const composed = members.flatMap(({ simulation }) => [...simulation.resources.values()].map(({ stored }) => stored));
  for (const member of members) {
    for (const [key, { stored }] of member.simulation.resources) {
      if (!isManaged(stored)) continue;
      const group = groupOf(stored.apiVersion);
      const reference = mapOf(mapOf(stored.spec).providerConfigRef);
      const name = textOf(reference.name) || 'default';
      const isModern = group.includes('.m.');
      const kind = textOf(reference.kind) || (isModern ? 'ClusterProviderConfig' : 'ProviderConfig');
      if (!trial.notes.isFirst(`provider config ${member.keys.join()} ${trial.pattern(key)} ${kind} ${name}`)) continue;
      const ofProvider = (config: Manifest): boolean => `.${group}`.endsWith(`.${groupOf(config.apiVersion)}`);
      const fits = (config: Manifest): boolean => ofProvider(config) && config.kind === kind && nameOf(config) === name;
      const lacking = planes.filter(
        ({ providerConfigs, notOffered }) =>
          !providerConfigs.some(fits) && !notOffered.includes(member.simulation.composition?.metadata.name ?? ''),
      );
      if (lacking.length === 0 || composed.some(fits) || !isFixed(name, member.simulation)) continue;
      const installed = lacking.flatMap(({ providerConfigs }) => providerConfigs.filter(ofProvider));
      // A folder without clusters may hold only some of the configs, and a team may keep one in its own namespace.
      if (installed.length === 0 && lacking.every(({ cluster }) => cluster === undefined)) continue;
      const mayBeElsewhere = isModern && kind === 'ProviderConfig' && !installed.some((it) => nameOf(it) === name);
      trial.report(
        {
          code: 'provider-config-not-installed',
          severity: mayBeElsewhere ? 'warning' : 'error',
          key,
          path: ['spec', 'providerConfigRef'],
          cause: `${group} ${kind} ${name}`,
          message: `${named(lacking)} installs no ${kind} ${JSON.stringify(name)} for this ${stored.kind}, so it is never created.`,
          expected: [...new Set(installed.map((it) => `${it.kind} ${nameOf(it)}`))].join(', ') || undefined,
          fix: "Correct the providerConfigRef, or add the config to the environment's providerConfigs.",
        },
        member,
      );
    }
  }
}

/** Whether the platform fixes the name. One that is free text of the request says nothing in a derived case. */
function isFixed(name: string, { composition, platform, request }: Simulation): boolean {
  const schemas = JSON.stringify(platform.xrdOf(request)?.spec.versions ?? []);
  const choices = schemas.match(/"enum":\[[^\]]*\]|"default":"[^"]*"/g);
  const words = JSON.stringify([
    composition?.spec.pipeline,
    composition?.spec.resources,
    platform.environment,
    choices,
  ]).split(/\\[nt]|[^\w.-]+/);
  return name === 'default' || words.includes(name);
}
