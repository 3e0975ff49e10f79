// The connection details that Crossplane itself publishes for a legacy composite resource, and copies to its claim.
import { changedFields } from '../../../core/model/differences.js';
import { formatPath, type JsonObject } from '../../../core/model/json.js';
import type { Simulation } from '../../../simulator/index.js';
import type { Outcome } from '../report.js';
import type { Context } from './context.js';

const REMOVED = {
  risky: true,
  message: 'The key is no longer published. A Secret that exists keeps its last value, and a new one lacks it.',
};

export function connectionOutcomes({ secrets }: Context, live: Simulation, next: Simulation): Outcome[] {
  const states = [live, next].map(publishedSecret);
  return changedFields(states[0], states[1]).map((change) => ({
    grade: 'updated',
    risky: false,
    field: formatPath(['connectionDetails', ...change.path.slice(1)]),
    ...secrets.values(change, states),
    ...(change.to === undefined && REMOVED),
  }));
}

function publishedSecret({ platform, request, last }: Simulation): JsonObject {
  const { connectionSecretKeys: listed = [] } = platform.xrdOf(request)?.spec ?? {};
  const entries = Object.entries(last?.connectionDetails ?? {}).filter(
    ([key]) => listed.length === 0 || listed.includes(key),
  );
  return { apiVersion: 'v1', kind: 'Secret', data: Object.fromEntries(entries) };
}
