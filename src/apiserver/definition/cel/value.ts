import { typeName, type CelType } from './types.js';

/** What is known of a part of a rule before it runs. */
export interface Estimate {
  readonly type: CelType;
  /** The most that evaluating it can cost. */
  readonly cost: number;
  /** The most bytes or entries that it can have; Infinity when nothing bounds it. */
  readonly size: number;
  /** The steps from a variable to this value, by which the API server looks its size up in the schema. */
  readonly path?: readonly string[];
  /** The most bytes in a key and in a value, for a list or map that the rule itself builds. */
  readonly entry?: { readonly key: number; readonly value: number };
  /** The value, when it is written in the rule. */
  readonly literal?: unknown;
  /** What `dyn()` was called on. */
  readonly disguised?: Estimate;
}

/** Why the API server would not compile a rule. */
export class CelError extends Error {
  /** False if one of `types` is dynamic or an empty literal: the server infers more about those than Airframe does. */
  readonly isCertain: boolean;

  constructor(message: string, ...types: CelType[]) {
    super(message);
    this.isCertain = !types.some((type) => /nothing|dyn/.test(typeName(type)));
  }
}

const SCALARS = new Set(['bool', 'int', 'uint', 'double', 'duration', 'timestamp']);

export function sizeOfType(type: CelType): number {
  const [inner] = type.name === 'optional' ? (type.of ?? []) : [];
  return inner ? sizeOfType(inner) : SCALARS.has(type.name) ? 1 : Infinity;
}

/** The largest size of the value at `path`. As on the API server, the first step always stands for `self`. */
export function sizeAtPath(self: CelType, path: readonly string[] = []): number | undefined {
  if (path.length === 0) return undefined;
  let type: CelType | undefined = self;
  for (const step of path.slice(1)) {
    if (step === '@items' || step === '@values') type = type?.of?.at(-1);
    else if (step === '@keys') type = type?.name === 'map' ? type.of?.[0] : undefined;
    else type = type?.fields?.get(step);
  }
  return type && (type.maxSize ?? 0);
}

/** Multiplies two costs. Zero times an unbounded amount is zero. */
export function times(left: number, right: number): number {
  return left === 0 || right === 0 ? 0 : left * right;
}
