import type { Finding } from '../../core/findings/finding.js';
import { describeObject } from '../../core/model/objects.js';
import { skippedSteps } from '../functions/index.js';
import { requestTree } from './outcome-findings.js';
import { isAssumed, referencedObjects } from './references.js';
import type { Simulation } from './simulation.js';

/** Names each object that was made up for a simulation to read, in nested requests too. */
export function assumedReferences(root: Simulation, fix: string): Finding[] {
  return requestTree(root)
    .flatMap(({ simulation: { last } }) => (last ? referencedObjects(last).filter(isAssumed) : []))
    .map((object) => ({
      code: 'reference-assumed',
      severity: 'warning',
      message: `${describeObject(object)} is read but not described, so Airframe made one up.`,
      fix,
    }));
}

/** Names each step that a simulation left out, in nested requests too. */
export function stepsLeftOut(root: Simulation): Finding[] {
  return requestTree(root).flatMap(({ simulation: { platform, composition } }) =>
    composition ? skippedSteps(platform, composition) : [],
  );
}
