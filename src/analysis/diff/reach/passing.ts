import type { StepBranch } from '../../../core/model/branch.js';
import type { Manifest } from '../../../core/model/objects.js';
import { Simulation } from '../../../simulator/index.js';
import { Reach } from '../../reach/branches.js';
import { orFailure } from '../effects/run.js';
import type { Revision } from './taken.js';

/**
 * Records the branches that requests take while they are created, or while their resources fail. The comparison starts
 * from a request at rest, so it takes none of those, whichever request it is given.
 */
export function takenInPassing(
  revision: Revision,
  requests: readonly Manifest[],
  wanted: readonly StepBranch[],
): Reach {
  const reach = new Reach();
  const platform = reach.watching(revision.platform);
  for (const request of requests) {
    if (wanted.every((branch) => reach.has(branch))) break;
    orFailure(() => {
      const simulation = new Simulation(platform, request, { variant: revision.composition.metadata.name });
      simulation.converge();
      const [blank, failing] = [simulation.fork(), simulation.fork()];
      for (const key of simulation.resources.keys()) {
        blank.lose(key, ['status']).lose(key, ['connectionDetails']);
        failing.unready(key).fail(key);
      }
      for (const faulty of [blank, failing]) faulty.reconcile();
    });
  }
  return reach;
}
