// The base stays the same from one run of `check --watch` to the next, so what is simulated on it is kept.
// That is every request up to its rest, and half of the comparison of stages.
import { catalogProductsIn } from '../../../core/model/catalog-products.js';
import { digestOfJson } from '../../../core/model/encoding.js';
import type { Composition } from '../../../core/model/objects.js';
import { isRemembering, remembered } from '../../../core/run-memory.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import { branchesIn } from '../../reach/branches.js';
import type { Sides } from '../sides.js';

/** Each holds a whole simulation. */
const MOST_RESULTS = 1000;

/** What `work` gives on the base. `key` names all else that it depends on. The caller may only fork a simulation. */
export type OnBase = <T>(key: () => string, work: (base: LoadedPlatform) => T) => T;

/** Nothing says whether the code of a running function has changed. */
export function canRemember({ running }: LoadedPlatform): boolean {
  return isRemembering() && running.length === 0;
}

/** The results on one topic. They are kept for as long as each run asks for them. */
export class BaseMemory {
  readonly #taken = new Set<object>();
  readonly #results = new Map<string, { readonly result: unknown; readonly ids: readonly object[] }>();
  readonly #platform: LoadedPlatform;

  private constructor(base: LoadedPlatform) {
    this.#platform = base.unwatched.watchedBy((id) => this.#taken.add(id));
  }

  /** Undefined where nothing is kept. */
  static of({ base, head }: Sides<LoadedPlatform>, topic: string): BaseMemory | undefined {
    if (!canRemember(base)) return undefined;
    const inputs = (): unknown => [
      [base.xrds, base.compositions, base.environment].map((objects) => objects.map(digestOfJson)),
      base.installedFunctions,
      // They bring schemas to both sides.
      catalogProductsIn(head.xrds),
    ];
    return remembered(
      () => `base ${topic} ${JSON.stringify(inputs())}`,
      () => new BaseMemory(base),
    );
  }

  /** Does each piece of work only once, and tells `base` of the branches that it took each time. */
  telling(base: LoadedPlatform): OnBase {
    const renewed = this.#renewedIds(base);
    return <T>(keyOf: () => string, work: (base: LoadedPlatform) => T): T => {
      const key = keyOf();
      this.#taken.clear();
      const known = this.#results.get(key) ?? { result: work(this.#platform), ids: [...this.#taken] };
      if (this.#results.size < MOST_RESULTS) this.#results.set(key, known);
      for (const id of known.ids) base.onBranch?.(renewed.get(id) ?? id);
      return known.result as T;
    };
  }

  /** A Composition that has been parsed again has new ids for the same branches. */
  #renewedIds(base: LoadedPlatform): Map<object, object | undefined> {
    const idsIn = (it: Composition): object[] => Array.from(branchesIn(base, it).keys(), ({ id }) => id);
    return new Map(
      this.#platform.compositions.flatMap((before, at) => {
        const now = base.compositions[at] ?? before;
        if (now === before) return [];
        const ids = idsIn(now);
        return idsIn(before).map((id, position) => [id, ids[position]] as const);
      }),
    );
  }
}

/** Works on `base`, and with a memory only once. */
export function workOn(base: LoadedPlatform, memory?: BaseMemory): OnBase {
  return memory?.telling(base) ?? ((_, work) => work(base));
}
