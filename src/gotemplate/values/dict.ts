import { spend } from '../run.js';
import { compareStrings } from './bytes.js';
import type { Value } from './value.js';

export const ANY_MAP = 'map[string]interface {}';

// Up to this many keys, a scan beats a binary search.
const SHORT = 24;

/**
 * A map that a template made. The keys are kept in order, because Go sorts them for `range` and JSON,
 * and are shared until one is added or removed: a `dict` with literal keys costs one array of values.
 */
export class Dict {
  private ownsKeys = false;

  constructor(
    public keys: readonly string[] = [],
    public values: Value[] = [],
    readonly type: string = ANY_MAP,
    /** Go's nil map: it reads as empty, prints as null and cannot be written to. */
    readonly nil: boolean = false,
  ) {}

  static of(entries: Iterable<readonly [string, Value]>, type?: string): Dict {
    const map = new Map(entries);
    const keys = [...map.keys()].sort(compareStrings);
    return new Dict(
      keys,
      keys.map((key) => map.get(key) ?? null),
      type,
    );
  }

  /** The position of the first key that is not before `key`. */
  private place(key: string): number {
    let [low, high] = [0, this.keys.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (compareStrings(this.keys[middle]!, key) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private find(key: string): number {
    const { keys } = this;
    if (keys.length <= SHORT) return keys.indexOf(key);
    const at = this.place(key);
    return keys[at] === key ? at : -1;
  }

  private writableKeys(moved: number): string[] {
    spend((this.ownsKeys ? moved : this.keys.length) >> 7);
    if (!this.ownsKeys) this.keys = this.keys.slice();
    this.ownsKeys = true;
    return this.keys as string[];
  }

  /** The keys, which no later change to this map will touch. */
  sharedKeys(): readonly string[] {
    this.ownsKeys = false;
    return this.keys;
  }

  get(key: string): Value {
    const at = this.find(key);
    return at === -1 ? undefined : this.values[at];
  }

  set(key: string, value: Value): void {
    const at = this.place(key);
    if (this.keys[at] === key) this.values[at] = value ?? null;
    else {
      this.writableKeys(this.keys.length - at).splice(at, 0, key);
      this.values.splice(at, 0, value ?? null);
    }
  }

  delete(key: string): void {
    const at = this.find(key);
    if (at === -1) return;
    this.writableKeys(this.keys.length - at).splice(at, 1);
    this.values.splice(at, 1);
  }
}

export const nilMap = (type?: string): Dict => new Dict([], [], type, true);
