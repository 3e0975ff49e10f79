import type { Finding } from '../../core/findings/finding.js';
import { nameOf, namespaceOf, type Manifest } from '../../core/model/objects.js';
import { admit, problemToFinding } from '../../apiserver/schema/index.js';
import { requestTree, type Live, type Simulation } from '../../simulator/index.js';
import { mapOf, withValue } from '../../core/model/json.js';

/**
 * The composed resources in the template's order, then those of nested requests. These name their owner, which
 * tells them apart when the stream comes back as `--observed`.
 */
export function composedResources(root: Simulation, withStatus: boolean): Manifest[] {
  return requestTree(root).flatMap(({ keys, simulation }) =>
    [...simulation.resources.values()].flatMap((live) => {
      const owners = mapOf(live.stored.metadata).ownerReferences;
      const manifest = withStatus ? live.object : live.desired;
      const owned = withValue(
        manifest,
        ['metadata', 'ownerReferences'],
        keys.length > 0 ? owners : mapOf(live.desired.metadata).ownerReferences,
      );
      return withStatus && keys.length === 0 ? [owned, ...connectionSecretOf(live)] : [owned];
    }),
  );
}

/** The Secret that a provider writes, through which `--observed` gives connection details. */
function connectionSecretOf({ stored, connectionDetails }: Live): Manifest[] {
  const { name, namespace = namespaceOf(stored) } = mapOf(mapOf(stored.spec).writeConnectionSecretToRef);
  if (!name || !connectionDetails) return [];
  const metadata = { name, ...(namespace && { namespace }) };
  return [
    { apiVersion: 'v1', kind: 'Secret', metadata, type: 'connection.crossplane.io/v1alpha1', data: connectionDetails },
  ];
}

/** What the API server would refuse, and for which kinds we cannot tell. */
export function schemaWarnings(root: Simulation, invented: boolean): Finding[] {
  const unknown = new Set<string>();
  const refused = requestTree(root).flatMap(({ keys, simulation }) =>
    [...simulation.resources].flatMap(([key, { desired }]) => {
      const kind = root.platform.schemas.find(desired.apiVersion, desired.kind);
      if (!kind) unknown.add(`${desired.kind} (${desired.apiVersion})`);
      const problems = kind ? admit(kind, desired, { apply: true }).problems : [];
      const where = [nameOf(root.stated), ...keys, key];
      return problems.map((problem) => problemToFinding(problem, { severity: 'warning', where }));
    }),
  );
  if (unknown.size === 0) return refused;
  const consequence = invented
    ? 'their fields are unchecked, and their status is made up from what the template reads'
    : 'their fields are unchecked';
  const message = `No schema is known for ${[...unknown].join(', ')}: ${consequence}.`;
  const fix = 'Import their CRDs with `airframe import`, or name a folder of them with --crds.';
  return [...refused, { code: 'no-schema', severity: 'warning', message, fix }];
}
