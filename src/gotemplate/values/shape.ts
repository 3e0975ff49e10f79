import { spend } from '../run.js';
import { compareStrings } from './bytes.js';

/** Up to this many keys, a shape is worth remembering and a scan beats a binary search. */
const SMALL = 32;
/** How many shapes may be remembered below the one that a `dict` in a template starts with. */
const REMEMBERED = 300;

export interface Change {
  readonly shape: Shape;
  /** Where the key came or went. */
  readonly at: number;
}

/**
 * The keys of a map, in order, because Go sorts them for `range` and JSON. A template builds the same maps in each
 * run, so they share their shapes, and a shape remembers what adding or removing a key leads to.
 */
export class Shape {
  /** Each key as JSON, with the punctuation around it; the JSON writer fills this in. */
  labels: readonly string[] | undefined = undefined;
  /** One map holds it alone and changes it in place, so nothing may be remembered about it. */
  private exclusive = false;
  private changes: Map<string, Change> | undefined = undefined;

  constructor(
    readonly keys: readonly string[],
    private readonly budget?: { left: number },
  ) {}

  /** A shape that outlives the run. */
  static lasting(keys: readonly string[]): Shape {
    return new Shape(keys, { left: REMEMBERED });
  }

  get isLasting(): boolean {
    return this.budget !== undefined;
  }

  /** The position of the first key that is not before `key`. */
  private place(key: string): number {
    let low = 0;
    for (let high = this.keys.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (compareStrings(this.keys[middle]!, key) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  find(key: string): number {
    const { keys } = this;
    if (keys.length <= SMALL) return keys.indexOf(key);
    const at = this.place(key);
    return keys[at] === key ? at : -1;
  }

  /** For a second holder: no later change will touch it. */
  shared(): this {
    this.exclusive = false;
    return this;
  }

  /** Adds the key if it is missing, and removes it if it is there. */
  toggle(key: string): Change {
    const known = this.changes?.get(key);
    if (known) return known;
    const at = this.place(key);
    const keys = (this.exclusive ? this.keys : this.keys.slice()) as string[];
    spend(4 + ((this.exclusive ? keys.length - at : keys.length) >> 6));
    if (keys[at] === key) keys.splice(at, 1);
    else keys.splice(at, 0, key);
    if (this.exclusive) return { shape: this, at };
    const lasts = keys.length <= SMALL && key.length <= 256 && this.budget !== undefined && this.budget.left-- > 0;
    const change = { shape: new Shape(keys, lasts ? this.budget : undefined), at };
    if (lasts) (this.changes ??= new Map()).set(key, change);
    else change.shape.exclusive = true;
    return change;
  }
}
