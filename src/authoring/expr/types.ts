declare const VALUE: unique symbol;
declare const SENSITIVE: unique symbol;

/** An expression without its fields. Use it as the type of a function's parameter. */
export interface Ref<out T> {
  readonly [VALUE]: T;
  /** This exists only in the type. It makes `if (expr)` a type error: use `when(expr, …)` or `new When(…)`. */
  then(useWhenInsteadOfIf: (value: unknown) => void): never;
}

/** Stands for a value that is known only in the cluster. Its properties are the value's fields. */
export type Expr<T> = Ref<T> & Fields<NonNullable<T>, Extract<T, undefined>>;

type Fields<T, Absent> = [T] extends [readonly unknown[] | Sensitive]
  ? unknown
  : [T] extends [object]
    ? { readonly [K in keyof T]-?: Expr<NullAsAbsent<T[K]> | Absent> }
    : unknown;

type NullAsAbsent<T> = T extends null ? undefined : T;

/** Text from connection details or a generated password. It can be used only in a Secret. */
export interface Sensitive {
  readonly [SENSITIVE]: 'A secret value can only go into a Secret or setConnection.';
}

/** A `T` in which any part may be an expression. */
export type Input<T> = unknown extends T ? unknown : Ref<ReadOnly<T>> | WrittenOut<T>;

/** `T` with read-only lists, which is what functions give. The types of a zod schema have mutable ones. */
type ReadOnly<T> = T extends readonly (infer Item)[]
  ? readonly ReadOnly<Item>[]
  : T extends Sensitive
    ? T
    : T extends object
      ? { readonly [K in keyof T]: ReadOnly<T[K]> }
      : T;

type WrittenOut<T> = T extends Sensitive
  ? never
  : T extends readonly (infer Item)[]
    ? readonly Input<Item | undefined>[]
    : T extends object
      ? { readonly [K in keyof T]: Input<string extends K ? T[K] | undefined : T[K]> }
      : T;

/** The value that an input stands for. Absent items leave a list. */
export type ValueOf<I> =
  I extends Ref<infer T>
    ? T
    : I extends readonly (infer Item)[]
      ? readonly NonNullable<ValueOf<Item>>[]
      : I extends object
        ? { readonly [K in keyof I]: ValueOf<I[K]> }
        : I;

/** `undefined` if one of the inputs can be absent: absence spreads through functions. */
export type AbsentIn<I> = Extract<ValueOf<I>, undefined>;

/** Text made from the inputs: secret if one of them is. */
export type TextFrom<I> = ([Extract<ValueOf<I>, Sensitive>] extends [never] ? string : Sensitive) | AbsentIn<I>;

/** `T` with every field there, as status is: what is missing is waited for. */
export type Present<T> = unknown extends T
  ? unknown
  : T extends readonly (infer Item)[]
    ? readonly Present<Item>[]
    : T extends object
      ? { readonly [K in keyof T]-?: Present<NonNullable<T[K]>> }
      : T;
