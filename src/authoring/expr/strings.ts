import { apply, nodeOf } from './expr.js';
import { encodeToken } from './token-text.js';
import type { AbsentIn, Expr, Input, Ref, Sensitive, TextFrom, ValueOf } from './types.js';

type Text = Input<string | Sensitive | undefined>;
type Scalar = string | number | boolean;

/** Joins text, numbers and booleans: text`${namespace}-${port}`. It is absent if a part is. */
export function text<const Parts extends readonly Input<Scalar | Sensitive | undefined>[]>(
  strings: TemplateStringsArray,
  ...parts: Parts
): Expr<NoInfer<TextFrom<Parts[number]>>> {
  const pieces = strings.flatMap((piece, at) => (at < parts.length ? [piece, parts[at]] : [piece]));
  return apply('text', ...pieces.filter((piece) => piece !== ''));
}

export function lower<T extends Text>(value: T): Expr<NoInfer<TextFrom<T>>> {
  return apply('lower', value);
}

export function upper<T extends Text>(value: T): Expr<NoInfer<TextFrom<T>>> {
  return apply('upper', value);
}

/** Replaces every occurrence of the plain text `search`. */
export function replace<T extends Text>(value: T, search: string, replacement: string): Expr<NoInfer<TextFrom<T>>> {
  return apply('replace', value, search, replacement);
}

export function join<const List extends Input<readonly Scalar[] | undefined>>(
  list: List,
  separator: string,
): Expr<NoInfer<string | AbsentIn<List>>> {
  return apply('join', list, separator);
}

export function split<T extends Input<string | undefined>>(
  value: T,
  separator: string,
): Expr<NoInfer<readonly string[] | AbsentIn<T>>> {
  return apply('split', value, separator);
}

export function base64<T extends Text>(value: T): Expr<NoInfer<TextFrom<T>>> {
  return apply('base64', value);
}

type SecretsIn<T> = T extends Sensitive
  ? T
  : T extends readonly (infer Item)[]
    ? SecretsIn<Item>
    : T extends object
      ? SecretsIn<T[keyof T]>
      : never;

/** JSON text, for a field such as an IAM policy. Keys are sorted. */
export function toJson<const T>(value: T): Expr<NoInfer<TextFrom<Ref<SecretsIn<ValueOf<T>>>> | AbsentIn<T>>> {
  return apply('toJson', value);
}

/**
 * A plain value that carries `value` through a library that wants one, such as cdk8s-plus. The library may copy it
 * or join it with other text, but cannot compute with it or branch on it.
 */
export function token(value: Ref<number | undefined>): number;
export function token(value: Ref<string | Sensitive | undefined>): string;
export function token(value: Ref<unknown>): string | number {
  return encodeToken(nodeOf(value), 'text');
}
