import type { FindingText } from '../findings/finding.js';
import type { Json } from '../model/json.js';

const ACTIONS = ['*', 'Observe', 'Create', 'Update', 'LateInitialize', 'Delete'];

/** Whether crossplane-runtime reconciles a resource with these policies. It accepts fewer sets than a CRD does. */
function isSupported(policies: ReadonlySet<Json>): boolean {
  if (policies.has('*')) return policies.size === 1;
  if (!policies.has('Observe')) return policies.size === 0;
  return policies.has('Create') || !policies.has('Delete') || policies.size === 2;
}

/** What is wrong with a list of management policies. A value that is no policy at all is left to the schema. */
export function unsupportedPolicies(policies: readonly Json[]): FindingText | undefined {
  if (isSupported(new Set(policies)) || !policies.every((policy) => ACTIONS.some((it) => it === policy)))
    return undefined;
  return {
    code: 'unsupported-policies',
    message: 'Providers refuse this set of managementPolicies, so the resource is never reconciled.',
    found: JSON.stringify(policies),
    fix: policies.includes('*')
      ? 'Use "*" alone.'
      : policies.includes('Observe')
        ? 'Add Create, or remove Delete. Without Create, Delete goes only with Observe alone.'
        : 'Add Observe.',
  };
}
