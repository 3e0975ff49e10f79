import { valueAt } from '../../core/model/json.js';
import { groupKindOf, type Xrd } from '../../core/model/objects.js';
import { isLegacy } from './crossplane-fields.js';
import type { Desired, Warning } from './result.js';

/** The connection details that a pipeline returns and that reach no Secret. */
export function unpublishedDetails(
  xrd: Xrd,
  details: Readonly<Record<string, string>>,
  desired: ReadonlyMap<string, Desired>,
): Warning[] {
  const names = Object.keys(details);
  if (isLegacy(xrd)) {
    const { connectionSecretKeys: listed = [] } = xrd.spec;
    return (listed.length > 0 ? names.filter((name) => !listed.includes(name)) : []).map((name) => ({
      code: 'write-ignored',
      path: ['data', name],
      message: `The connection detail "${name}" is not among the XRD's connectionSecretKeys, so Crossplane does not publish it.`,
    }));
  }
  // A later step may have put them into a Secret.
  const secrets = [...desired.values()].filter(({ manifest }) => groupKindOf(manifest) === 'Secret.');
  const lost = names.filter((name) => !secrets.some(({ manifest }) => valueAt(manifest, ['data', name]) !== undefined));
  if (lost.length === 0) return [];
  const message = `The pipeline returns connection details (${lost.join(', ')}), but Crossplane publishes those only for the scope LegacyCluster. Compose a Secret instead.`;
  return [{ code: 'write-ignored', path: ['connectionDetails'], message }];
}
