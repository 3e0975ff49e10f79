import { compilePattern, patternError } from '../../apiserver/schema/pattern.js';
import { apply, exprOf, nodeOf } from './expr.js';
import { orOtherwise } from './logic.js';
import { misuse } from './nodes.js';
import { encodeToken } from './token-text.js';
import type { AbsentIn, Expr, Input, Ref, Sensitive, TextFrom, ValueOf } from './types.js';

type Text = Input<string | Sensitive | undefined>;
type PlainText = Input<string | undefined>;
type Scalar = string | number | boolean;

/**
 * Builds text from strings, numbers and booleans. The result is absent if any part is.
 * @example text`${spec.name}-${spec.replicas}`;
 */
export function text<const Parts extends readonly Input<Scalar | Sensitive | undefined>[]>(
  strings: TemplateStringsArray,
  ...parts: Parts
): Expr<NoInfer<TextFrom<Parts[number]>>> {
  const pieces: unknown[] = [];
  for (const [at, piece] of strings.entries()) pieces.push(piece, at < parts.length ? parts[at] : '');
  return apply('text', ...pieces.filter((piece) => piece !== ''));
}

/**
 * Formats values with the verbs of Go's `fmt.Sprintf`. The result is absent if any value is.
 * @example format('%s-%03d', spec.name, spec.replicas);
 */
export function format<const Values extends readonly unknown[]>(
  pattern: string,
  ...values: Values
): Expr<NoInfer<TextFrom<Values[number]>>> {
  return apply('format', pattern, ...values);
}

/**
 * Converts text to lower case.
 * @example lower(spec.name);
 */
export function lower<T extends Text>(value: T): Expr<NoInfer<TextFrom<T>>> {
  return apply('lower', value);
}

/**
 * Converts text to upper case.
 * @example upper(spec.name);
 */
export function upper<T extends Text>(value: T): Expr<NoInfer<TextFrom<T>>> {
  return apply('upper', value);
}

/**
 * Replaces every occurrence of the plain text `search`.
 * @example replace(spec.name, '-', '_');
 */
export function replace<T extends Text, S extends Text = string, R extends Text = string>(
  value: T,
  search: S,
  replacement: R,
): Expr<NoInfer<TextFrom<T | S | R>>> {
  return apply('replace', value, search, replacement);
}

/**
 * Removes white space from both ends of a text.
 * @example trim(spec.name);
 */
export function trim<T extends Text>(value: T): Expr<NoInfer<TextFrom<T>>> {
  return apply('trim', value);
}

/**
 * Removes `prefix` from the start of a text, if it is there.
 * @example trimPrefix(spec.name, 'https://');
 */
export function trimPrefix<T extends Text, P extends PlainText>(value: T, prefix: P): Expr<NoInfer<TextFrom<T | P>>> {
  return apply('trimPrefix', value, prefix);
}

/**
 * Removes `suffix` from the end of a text, if it is there.
 * @example trimSuffix(spec.name, '.');
 */
export function trimSuffix<T extends Text, S extends PlainText>(value: T, suffix: S): Expr<NoInfer<TextFrom<T | S>>> {
  return apply('trimSuffix', value, suffix);
}

/**
 * Cuts a text after `length` characters.
 * @example truncate(spec.name, 20);
 */
export function truncate<T extends Text>(value: T, length: Input<number>): Expr<NoInfer<TextFrom<T>>> {
  return apply('truncate', value, length);
}

type Test<Operands> = Expr<NoInfer<boolean | AbsentIn<Operands>>>;

/**
 * Tells whether a text starts with `prefix`.
 * @example startsWith(spec.name, 'test-');
 */
export function startsWith<T extends PlainText, P extends PlainText>(value: T, prefix: P): Test<T | P> {
  return apply('startsWith', value, prefix);
}

/**
 * Tells whether a text ends with `suffix`.
 * @example endsWith(spec.name, '.fifo');
 */
export function endsWith<T extends PlainText, S extends PlainText>(value: T, suffix: S): Test<T | S> {
  return apply('endsWith', value, suffix);
}

/**
 * Tells whether a text contains the plain text `part`.
 * @example contains(spec.name, '/');
 */
export function contains<T extends PlainText, P extends PlainText>(value: T, part: P): Test<T | P> {
  return apply('contains', value, part);
}

/**
 * Tells whether a regular expression, in Go's syntax, matches some part of a text.
 * @example matches(spec.name, '^(dev|test)-');
 */
export function matches<T extends PlainText>(value: T, pattern: string): Test<T> {
  return apply('matches', value, checkedPattern(pattern, 0));
}

/**
 * Gives the first match of a regular expression in Go's syntax, or one of its groups. Without a match it gives
 * `otherwise`, or without that makes the template fail.
 * @example extract(server.status.atProvider.arn, '^arn:aws:rds:[^:]*:([0-9]+):', 1);
 */
export function extract<T extends Text, Otherwise extends Text = never>(
  value: T,
  pattern: string,
  group = 0,
  ...otherwise: [] | [Otherwise]
): Expr<NoInfer<TextFrom<T | Otherwise>>> {
  const args = [value, checkedPattern(pattern, group), group];
  if (otherwise.length === 0) return apply('extract', ...args);
  const [isMatch, part] = [apply('matches', value, pattern), apply('extract', ...args, true)];
  return exprOf(orOtherwise(nodeOf(value), nodeOf(isMatch), nodeOf(part), otherwise[0]));
}

function checkedPattern(pattern: string, group: number): string {
  const error = patternError(pattern);
  if (error !== undefined) {
    throw misuse(
      `${JSON.stringify(pattern)} is no regular expression in Go's syntax: ${error}.`,
      'Correct the pattern.',
    );
  }
  const groups = compilePattern(pattern).groupCount();
  if (Number.isInteger(group) && group >= 0 && group <= groups) return pattern;
  throw misuse(`${JSON.stringify(pattern)} has no group ${group}.`, `Pass a number from 0 to ${groups}.`);
}

/**
 * Gives the SHA-256 hash of a text, as 64 hexadecimal digits. The hash of a secret is a secret.
 * @example truncate(sha256(toJson(spec.labels)), 8);
 */
export function sha256<T extends Text>(value: T): Expr<NoInfer<TextFrom<T>>> {
  return apply('sha256', value);
}

/**
 * Joins the items of a list into one text.
 * @example join(spec.zones, ',');
 */
export function join<const List extends Input<readonly Scalar[] | undefined>>(
  list: List,
  separator: Input<string>,
): Expr<NoInfer<string | AbsentIn<List>>> {
  return apply('join', list, separator);
}

/**
 * Splits text into a list at each `separator`.
 * @example split(spec.name, '-');
 */
export function split<T extends Input<string | undefined>>(
  value: T,
  separator: Input<string>,
): Expr<NoInfer<readonly string[] | AbsentIn<T>>> {
  return apply('split', value, separator);
}

/**
 * Encodes text in base64.
 * @example base64(spec.name);
 */
export function base64<T extends Text>(value: T): Expr<NoInfer<TextFrom<T>>> {
  return apply('base64', value);
}

export type SecretsIn<T> = T extends Sensitive
  ? T
  : T extends readonly (infer Item)[]
    ? SecretsIn<Item>
    : T extends object
      ? SecretsIn<T[keyof T]>
      : never;

/**
 * Writes a value as JSON text with sorted keys, for a field such as an IAM policy.
 * @example toJson({ Effect: 'Allow', Resource: server.status.atProvider.arn });
 */
export function toJson<const T>(value: T): Expr<NoInfer<TextFrom<Ref<SecretsIn<ValueOf<T>>>> | AbsentIn<T>>> {
  return apply('toJson', value);
}

/**
 * Wraps an expression in a plain string or number, for a library such as cdk8s-plus. The library may copy it or join it
 * with other text, but cannot compute with it or branch on it.
 * @example const replicas: number = token(spec.replicas);
 */
export function token(value: Ref<number | undefined>): number;
export function token(value: Ref<string | Sensitive | undefined>): string;
export function token(value: Ref<unknown>): string | number {
  return encodeToken(nodeOf(value), 'text');
}
