import { BoundedCache } from '../../core/bounded-cache.js';
import { compareStrings } from './bytes.js';

/** A map with more keys gets a shape of its own, as each shared shape copies the keys of the one before. */
const MOST_SHARED_KEYS = 40;
/** After so many shapes have been derived, all are forgotten, so that ever new keys cannot fill the memory. */
const MOST_DERIVED = 2000;

/**
 * The keys of a `Dict`, in the order of their arrival. Maps that were built the same way share one, so making a map
 * fills only a list of values, its keys are sorted once, and a read finds its key where it found it last time.
 */
export class Shape {
  private static readonly literals = new BoundedCache<Shape>(500);
  private static parents: Shape[] = [];
  static readonly EMPTY = new Shape([], true);

  private readonly positions = new Map<string, number>();
  private derived: Map<string, Shape> | undefined = undefined;
  private order: readonly number[] | undefined = undefined;

  private constructor(
    readonly keys: string[],
    /** A shared shape never changes. */
    readonly isShared: boolean,
  ) {
    keys.forEach((key, at) => this.positions.set(key, at));
  }

  /** The shared shape of these keys, which all differ. */
  static of(keys: string[]): Shape {
    if (keys.length === 0) return Shape.EMPTY;
    const id = JSON.stringify(keys);
    return Shape.literals.get(id) ?? Shape.literals.keep(id, new Shape(keys, true));
  }

  /** The positions of the keys, in Go's order of strings. */
  get sorted(): readonly number[] {
    const { keys } = this;
    return (this.order ??= keys.map((_, at) => at).sort((left, right) => compareStrings(keys[left]!, keys[right]!)));
  }

  /** -1 if it lacks the key. */
  positionOf(key: string): number {
    return this.positions.get(key) ?? -1;
  }

  /** The shape with one more key. */
  with(key: string): Shape {
    if (!this.isShared) {
      this.positions.set(key, this.keys.push(key) - 1);
      this.order = undefined;
      return this;
    }
    return this.derived?.get(key) ?? this.derive(key);
  }

  /** A shape for another map with the same keys. */
  copy(): Shape {
    return this.isShared ? this : new Shape([...this.keys], false);
  }

  private derive(key: string): Shape {
    const shape = new Shape([...this.keys, key], this.keys.length < MOST_SHARED_KEYS);
    if (!shape.isShared) return shape;
    if (Shape.parents.push(this) > MOST_DERIVED) {
      for (const parent of Shape.parents) parent.derived = undefined;
      Shape.parents = [this];
    }
    (this.derived ??= new Map()).set(key, shape);
    return shape;
  }
}
