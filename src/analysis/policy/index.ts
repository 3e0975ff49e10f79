import { POLICY, type Policy, type PolicyProps } from './types.js';

export type { AnyResource, Policy, PolicyCase, PolicyProps, PolicyRequest } from './types.js';

const FIELDS = ['name', 'kind', 'variants', 'when', 'check'];

/**
 * States a rule that `airframe verify` checks. Give `typeof contract` as the type argument, to type `spec` and
 * `status`.
 * @example
 * policy({ name: 'Every Database has a server.', kind: 'Database', check: ({ some }) => some('rds.aws/Instance') });
 */
export function policy<Contract = Readonly<Record<string, unknown>>>(props: PolicyProps<Contract>): Policy {
  // verify loads policies without checking their types, and a misspelt `when` must not pass for none.
  const given: Record<string, unknown> = { ...props };
  if (typeof given.name !== 'string' || typeof given.check !== 'function') {
    throw new TypeError('policy() takes an object with a `name` and a `check` function.');
  }
  const unknown = Object.keys(given).find((field) => !FIELDS.includes(field));
  if (unknown !== undefined) throw new TypeError(`A policy has no field "${unknown}", only ${FIELDS.join(', ')}.`);
  if (given.variants !== undefined && !Array.isArray(given.variants)) throw new TypeError('`variants` is a list.');
  return Object.freeze({ ...(props as Policy), [POLICY]: true });
}
