import { spend } from '../run.js';
import { Shape } from './shape.js';
import type { Value } from './value.js';

export const ANY_MAP = 'map[string]interface {}';

/** A map that a template made. */
export class Dict {
  // Only declared, because a class that defines its fields sets each one twice.
  declare shape: Shape;
  /** The value of each key of the shape. That of a deleted key is undefined. */
  declare readonly slots: Value[];
  declare size: number;
  declare readonly type: string;
  /** Go's nil map: it reads as empty, prints as null and cannot be written to. */
  declare readonly nil: boolean;

  constructor(shape = Shape.EMPTY, slots: Value[] = [], type = ANY_MAP, nil = false) {
    this.shape = shape;
    this.slots = slots;
    this.size = slots.length;
    this.type = type;
    this.nil = nil;
  }

  static of(entries: Iterable<readonly [string, Value]>, type?: string): Dict {
    const map = new Dict(Shape.EMPTY, [], type);
    for (const [key, value] of entries) map.set(key, value);
    return map;
  }

  /** The keys in the order that Go gives them to `range` and JSON. A later change leaves the list as it is. */
  get keys(): readonly string[] {
    return this.inOrder(this.shape.keys);
  }

  get values(): Value[] {
    return this.inOrder(this.slots);
  }

  get(key: string): Value {
    const at = this.shape.positionOf(key);
    return at < 0 ? undefined : this.slots[at];
  }

  set(key: string, value: Value): void {
    const at = this.shape.positionOf(key);
    if (at < 0) return this.add(this.shape.with(key), value);
    if (this.slots[at] === undefined) this.size++;
    this.slots[at] = value ?? null;
  }

  /** Adds a value. `shape` is its own with the new key. */
  add(shape: Shape, value: Value): void {
    this.shape = shape;
    this.slots.push(value ?? null);
    this.size++;
  }

  delete(key: string): void {
    if (this.get(key) === undefined) return;
    this.slots[this.shape.positionOf(key)] = undefined;
    this.size--;
  }

  /** A map of the same type and keys, with each value passed through `change`. */
  map(change: (value: Value) => Value): Dict {
    spend(this.slots.length - this.size);
    const slots = this.slots.map((value) => (value === undefined ? value : change(value)));
    const copy = new Dict(this.shape.copy(), slots, this.type, this.nil);
    copy.size = this.size;
    return copy;
  }

  private inOrder<T>(items: readonly T[]): T[] {
    const { sorted, isShared } = this.shape;
    if (!isShared) spend(sorted.length);
    const result: T[] = [];
    for (let at = 0; at < sorted.length; at++) {
      if (this.slots[sorted[at]!] !== undefined) result.push(items[sorted[at]!]!);
    }
    return result;
  }
}

export const nilMap = (type?: string): Dict => new Dict(Shape.EMPTY, [], type, true);
