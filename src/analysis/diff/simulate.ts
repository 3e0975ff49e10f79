import type { Finding } from '../../core/findings/finding.js';
import { isManifest, variantName, type Document } from '../../core/manifests/index.js';
import { jsonEqual } from '../../core/model/json.js';
import { groupOf } from '../../core/model/objects.js';
import type { LoadedPlatform } from '../../simulator/index.js';
import type { Installed } from '../../simulator/platform/load.js';
import { requestKinds } from '../shared/claims.js';
import { nestedProducts, unchangedCompositions } from '../../simulator/platform/variant-inputs.js';
import type { Snapshot } from './snapshots/snapshot.js';
import type { Surroundings } from './snapshots/open.js';
import { blastRadius, type BlastRadius } from './effects/blast-radius.js';
import { derivePairs } from './effects/derived.js';
import { patchChanges, withLaterNames } from './effects/patched.js';
import { withReadRequests } from './effects/readers.js';
import { pairRequests, type RequestPair } from './effects/requests.js';
import { traceAll } from './effects/trace-all.js';
import { withRunning } from './running-functions.js';
import { platformsOf } from './platforms.js';
import { furtherPairs } from './reach/further.js';
import { changedSelectable } from './reach/selected-configs.js';
import { changedRevisions, takenBy } from './reach/taken.js';
import { reachOfEach, type CompositionReach } from './reach/unreached.js';
import type { Sides } from './sides.js';

export interface SimulationSettings extends Surroundings {
  readonly dist: string;
  readonly crds: readonly string[];
  readonly running: Installed['running'];
  /** Leaves out the requests for which the simulator would be given the same on both sides. */
  readonly skipUnchanged: boolean;
  readonly onProgress: (text: string) => void;
}

/** What a change does to one set of requests. */
export interface Simulated extends BlastRadius {
  readonly derived: boolean;
  readonly count: number;
  /** What was run, for the few requests that are run again to be drawn. */
  readonly platforms: Sides<LoadedPlatform>;
  readonly pairs: readonly RequestPair[];
  /** Duplicate requests, and what the derived ones do not cover. */
  readonly findings: readonly Finding[];
  /** `Kind namespace/name` of the requests that the change adds, edits or removes. */
  readonly edited: ReadonlySet<string>;
  /** The Compositions that some request ran, or may have run in a nested request. */
  readonly reached: ReadonlySet<string>;
  /** The changed EnvironmentConfigs that a selector may match, and that no request selected. */
  readonly unselected: readonly string[];
  /** By the name of each Composition whose inputs change. */
  readonly branches: ReadonlyMap<string, CompositionReach>;
}

export function holdsRequests(documents: Sides<readonly Document[]>, { base, head }: Sides<Installed>): boolean {
  const groups = new Set([...base.xrds, ...head.xrds].map(({ spec }) => spec.group));
  return [...documents.base, ...documents.head].some(
    ({ value }) => isManifest(value) && groups.has(groupOf(value.apiVersion)),
  );
}

/** Runs requests on the base and on from there on the head. Without `requests`, they are derived from the contracts. */
export async function simulateChange(
  {
    installed: given,
    base,
    requests,
  }: { installed: Sides<Installed>; base: Snapshot; requests?: Sides<readonly Document[]> },
  { cwd, env, dist, crds, running, skipUnchanged, onProgress }: SimulationSettings,
): Promise<Simulated> {
  const stated = platformsOf(given, crds, cwd);
  const paired = requests && pairRequests(requests, [stated.base, stated.head]);
  const installed = withRunning(withReadRequests(withLaterNames(given), paired?.pairs ?? []), running);
  const platforms = {
    base: stated.base.with(installed.base),
    head: stated.head.with(installed.head),
  };
  const skipped = skipUnchanged ? unchangedCompositions(installed.base, installed.head) : new Set<string>();
  const { pairs, findings } =
    paired ?? derivePairs(withoutCompositions(platforms.base, skipped), withoutCompositions(platforms.head, skipped));
  const isUnedited = (pair: RequestPair): boolean => !pair.pauses && jsonEqual(pair.base, pair.head);
  const origin = { base: base.commit ?? base.name, dist, crds, cwd, env: { ...env } };
  const traced = await traceAll({ platforms, base, origin, skipped }, pairs, onProgress);
  const revisions = changedRevisions(platforms);
  const further = furtherPairs(requests ? [] : revisions, takenBy(traced));
  if (further.pairs.length > 0)
    traced.push(...(await traceAll({ platforms, base, origin, skipped }, further.pairs, onProgress)));
  pairs.push(...further.pairs);
  findings.push(...further.findings, ...patchChanges(given));
  const variants = new Set(traced.map(({ subject }) => `${subject.product}/${subject.variant}`));
  return {
    ...blastRadius(traced),
    derived: requests === undefined,
    count: pairs.length,
    platforms,
    pairs,
    findings,
    edited: new Set(pairs.filter((it) => !isUnedited(it)).map((it) => `${(it.base ?? it.head).kind} ${it.name}`)),
    branches: reachOfEach(revisions, pairs, traced),
    unselected: [...changedSelectable(platforms).keys()].filter(
      (name) => !traced.some((it) => it.selected.includes(name)),
    ),
    reached: new Set([platforms.base, platforms.head].flatMap((platform) => compositionsRun(platform, variants))),
  };
}

function withoutCompositions(platform: LoadedPlatform, names: ReadonlySet<string>): LoadedPlatform {
  if (names.size === 0) return platform;
  return platform.with({ compositions: platform.compositions.filter(({ metadata }) => !names.has(metadata.name)) });
}

function compositionsRun(platform: LoadedPlatform, variants: ReadonlySet<string>): string[] {
  const own = platform.compositions.filter((it) =>
    requestKinds(platform, it).some((kind) => variants.has(`${kind}/${variantName(it)}`)),
  );
  const nested = own.flatMap((it) => [...nestedProducts(platform, it)].flatMap((xrd) => platform.compositionsOf(xrd)));
  return [...own, ...nested].map(({ metadata }) => metadata.name);
}
