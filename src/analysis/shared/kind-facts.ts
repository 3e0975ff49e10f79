import type { Finding } from '../../core/findings/finding.js';
import type { Manifest } from '../../core/model/objects.js';

/** The warning for a managed resource of a kind without facts. `consequence` says what the command could not judge. */
export function noKindFacts(
  { apiVersion, kind }: Manifest,
  consequence: string,
): Pick<Finding, 'code' | 'message' | 'fix'> {
  return {
    code: 'no-kind-facts',
    message: `There are no facts of ${kind} (${apiVersion}), so ${consequence}.`,
    fix: 'State them in the `kinds` of the Platform. If no field is immutable, say so with `immutable: []`.',
  };
}
