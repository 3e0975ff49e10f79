import { formatPath, type Json } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';

export type Verdict = 'breaking' | 'undecided' | 'safe';

/** Stands in a path for every item of a list, or every value of a map. */
export const EACH = 0;
export type SchemaPath = readonly (string | typeof EACH)[];

/** One way in which two contracts differ. */
export interface Difference {
  readonly code: string;
  readonly verdict: Verdict;
  readonly message: string;
  readonly path?: SchemaPath;
  readonly from?: Json;
  readonly to?: Json;
  readonly probe?: Probe;
}

/** Where to look for a value that shows one difference, and no other. */
export interface Probe {
  readonly path: SchemaPath;
  readonly before: OpenApiSchema;
  /** `before` with only this difference made; absent where any value shows it. */
  readonly after?: OpenApiSchema;
}

/** One node of a schema, on both sides. */
export interface NodePair {
  readonly path: SchemaPath;
  readonly base: OpenApiSchema;
  readonly head: OpenApiSchema;
}

/** A difference in some keywords of one node. The first keyword gives `from` and `to`. */
export function keywordChange(
  { path, base, head }: NodePair,
  keywords: readonly [keyof OpenApiSchema, ...(keyof OpenApiSchema)[]],
  code: string,
  verdict: Verdict,
  message: string,
): Difference {
  const after = Object.fromEntries(
    Object.entries({ ...base, ...Object.fromEntries(keywords.map((keyword) => [keyword, head[keyword]])) }).filter(
      ([, value]: [string, unknown]) => value !== undefined,
    ),
  );
  const [from, to] = [base[keywords[0]] as Json | undefined, head[keywords[0]] as Json | undefined];
  return { code, verdict, message, path, from, to, probe: { path, before: base, after } };
}

/** `spec.rules[*].port`. */
export function formatSchemaPath(path: SchemaPath): string {
  // Within a quoted key a bracket is text, so quoted keys are matched first and kept.
  return formatPath(path).replace(/"(?:[^"\\]|\\.)*"|\[0\]/g, (match) => (match === '[0]' ? '[*]' : match));
}

export function quote(value: unknown): string {
  return value === undefined ? 'none' : JSON.stringify(value);
}

/** `5 was added`, `5 was removed` or `changed from 5 to 6`. */
export function howChanged(from: unknown, to: unknown): string {
  if (from === undefined) return `${quote(to)} was added`;
  return to === undefined ? `${quote(from)} was removed` : `changed from ${quote(from)} to ${quote(to)}`;
}
