import { spend } from '../run.js';
import { compareStrings } from './bytes.js';
import type { Value } from './value.js';

export const ANY_MAP = 'map[string]interface {}';

/** A map that a template made. */
export class Dict {
  constructor(
    private readonly entries: Map<string, Value> = new Map(),
    readonly type: string = ANY_MAP,
    /** Go's nil map: it reads as empty, prints as null and cannot be written to. */
    readonly nil: boolean = false,
    private sorted?: readonly string[],
  ) {}

  static of(entries: Iterable<readonly [string, Value]>, type?: string): Dict {
    const map = new Map<string, Value>();
    for (const [key, value] of entries) map.set(key, value ?? null);
    return new Dict(map, type);
  }

  get size(): number {
    return this.entries.size;
  }

  /** The keys in the order that Go gives them to `range` and JSON. A later change leaves the list as it is. */
  get keys(): readonly string[] {
    if (!this.sorted) spend(this.size);
    return (this.sorted ??= [...this.entries.keys()].sort(compareStrings));
  }

  get values(): Value[] {
    return this.keys.map((key) => this.entries.get(key));
  }

  get(key: string): Value {
    return this.entries.get(key);
  }

  set(key: string, value: Value): void {
    if (!this.entries.has(key)) this.sorted = undefined;
    this.entries.set(key, value ?? null);
  }

  delete(key: string): void {
    if (this.entries.delete(key)) this.sorted = undefined;
  }

  /** A map of the same type and keys, with each value passed through `change`. */
  map(change: (value: Value) => Value): Dict {
    const copy = new Dict(new Map(), this.type, this.nil, this.sorted);
    this.entries.forEach((value, key) => copy.entries.set(key, change(value)));
    return copy;
  }
}

export const nilMap = (type?: string): Dict => new Dict(undefined, type, true);
