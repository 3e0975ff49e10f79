import type { IConstruct } from 'constructs';
import { FindingsError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';

/** Reads what a construct stores under a symbol: `instanceof` fails when the library is loaded twice. */
export function brand<T>(name: string): {
  set(construct: IConstruct, value: T): void;
  of(construct: IConstruct): T | undefined;
} {
  const symbol = Symbol.for(`cdk8s-airframe.${name}`);
  return {
    set: (construct, value) => void Object.defineProperty(construct, symbol, { value }),
    of: (construct) => Reflect.get(construct, symbol) as T | undefined,
  };
}

export function refusal(where: readonly string[], problem: Omit<Finding, 'severity' | 'where'>): FindingsError {
  return new FindingsError([{ severity: 'error', where, ...problem }]);
}

/** What expressions call a resource. It never reaches the output. */
export function resourceId(construct: IConstruct): string {
  return construct.node.addr.slice(2, 14);
}

export function requireDnsLabel(what: string, name: string, where: readonly string[]): void {
  if (/^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/.test(name)) return;
  throw refusal(where, {
    code: 'invalid-name',
    message: `${what} cannot be ${JSON.stringify(name)}.`,
    expected: 'at most 63 lower-case letters, digits and inner hyphens, starting with a letter',
    fix: 'Choose another.',
  });
}
