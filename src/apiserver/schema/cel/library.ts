/** Functions by their signature in cel-js's notation. `sets.contains` is spelled `sets_contains`. */
export type CelLibrary = Readonly<Record<string, (...args: never[]) => unknown>>;

/** Thrown for what Kubernetes can evaluate and Airframe cannot. */
export class Unsupported extends Error {}

/** The result of a parser, or the error that a rule ends with. */
export function parsed<T>(value: T | undefined, text: string, what: string): T {
  if (value === undefined) throw new Error(`${JSON.stringify(text)} is not ${what}`);
  return value;
}
