import type { Finding } from '../../../core/findings/finding.js';

/**
 * Leaves out what only repeats another finding: a fault of a field that could not be converted, a rule that cannot read
 * such a field, and the same fault in a further version.
 */
export function withoutEchoes(faults: readonly Finding[], earlier: readonly Finding[]): Finding[] {
  const seen = new Set<string>();
  return faults.filter(({ code, field = '', message, found }) => {
    const key = JSON.stringify([code, field, message, found]);
    const readsOthers = code === 'invalid-rule' || code === 'invalid-default';
    const isEcho = earlier.some((cause) => cause.field === field || (readsOthers && cause.field?.startsWith(field)));
    return !isEcho && !seen.has(key) && seen.add(key);
  });
}
