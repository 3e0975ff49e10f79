// A template can keep what a live request has, and still give a new request something else.
import { jsonEqual } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import { Simulation } from '../../../simulator/index.js';
import { orFailure, settle } from '../effects/run.js';
import type { Sides } from '../sides.js';
import type { Revision } from './taken.js';

const MOST_NAMED = 5;

/** Says how the first of these requests that comes out differently when it is created anew does so. */
export function describeNewRequests(
  { base, head }: Sides<Revision>,
  requests: readonly Manifest[],
): string | undefined {
  for (const request of requests) {
    const [before, after] = [base, head].map(({ platform, composition }) =>
      orFailure(() => settle(new Simulation(platform, request, { variant: composition.metadata.name })).simulation),
    );
    if (!(before instanceof Simulation) || !(after instanceof Simulation)) continue;
    const keys = [...new Set([...before.resources.keys(), ...after.resources.keys()])].filter(
      (key) => !jsonEqual(before.resources.get(key)?.desired, after.resources.get(key)?.desired),
    );
    const parts = [...(before.ready === after.ready ? [] : ['its readiness']), ...keys];
    if (parts.length === 0) continue;
    const named = parts.slice(0, MOST_NAMED).join(', ') + (parts.length > MOST_NAMED ? ' and more' : '');
    return `A live request stays as it is, but the same request created anew differs in ${named}. Compare the output of \`airframe render\`.`;
  }
  return undefined;
}
