import { jsonEqual, type Json } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { checkValue } from '../schema/index.js';
import type { Hints } from './hints.js';
import { around, candidateTexts, matching, stretched, similarTexts } from './texts.js';

const LONGEST_TEXT = 10_000;

/** The valid values of a field that has no fields of its own. */
export class Leaf {
  private readonly found: Json[] = [];
  private readonly pending: Iterator<Json>;

  constructor(
    private readonly schema: OpenApiSchema,
    private readonly hints: Hints,
  ) {
    this.pending = this.candidates();
  }

  /** Distinct values, the plainest first. */
  nth(index: number): Json | undefined {
    while (this.found.length <= index) {
      const next = this.pending.next();
      if (next.done === true) return undefined;
      if (!this.found.some((value) => jsonEqual(value, next.value)) && this.accepts(next.value)) {
        this.found.push(next.value);
      }
    }
    return this.found[index];
  }

  accepts(value: Json): boolean {
    return checkValue(this.schema, value).length === 0;
  }

  /** The value at a bound that the schema or the field's own rules state. */
  bound(side: 'low' | 'high'): Json | undefined {
    const { minimum, maximum, minLength, maxLength, pattern } = this.schema;
    const stated = this.isNumber() ? [minimum, maximum] : [minLength, maxLength];
    const limit = stated[side === 'low' ? 0 : 1];
    const ruled = this.schema['x-kubernetes-validations'] ? this.hints.numbers : [];
    const limits = [...(limit === undefined ? [] : [limit]), ...ruled];
    limits.sort((left, right) => (side === 'low' ? left - right : right - left));
    if (this.isNumber()) return this.first(limits.flatMap((at) => this.near(at, side === 'low' ? 1 : -1)));
    const text = this.first(limits.map((length) => this.ofLength(length)));
    if (text !== undefined || side === 'low' || pattern === undefined || !/\d\}/.test(pattern)) return text;
    const [longest] = matching(pattern, true);
    return this.first([longest]);
  }

  /** Values that a rule further up may need. */
  spares(): Json[] {
    const { texts, numbers } = this.hints;
    const values = this.isNumber()
      ? numbers.flatMap((number) => this.near(number, 1))
      : [...around(texts), ...numbers.map((length) => this.ofLength(length))];
    return values.filter((value): value is number | string => value !== undefined && this.accepts(value));
  }

  private ofLength(length: number): string | undefined {
    if (length < 0 || length > LONGEST_TEXT || !Number.isInteger(length)) return undefined;
    for (const sample of [0, 1, 2].map((index) => this.nth(index))) {
      for (const text of typeof sample === 'string' ? stretched(sample, length) : []) {
        if (this.accepts(text)) return text;
      }
    }
    return undefined;
  }

  private first(values: readonly (Json | undefined)[]): Json | undefined {
    return values.find((value) => value !== undefined && this.accepts(value));
  }

  private isNumber(): boolean {
    return this.schema.type === 'integer' || this.schema.type === 'number';
  }

  /** A limit, and the nearest values inside it, for one that is exclusive or no multiple. */
  private near(limit: number, direction: number): number[] {
    const step = this.schema.multipleOf ?? 1;
    const aligned = (direction > 0 ? Math.ceil : Math.floor)(limit / step) * step + 0;
    return [limit, aligned, aligned + direction * step, limit + direction / 100].filter(
      (number) => Math.abs(number) < Number.MAX_SAFE_INTEGER,
    );
  }

  private *candidates(): Generator<Json> {
    const { type, example, minimum, maximum, multipleOf = 1 } = this.schema;
    if (this.schema.enum) return yield* this.schema.enum.filter((value) => value !== null);
    if (type === 'boolean') return yield* [false, true];
    if (example !== undefined && example !== null) yield example;
    if (type === 'object') return yield this.schema['x-kubernetes-embedded-resource'] === true ? EMBEDDED : {};
    if (type === 'array') return yield [];
    if (this.isNumber() || this.schema['x-kubernetes-int-or-string'] === true) {
      const start = typeof this.schema.default === 'number' ? this.schema.default : Math.max(1, minimum ?? 1);
      for (let step = 0; step < 128; step++) yield (Math.ceil(start / multipleOf) + step) * multipleOf;
      if (maximum !== undefined) yield* [...this.near(maximum, -1), ((minimum ?? 0) + maximum) / 2];
      yield* [0, ...this.hints.numbers];
    }
    if (this.isNumber()) return;
    for (const text of candidateTexts(this.schema, this.hints.texts)) {
      yield text;
      // Two plain words read better than a word and its variation.
      if (this.found.length === (this.found[0] === 'example' ? 2 : 1) && this.found.at(-1) === text) {
        yield* similarTexts(text);
      }
    }
  }
}

const EMBEDDED: Json = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'example' } };
