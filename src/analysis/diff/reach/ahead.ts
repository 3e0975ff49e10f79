// The stages are compared for the first and the last requests that a change leaves as they are. The threads of a large
// comparison start at those two ends, so each does its half on the way, and none waits for the other to do all of it.
// Done afterwards, it is 14% of the time of a diff of 1,000 requests.
import type { LoadedPlatform } from '../../../simulator/index.js';
import type { Tracer } from '../effects/tracer.js';
import type { Sides } from '../sides.js';
import { StageComparison, stageKey, type StageResult } from './stages.js';
import { changedRevisions } from './taken.js';
import { isAffected, isRequestOf, mayDifferInStages, MOST_SAMPLES } from './unreached.js';

/** A tracer that also compares the stages of the first such requests of each changed Composition. */
export function comparingStages(platforms: Sides<LoadedPlatform>, trace: Tracer): Tracer {
  const changed = changedRevisions(platforms)
    .filter(mayDifferInStages)
    .map((revisions) => ({ revisions, comparison: new StageComparison(revisions), left: MOST_SAMPLES / 2 }));
  return (pair) => {
    const traced = trace(pair);
    if (!pair.head || traced.holds.size > 0 || isAffected(traced)) return traced;
    const stages = new Map<string, StageResult>();
    for (const it of changed) {
      if (it.left === 0 || !isRequestOf(it.revisions)(traced)) continue;
      const result = it.comparison.differenceFor(pair.head);
      stages.set(stageKey(it.revisions, pair.head), result);
      // One difference is all that is reported.
      it.left = result.difference === undefined ? it.left - 1 : 0;
    }
    return stages.size > 0 ? { ...traced, stages } : traced;
  };
}
