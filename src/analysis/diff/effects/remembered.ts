// What a comparison keeps for the next run of `check --watch`: the traces of each variant, and the runs on the base.
import { catalogProductsIn } from '../../../core/model/catalog-products.js';
import { digest } from '../../../core/model/encoding.js';
import { jsonEqual } from '../../../core/model/json.js';
import type { Composition } from '../../../core/model/objects.js';
import { isRemembering, remembered } from '../../../core/run-memory.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import { branchesIn } from '../../reach/branches.js';
import { digestOfInputs } from '../../../simulator/platform/variant-inputs.js';
import { installedOn } from '../platforms.js';
import type { Revision } from '../reach/taken.js';
import type { Sides } from '../sides.js';
import { compositionIfNew } from './binding.js';
import type { RequestPair } from './requests.js';
import type { Revisions } from './revisions.js';
import { runFromStart, type Failure, type Run } from './run.js';
import type { RunOnBase } from './trace.js';
import type { Traced } from './tracer.js';

/** Each holds a whole simulation. */
const MOST_BASE_RUNS = 1000;

type Trace = (pairs: readonly RequestPair[]) => Promise<Traced[]>;

/**
 * Traces the requests of a variant again only if they or its inputs have changed. `history` names the base, whose
 * earlier states a request may run. Each call of `trace` must stand by itself.
 */
export function traceRemembering(platforms: Sides<LoadedPlatform>, history: string, trace: Trace): Trace {
  const sides = [platforms.base, platforms.head];
  if (!canRemember(platforms.base)) return trace;
  const common = [
    history,
    jsonEqual(platforms.base.compositions, platforms.head.compositions),
    sides.map(({ installedFunctions }) => installedFunctions),
    sides.map(({ xrds }) => catalogProductsIn(xrds)),
  ];
  return async (pairs) => {
    const groups = new Map<string, { names: string[]; members: RequestPair[] }>();
    for (const pair of pairs) {
      const names = compositionsFor(sides, pair);
      const group = groups.get(names.join()) ?? { names, members: [] };
      group.members.push(pair);
      groups.set(names.join(), group);
    }
    const results = new Map<RequestPair, Traced | undefined>();
    for (const { names, members } of groups.values()) {
      const inputs = sides.map((side) =>
        side.compositions.filter(({ metadata }) => names.includes(metadata.name)).map((it) => digestOfInputs(side, it)),
      );
      const xrds = sides.map((side) => (inputs.some((it) => it.length === 0) ? side.xrds : []));
      const key = (): string => `traces ${digest(JSON.stringify([common, inputs, xrds, members]))}`;
      const traced = await remembered(key, () => trace(members));
      members.forEach((pair, at) => results.set(pair, traced[at]));
    }
    return pairs.map((pair) => results.get(pair) as Traced);
  };
}

/** Runs a request on the base only once, and tells `base` of the branches that it took each time. */
export function baseRunner({ base, head }: Sides<LoadedPlatform>, history: string, revisions: Revisions): RunOnBase {
  if (!canRemember(base)) return (request) => runFromStart(base, request, revisions);
  const { platform, taken, runs } = remembered(
    () => `base ${digest(JSON.stringify([history, installedOn(base), catalogProductsIn(head.xrds)]))}`,
    () => {
      const ids = new Set<object>();
      const results = new Map<string, { run: Run | Failure; ids: object[] }>();
      return { platform: base.unwatched.watchedBy((id) => ids.add(id)), taken: ids, runs: results };
    },
  );
  // A Composition that has been parsed again has new ids for the same branches.
  const idsIn = (it: Composition): object[] => Array.from(branchesIn(base, it).keys(), ({ id }) => id);
  const renewed = new Map(
    platform.compositions.flatMap((before, at) => {
      const now = base.compositions[at] ?? before;
      const ids = now === before ? [] : idsIn(now);
      return (now === before ? [] : idsIn(before)).map((id, position) => [id, ids[position]] as const);
    }),
  );
  return (request) => {
    const key = JSON.stringify(request);
    taken.clear();
    const known = runs.get(key) ?? { run: runFromStart(platform, request, revisions), ids: [...taken] };
    if (runs.size < MOST_BASE_RUNS) runs.set(key, known);
    for (const id of known.ids) base.onBranch?.(renewed.get(id) ?? id);
    return known.run;
  };
}

/** What `work` finds out about revisions of a Composition. It may depend on their branches in `taken`, and on `topic`. */
export function rememberedFor<T>(
  topic: unknown,
  revisions: readonly Revision[],
  taken: ReadonlySet<string>,
  work: () => T,
): T {
  if (!revisions.every(({ platform }) => canRemember(platform))) return work();
  const inputs = revisions.map(({ platform, composition, keys }) => [
    digestOfInputs(platform, composition),
    catalogProductsIn(platform.xrds),
    [...keys.values()].filter((key) => taken.has(key)),
  ]);
  return remembered(
    () => `revisions ${digest(JSON.stringify([topic, inputs]))}`,
    () => ({ result: work() }),
  ).result;
}

/** Nothing says whether the code of a running function has changed. */
function canRemember({ running }: LoadedPlatform): boolean {
  return isRemembering() && running.length === 0;
}

/** The Compositions that the request may run, before or after. If it selects none, those of its product. */
function compositionsFor(sides: readonly LoadedPlatform[], { base, head }: RequestPair): string[] {
  const names = sides.flatMap((side) =>
    [base ?? [], head ?? []].flat().flatMap((request) => {
      const xrd = side.xrdOf(request);
      return compositionIfNew(side, request) ?? (xrd ? side.compositionsOf(xrd) : []).map((it) => it.metadata.name);
    }),
  );
  return [...new Set(names)].sort();
}
