import { InputError } from '../../../core/findings/errors.js';
import { didYouMean } from '../../../core/findings/suggest.js';
import type { Composition } from '../../../core/model/objects.js';

/** One `--function NAME=HOST:PORT`. */
export interface FunctionAddress {
  readonly name: string;
  readonly address: string;
}

/** The same addresses, each under the name in its steps' `functionRef`. A step's own name stands for that too. */
export function resolveAddresses(
  given: readonly FunctionAddress[] = [],
  compositions: readonly Composition[],
): FunctionAddress[] {
  const steps = compositions.flatMap(({ spec }) => spec.pipeline ?? []);
  const called = (some: typeof steps): string[] => [...new Set(some.map(({ functionRef }) => functionRef.name))].sort();
  const known = called(steps);
  const resolved = given.map(({ name, address }) => {
    const meant = known.includes(name) ? [name] : called(steps.filter(({ step }) => step === name));
    const [only, second] = meant;
    if (only !== undefined && second === undefined) return { name: only, address };
    const message =
      only === undefined
        ? `No step calls a function ${JSON.stringify(name)}.${didYouMean(name, known)}`
        : `The steps named ${JSON.stringify(name)} call different functions, so name the function.`;
    const expected = (only === undefined ? known : meant).join(', ') || undefined;
    throw new InputError({ code: 'unknown-function', where: ['--function'], message, expected });
  });
  for (const { name, address } of resolved) {
    const other = resolved.find((it) => it.name === name && it.address !== address);
    if (!other) continue;
    const message = `${name} is given two addresses, ${address} and ${other.address}.`;
    throw new InputError({ code: 'invalid-usage', where: ['--function'], message, fix: 'Keep one.' });
  }
  return resolved;
}
