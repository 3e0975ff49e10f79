// A function that is built with the Go SDK refuses an input with an unknown field, or a value of the wrong type.
import { isJsonObject, type FieldPath, type Json } from '../../core/model/json.js';

export type Fields =
  'text' | 'a whole number' | 'a boolean' | 'any' | readonly [Fields] | { readonly [key: string]: Fields };

export interface UnknownField {
  readonly at: FieldPath;
  /** The fields that its parent may have. */
  readonly known: readonly string[];
}

/** An input that the function refuses, or a Composition that Crossplane v1 refuses. */
export class InvalidInput {
  constructor(
    readonly at: FieldPath,
    /** Worded to follow the field's path: `is required`. */
    readonly problem: string,
  ) {}
}

/** Lists the fields that an input should not have. Throws an `InvalidInput` for a value of the wrong type. */
export function unknownFieldsIn(input: Json, root: Fields): UnknownField[] {
  const unknown: UnknownField[] = [];
  const visit = (value: Json, fields: Fields, at: FieldPath): void => {
    if (value === null || fields === 'any') return;
    const expected = typeof fields === 'string' ? fields : Array.isArray(fields) ? 'a list' : 'a map';
    if (describe(value) !== expected) throw new InvalidInput(at, `must be ${expected}, but is ${describe(value)}`);
    if (Array.isArray(value)) value.forEach((item, index) => visit(item, (fields as [Fields])[0], [...at, index]));
    if (!isJsonObject(value)) return;
    const known = fields as Readonly<Record<string, Fields>>;
    for (const [key, child] of Object.entries(value)) {
      const below = Object.hasOwn(known, key) ? known[key] : known['*'];
      if (below) visit(child, below, [...at, key]);
      else unknown.push({ at: [...at, key], known: Object.keys(known) });
    }
  };
  visit(input, root, []);
  return unknown;
}

function describe(value: Json): string {
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a map';
  if (typeof value === 'number') return Number.isInteger(value) ? 'a whole number' : 'a fraction';
  return typeof value === 'string' ? 'text' : 'a boolean';
}
