// Seven of eight documents that a template prints are those of an earlier reconcile. Recognising one by its values is
// much quicker than writing it again, and gives the very same string, which its reader then need not look into either.
import { run, spend } from '../run.js';
import { Dict } from '../values/dict.js';
import { ordered } from '../values/maps.js';
import { Boxed, Int, WholeFloat, type List, type Value } from '../values/value.js';

interface Written {
  readonly contents: readonly unknown[];
  readonly text: string;
  /** What writing it cost the run. */
  readonly steps: number;
  /** Another with the same hash. */
  readonly other: Written | undefined;
}

const MOST_TEXTS = 400;
const MOST_CONTENTS = 1000;
const LONGEST_TEXT = 50_000;
const MOST_WITH_ONE_HASH = 8;
const LIST = Symbol('list');

/** All that a value holds, in the order of a walk. Two values with the same contents are written alike. */
class Contents {
  readonly items: unknown[] = [];
  size = 0;
  /** Of the lengths and two characters of each text. Reading all of them would cost more than a false match. */
  hash = 0;

  /** False if the value is too large, or holds something rare. */
  read(value: Value): boolean {
    this.size = this.hash = 0;
    return this.add(value);
  }

  equal(other: readonly unknown[]): boolean {
    const { items, size } = this;
    if (other.length !== size) return false;
    for (let at = 0; at < size; at++) if (other[at] !== items[at]) return false;
    return true;
  }

  private add(value: Value): boolean {
    if (value instanceof Dict) {
      const { shape, slots, nil } = value;
      this.items[this.size++] = shape;
      return shape.isShared && !nil && this.addAll(slots);
    }
    if (Array.isArray(value)) {
      const { length, type, nil }: List = value;
      this.items[this.size++] = LIST;
      this.items[this.size++] = length;
      return type === undefined && !nil && this.addAll(value);
    }
    if (value instanceof Int || value instanceof WholeFloat)
      return typeof value.value === 'number' && !Object.is(value.value, -0) && this.add(value.value);
    if (typeof value === 'object' && value !== null) return !(value instanceof Boxed) && this.add(ordered(value));
    return this.addAll([value]);
  }

  private addAll(values: readonly Value[]): boolean {
    if (this.size + values.length > MOST_CONTENTS) return false;
    for (let at = 0; at < values.length; at++) {
      const value = values[at];
      let mark: number;
      if (typeof value === 'string') {
        const { length } = value;
        mark = length && length + (value.charCodeAt(length - 1) << 7) + (value.charCodeAt(length >> 1) << 14);
      } else if (typeof value === 'object' && value !== null) {
        if (this.add(value)) continue;
        return false;
      } else mark = typeof value === 'number' ? value | 0 : value ? 1 : 2;
      this.hash = (Math.imul(this.hash, 31) + mark) & 0x3fff_ffff;
      this.items[this.size++] = value;
    }
    return true;
  }
}

/** `write`, which gives its earlier text for a map with the same contents. */
export function withRecentTexts(write: (value: Value) => string): (value: Value) => string {
  const contents = new Contents();
  let recent = new Map<number, Written>();
  let earlier = recent;
  let count = 0;

  function among(texts: ReadonlyMap<number, Written>): Written | undefined {
    let written = texts.get(contents.hash);
    for (let tried = 1; written && !contents.equal(written.contents); tried++)
      written = tried < MOST_WITH_ONE_HASH ? written.other : undefined;
    return written;
  }

  function keep(text: string, steps: number): string {
    if (++count > MOST_TEXTS) [earlier, recent, count] = [recent, new Map(), 1];
    const { items, size, hash } = contents;
    recent.set(hash, { contents: items.slice(0, size), text, steps, other: recent.get(hash) });
    return text;
  }

  return (value) => {
    if (!(value instanceof Dict) || !contents.read(value)) return write(value);
    const fresh = among(recent);
    const known = fresh ?? among(earlier);
    if (known) {
      spend(known.steps);
      return fresh ? known.text : keep(known.text, known.steps);
    }
    const before = run.steps;
    const text = write(value);
    return text.length > LONGEST_TEXT ? text : keep(text, run.steps - before);
  };
}
