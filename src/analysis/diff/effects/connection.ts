// The connection details that Crossplane itself publishes for a legacy composite resource, and copies to its claim.
import { changedFields } from '../../../core/model/differences.js';
import { formatPath, jsonEqual } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import type { Simulation } from '../../../simulator/index.js';
import type { Outcome } from '../report.js';
import type { Context } from './context.js';
import { weakenedFields } from './protection.js';

const REMOVED = {
  risky: true,
  message: 'The key is no longer published. A Secret that exists keeps its last value, and a new one lacks it.',
};

export function connectionOutcomes(context: Context, live: Simulation, next: Simulation): Outcome[] {
  const [from, to] = [publishedSecret(live), publishedSecret(next)];
  const changes = changedFields(from, to);
  const weaker = changes.length > 0 ? weakenedFields(context, from, to) : [];
  return changes.map((change) => ({
    grade: 'updated',
    risky: false,
    field: formatPath(['connectionDetails', ...change.path.slice(1)]),
    ...context.secrets.values(change, [from, to]),
    ...(change.to === undefined && REMOVED),
    ...weaker.find(({ path }) => jsonEqual(path, change.path))?.grading,
  }));
}

function publishedSecret({ platform, request, last }: Simulation): Manifest {
  const { connectionSecretKeys: listed = [] } = platform.xrdOf(request)?.spec ?? {};
  const entries = Object.entries(last?.connectionDetails ?? {}).filter(
    ([key]) => listed.length === 0 || listed.includes(key),
  );
  return { apiVersion: 'v1', kind: 'Secret', data: Object.fromEntries(entries) };
}
