import type { Policy } from './types.js';

// A symbol, not instanceof: a file of policies loads its own copy of this module.
export const POLICY = Symbol.for('cdk8s-airframe.Policy');

export function isPolicy(value: unknown): value is Policy {
  return typeof value === 'object' && value !== null && POLICY in value;
}
