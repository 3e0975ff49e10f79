import { compareStrings } from './bytes.js';
import { Shape, type Change } from './shape.js';
import type { Value } from './value.js';

export const ANY_MAP = 'map[string]interface {}';

/** A map that a template made: a shape, and a value for each of its keys. */
export class Dict {
  constructor(
    public shape: Shape = new Shape([]),
    public values: Value[] = [],
    readonly type: string = ANY_MAP,
    /** Go's nil map: it reads as empty, prints as null and cannot be written to. */
    readonly nil: boolean = false,
  ) {}

  static of(entries: Iterable<readonly [string, Value]>, type?: string): Dict {
    const map = new Map(entries);
    const keys = [...map.keys()].sort(compareStrings);
    const values = keys.map((key) => map.get(key) ?? null);
    return new Dict(new Shape(keys), values, type);
  }

  get keys(): readonly string[] {
    return this.shape.keys;
  }

  get(key: string): Value {
    const at = this.shape.find(key);
    return at === -1 ? undefined : this.values[at];
  }

  set(key: string, value: Value): void {
    const found = this.shape.find(key);
    if (found !== -1) this.values[found] = value ?? null;
    else {
      const { shape, at } = this.shape.toggle(key);
      this.insert(shape, at, value);
    }
  }

  /** Takes on a shape that has one more key, at `at`. */
  insert(shape: Shape, at: number, value: Value): void {
    const { values } = this;
    this.shape = shape;
    // Quicker than `splice`, which allocates its result.
    for (let from = values.push(null) - 1; from > at; from--) values[from] = values[from - 1];
    values[at] = value ?? null;
  }

  delete(key: string): void {
    if (this.shape.find(key) === -1) return;
    const { shape, at } = this.shape.toggle(key);
    this.shape = shape;
    this.values.splice(at, 1);
  }
}

export const nilMap = (type?: string): Dict => new Dict(undefined, [], type, true);

/** A key that stands in the template's text. It remembers where it was in the last shape that it met. */
export class LiteralKey {
  private shape: Shape | undefined = undefined;
  private at = -1;
  private grown: Change | undefined = undefined;

  constructor(readonly name: string) {}

  private meet(shape: Shape): void {
    this.shape = shape.isLasting ? shape : undefined;
    this.at = shape.find(this.name);
    this.grown = undefined;
  }

  get(map: Dict): Value {
    if (map.shape !== this.shape) this.meet(map.shape);
    return this.at === -1 ? undefined : map.values[this.at];
  }

  set(map: Dict, value: Value): void {
    if (map.shape !== this.shape) this.meet(map.shape);
    if (this.at !== -1) map.values[this.at] = value ?? null;
    else {
      const change = this.grown ?? map.shape.toggle(this.name);
      if (change.shape.isLasting) this.grown = change;
      map.insert(change.shape, change.at, value);
    }
  }
}
