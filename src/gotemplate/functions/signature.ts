import { Memo } from '../../core/memo.js';
import type { GoMap, Struct, Value } from '../values/value.js';

interface Parameters {
  any: Value;
  string: string;
  bool: boolean;
  int: number;
  float64: number;
  map: GoMap;
  'time.Time': Struct;
}

/** The Go type of a parameter. Go converts nothing: an int64 from the request is no `int`. */
export type Parameter = keyof Parameters;

export interface GoFunction {
  readonly parameters: readonly Parameter[];
  /** The type of any further arguments. */
  readonly rest?: Parameter;
  readonly call: (...args: unknown[]) => Value;
  /** Its work does not grow with the size of its arguments, so the run is not charged for them. */
  readonly cheap?: boolean;
}

export type Library = Readonly<Record<string, GoFunction>>;

type Arguments<P extends readonly Parameter[]> = { -readonly [At in keyof P]: Parameters[P[At]] };

export function fixed<const P extends readonly Parameter[]>(
  parameters: P,
  call: (...args: Arguments<P>) => Value,
): GoFunction {
  return { parameters, call: call as unknown as GoFunction['call'] };
}

export function variadic<const P extends readonly Parameter[], R extends Parameter>(
  parameters: P,
  rest: R,
  call: (...args: [...Arguments<P>, ...Parameters[R][]]) => Value,
): GoFunction {
  return { parameters, rest, call: call as unknown as GoFunction['call'] };
}

export const cheap = (definition: GoFunction): GoFunction => ({ ...definition, cheap: true });

const KEYS_PER_FUNCTION = 2000;
const LONGEST_REMEMBERED = 500;

/**
 * For a pure function that gives a text or a truth value. Each reconcile of a request builds, hashes and matches the
 * same names again. A remembered text is also the same string, which the next lookup need not read.
 */
export function remembered(definition: GoFunction): GoFunction {
  const results = new Memo<Value>(KEYS_PER_FUNCTION);
  const call: GoFunction['call'] = (...args) => {
    let entry = results.start();
    for (let at = 0; at < args.length; at++) {
      const arg = args[at];
      if (typeof arg === 'string' ? arg.length > LONGEST_REMEMBERED : typeof arg !== 'number' || Object.is(arg, -0))
        return definition.call(...args);
      entry = entry.next(arg);
    }
    if (entry.result !== undefined) return entry.result;
    const value = definition.call(...args);
    if (typeof value !== 'string' || value.length <= LONGEST_REMEMBERED) entry.result = value;
    return value;
  };
  return { ...definition, call };
}

/** Adds `mustFirst` beside `first`. The two differ in Go only in how the error travels. */
export function withMust(library: Library): Library {
  const twins = Object.entries(library).map(([name, definition]): [string, GoFunction] => [
    `must${name.charAt(0).toUpperCase()}${name.slice(1)}`,
    definition,
  ]);
  return { ...library, ...Object.fromEntries(twins) };
}
