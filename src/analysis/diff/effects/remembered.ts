// Under `check --watch`, the requests of a variant are traced again only if they or the variant's inputs have changed.
import { catalogProductsIn } from '../../../core/model/catalog-products.js';
import { digest } from '../../../core/model/encoding.js';
import { jsonEqual } from '../../../core/model/json.js';
import { isRemembering, remembered } from '../../../core/run-memory.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import { digestOfInputs } from '../../shared/variant-inputs.js';
import type { Sides } from '../sides.js';
import { compositionIfNew } from './binding.js';
import type { RequestPair } from './requests.js';
import type { Traced } from './tracer.js';

type Trace = (pairs: readonly RequestPair[]) => Promise<Traced[]>;

/** `history` names the base, whose earlier states a request may run. Each call of `trace` must stand by itself. */
export function traceRemembering(platforms: Sides<LoadedPlatform>, history: string, trace: Trace): Trace {
  const sides = [platforms.base, platforms.head];
  // Nothing says whether the code of a running function has changed.
  if (!isRemembering() || sides.some(({ running }) => running.length > 0)) return trace;
  const common = [
    history,
    jsonEqual(platforms.base.compositions, platforms.head.compositions),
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
