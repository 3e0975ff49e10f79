import { listOf, mapOf, valueAt, type FieldPath, type Json } from '../../../core/model/json.js';
import { InvalidInput, type Dialect } from './model.js';

/** A part of the input whose types are checked, and its place. Its methods throw an `InvalidInput`. */
export class Part {
  constructor(
    readonly value: Json | undefined,
    readonly at: FieldPath,
    readonly dialect: Dialect,
  ) {}

  get exists(): boolean {
    return this.value !== undefined;
  }

  /** A field that is null is absent. */
  get(key: string | number): Part {
    return new Part(valueAt(this.value, [key]) ?? undefined, [...this.at, key], this.dialect);
  }

  get items(): Part[] {
    return listOf(this.value).map((_, index) => this.get(index));
  }

  get text(): string {
    return typeof this.value === 'string' ? this.value : '';
  }

  /** Refuses an absent value. */
  get required(): this {
    return this.exists ? this : this.refuse('is required');
  }

  /** Refuses an absent value, and an empty text, list or map. */
  get filled(): this {
    const { value } = this.required;
    const size = typeof value === 'string' || Array.isArray(value) ? value.length : Object.keys(mapOf(value)).length;
    return size > 0 ? this : this.refuse('must not be empty');
  }

  /** One of `choices`, or `fallback` if it is absent or empty. */
  oneOf<const T extends string>(choices: readonly T[], fallback?: T): T {
    const chosen = choices.find((choice) => choice === (this.text || fallback));
    const found = this.text === '' ? 'is required' : `is ${JSON.stringify(this.text)}`;
    return chosen ?? this.refuse(`${found}, and must be one of ${choices.join(', ')}`);
  }

  /** A default that the API server fills in for mode Resources. Nothing does that for the input of a function. */
  serverDefault<const T>(value: T): T | undefined {
    return this.dialect === 'resources-mode' ? value : undefined;
  }

  refuse(problem: string): never {
    throw new InvalidInput(this.at, problem);
  }
}
