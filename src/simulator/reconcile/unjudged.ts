import type { Finding } from '../../core/findings/finding.js';
import { formatPath, type FieldPath } from '../../core/model/json.js';
import { describeObject } from '../../core/model/objects.js';
import { skippedSteps } from '../functions/index.js';
import { describeAwaited } from '../providers/expected.js';
import type { Invented } from './live.js';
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

interface Assumption extends Pick<Finding, 'code' | 'severity' | 'message' | 'fix'> {
  readonly key: string;
  readonly path: FieldPath;
}

/** The warning for one value on which a result rests. */
export function assumption(key: string, kind: string, value: NonNullable<Invented['awaited']>): Assumption {
  const message = `Airframe assumes that the ${kind} reports ${describeAwaited(value)}, which the template waits for.`;
  const fix = 'Compare it with the status of a live resource.';
  return { code: 'readiness-assumed', severity: 'warning', key, path: value.path, message, fix };
}

/** The values that a request's own resources report only because its templates wait for them. */
export function assumedIn({ resources }: Simulation): Assumption[] {
  const found: Assumption[] = [];
  for (const [key, { stored, report }] of resources) {
    for (const { awaited } of report?.invented ?? []) {
      if (awaited) found.push(assumption(key, stored.kind, awaited));
    }
  }
  return found;
}

/** Names each of those values, in nested requests too. */
export function assumedValues(root: Simulation): Finding[] {
  return requestTree(root).flatMap(({ keys, simulation }) =>
    assumedIn(simulation).map(({ key, path, ...finding }) => ({
      ...finding,
      where: [...keys, key],
      field: formatPath(path),
    })),
  );
}

/** Names each step that a simulation left out, in nested requests too. */
export function stepsLeftOut(root: Simulation): Finding[] {
  return requestTree(root).flatMap(({ simulation: { platform, composition } }) =>
    composition ? skippedSteps(platform, composition) : [],
  );
}
