// What a comparison keeps for the next run of `check --watch`: the traces of each variant, and what was found out about it.
import { catalogProductsIn } from '../../../core/model/catalog-products.js';
import { digest } from '../../../core/model/encoding.js';
import { jsonEqual } from '../../../core/model/json.js';
import { remembered } from '../../../core/run-memory.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import { digestOfInputs } from '../../../simulator/platform/variant-inputs.js';
import type { Revision } from '../reach/taken.js';
import type { Sides } from '../sides.js';
import { canRemember } from './base-memory.js';
import { compositionIfNew } from './binding.js';
import type { RequestPair } from './requests.js';
import type { Traced } from './tracer.js';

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
