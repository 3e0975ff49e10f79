import type { Finding } from '../../core/findings/finding.js';
import { distFromDocuments, unappliedPatches, type Document } from '../../core/manifests/index.js';
import { resolveAddresses, type FunctionAddress } from '../../simulator/functions/remote/addresses.js';
import { noProducts, type Installed } from '../../simulator/platform/load.js';
import { readAcknowledgements } from './acknowledgements.js';
import { assembleReport } from './assemble.js';
import type { Surroundings } from './snapshots/open.js';
import { compareCluster, type ClusterComparison } from './clusters/compare.js';
import { chooseClusters, planClusters } from './clusters/plan.js';
import { checkoutsOf, readClusterRequests } from './clusters/requests.js';
import { ClusterRevisions } from './clusters/revisions.js';
import { compareContracts } from './contract/compare.js';
import { functionNotCompared, withRunning } from './running-functions.js';
import { digestOf } from './fingerprint.js';
import { compareObjects } from './objects/compare.js';
import { installedByDist, readExampleEnvironment } from './platforms.js';
import type { DiffReport } from './report.js';
import { readGivenRequests, requestDocuments, withoutFiles } from './requests.js';
import { SidesReader, type SideNames, type Sides } from './sides.js';
import { holdsRequests, simulateChange, type Simulated } from './simulate.js';

export interface DiffOptions extends SideNames {
  /** Requests beside those that the clusters sync. Without any, requests are derived from the contracts. */
  readonly requests: readonly string[];
  /** Report only what this cluster gets. */
  readonly cluster?: string;
  /** `TEAM=DIR`, for each team whose requests are in another repository. */
  readonly checkout?: readonly string[];
  readonly crds: readonly string[];
  readonly environment?: string;
  /** The functions that the user has started. Each serves both sides. */
  readonly function?: readonly FunctionAddress[];
  readonly acknowledgements: string;
  /** Do not simulate the variants whose inputs are the same on both sides. */
  readonly skipUnchanged?: boolean;
}

/** The report, and what was read for it. */
export interface Comparison {
  readonly report: DiffReport;
  readonly installed: Sides<Installed>;
  readonly clusters: readonly ClusterComparison[];
  /** The head's documents under `--requests` that no cluster syncs. */
  readonly loose: readonly Document[];
}

/** What a change does: to the contracts, to the other objects of `dist/`, and to the requests of each cluster. */
export async function diff(
  options: DiffOptions,
  { cwd, env }: Surroundings,
  onProgress: (text: string) => void,
): Promise<DiffReport> {
  return (await compareSides(new SidesReader(options, { cwd, env }), options, onProgress)).report;
}

export async function compareSides(
  reader: SidesReader,
  options: DiffOptions,
  onProgress: (text: string) => void,
): Promise<Comparison> {
  const { base, head, surroundings } = reader;
  const { dist, crds, skipUnchanged = false } = options;
  const files = { base: reader.dist(base), head: reader.dist(head) };
  const example = readExampleEnvironment(reader, options.environment);
  const installed = installedByDist(files, example);
  const isBaseEmpty = installed.base.xrds.length === 0;
  if (isBaseEmpty && installed.head.xrds.length === 0) {
    throw noProducts(dist, `There is no XRD to compare, here or in ${base.name}.`);
  }
  const running = resolveAddresses(options.function, [...installed.base.compositions, ...installed.head.compositions]);
  const settings = { ...surroundings, dist, crds, running, skipUnchanged, onProgress };
  const acknowledgements = readAcknowledgements(reader, options.acknowledgements);

  const revisions = new ClusterRevisions(reader);
  const plans = planClusters(reader, revisions);
  const checkouts = checkoutsOf(options.checkout ?? [], plans, surroundings.cwd);
  const synced = plans.map((plan) => ({
    ...plan,
    requests: readClusterRequests(plan, { reader, revisions, checkouts }),
  }));
  const chosen = chooseClusters(synced, options.cluster);
  const isGiven = options.requests.length > 0;
  const given = readGivenRequests(reader, options.requests, isBaseEmpty);
  const loose = withoutFiles(
    given,
    synced.map(({ requests }) => requests),
    surroundings.cwd,
  );
  const simulateGiven = (some: typeof loose): Promise<Simulated> =>
    simulateChange({ installed, base, requests: requestDocuments(reader, some, installed) }, settings);
  const holds = (some: typeof loose): boolean => holdsRequests(requestDocuments(reader, some, installed), installed);

  // Given paths without any request are refused by the simulation.
  const isWhole = options.cluster === undefined;
  const general: Simulated[] = [];
  if (isWhole && !isGiven) general.push(await simulateChange({ installed, base }, settings));
  if (isGiven && ((isWhole && holds(loose)) || !holds(given))) general.push(await simulateGiven(loose));
  const compared = isWhole ? installed : undefined;
  const clusters: ClusterComparison[] = [];
  for (const plan of chosen) {
    clusters.push(await compareCluster(plan, plan.requests, { reader, revisions, settings, example, loose, compared }));
  }

  const contract = compareContracts(installed.base.xrds, installed.head.xrds);
  const objects = compareObjects(files);
  // An entry may have been written for a run that did not tell the clusters apart, or for one without --cluster.
  const known = [...contract, ...objects, ...general.flatMap(({ effects }) => effects)].map(({ id }) => id);
  const mayBeBroader =
    clusters.some(({ simulations }) => simulations.some(({ effects }) => effects.some(({ risky }) => risky))) &&
    acknowledgements.hasEntryBeyond(known);
  const broader: Simulated[] = [];
  if (mayBeBroader && isGiven) broader.push(await simulateGiven(given));
  else if (mayBeBroader && !isWhole) broader.push(await simulateChange({ installed, base }, settings));

  const emptyBase = `${base.name} has no XRD in ${dist}, so everything counts as new.`;
  const warnings: Finding[] = [
    ...base.warnings,
    ...reader.warnings,
    ...(isBaseEmpty ? [{ code: 'empty-base', severity: 'warning', message: emptyBase } as const] : []),
    ...given.warnings,
    ...unappliedPatches(distFromDocuments(files.head.flatMap(({ documents }) => documents)).others),
    ...[...new Set(running.map(({ name }) => name))].map(functionNotCompared),
  ];
  const report = {
    base: { name: base.name, commit: base.commit, digest: digestOf(base.dist) },
    head: { dist, digest: digestOf(head.dist), name: options.head, commit: head.commit },
    ...assembleReport({ contract, objects, general, broader, clusters, warnings, isWhole, isGiven }, acknowledgements),
    acknowledgementsFile: options.acknowledgements,
  };
  return {
    report,
    installed: withRunning(installed, running),
    clusters,
    loose: requestDocuments(reader, loose, installed).head,
  };
}
