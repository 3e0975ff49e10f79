// What a change to patches does that running them does not show.
import type { Finding } from '../../../core/findings/finding.js';
import { jsonEqual, mapOf, withValue, type JsonObject } from '../../../core/model/json.js';
import type { Composition } from '../../../core/model/objects.js';
import type { ResourceTemplate } from '../../../simulator/functions/patch-and-transform/model.js';
import { isResourcesMode, resourceTemplates } from '../../../simulator/functions/patch-and-transform/read.js';
import type { Installed } from '../../../simulator/platform/load.js';
import type { Sides } from '../sides.js';

function isUnnamed(composition: Composition): boolean {
  return resourceTemplates(composition)[0]?.isNamed === false;
}

function successorOf({ metadata }: Composition, { compositions }: Installed): Composition | undefined {
  return compositions.find((it) => it.metadata.name === metadata.name);
}

/** Crossplane v1 pairs resources that had no names with the named ones by position, so the base gets those names. */
export function withLaterNames({ base, head }: Sides<Installed>): Sides<Installed> {
  const named = (before: Composition): Composition => {
    const after = successorOf(before, head);
    if (!after || !isUnnamed(before) || !isResourcesMode(after) || isUnnamed(after)) return before;
    const later = resourceTemplates(after);
    const resources = resourceTemplates(before).map(({ key }, at): JsonObject =>
      withValue(mapOf(before.spec.resources?.[at]), ['name'], later[at]?.key ?? key),
    );
    return { ...before, spec: { ...before.spec, resources } };
  };
  return base.compositions.some(isUnnamed)
    ? { base: { ...base, compositions: base.compositions.map(named) }, head }
    : { base, head };
}

export function patchChanges({ base, head }: Sides<Installed>): Finding[] {
  return base.compositions.flatMap((before) => {
    const after = successorOf(before, head);
    return after
      ? [...unnamedInPipeline(before, after), ...assumedReadiness(before, after), ...lostReadiness(before, after)]
      : [];
  });
}

function unnamedInPipeline(before: Composition, after: Composition): Finding[] {
  if (!isUnnamed(before) || isResourcesMode(after)) return [];
  const message =
    'The live resources have no names, and Crossplane stops reconciling a request when a pipeline meets such a resource.';
  const fix = 'First give each resource its name in mode Resources, in the same order, and let that reach the cluster.';
  return [{ code: 'unnamed-resources', severity: 'error', where: [after.metadata.name], message, fix }];
}

/** The simulated provider reports what a readiness check looks for, so a new check passes whether it is right or not. */
function assumedReadiness(before: Composition, after: Composition): Finding[] {
  const checksOf = ({ readinessChecks }: ResourceTemplate): object[] =>
    readinessChecks
      .filter((it) => it.type !== 'None' && !(it.type === 'MatchCondition' && it.condition === 'Ready'))
      .map((check) => ({ ...check, at: [] }));
  const earlier = resourceTemplates(before);
  const changed = resourceTemplates(after).filter((resource) => {
    const known = earlier.filter(({ key }) => key === resource.key).flatMap(checksOf);
    return checksOf(resource).some((check) => !known.some((old) => jsonEqual(old, check)));
  });
  if (changed.length === 0) return [];
  const keys = changed.map(({ key }) => `"${key}"`).join(', ');
  const message = `There are new readiness checks for ${keys}. Airframe cannot tell whether the provider reports what they look for.`;
  const fix = 'Compare them with the status of a live resource.';
  return [{ code: 'partial-coverage', severity: 'warning', where: [after.metadata.name], message, fix }];
}

/** A request at rest is Ready on both sides, so no effect shows that it now gets there sooner. */
function lostReadiness(before: Composition, after: Composition): Finding[] {
  const waits = ({ readinessChecks: checks }: ResourceTemplate): number =>
    checks.length === 0 ? 1 : checks.filter(({ type }) => type !== 'None').length;
  const hasOwn = ({ readinessChecks: checks }: ResourceTemplate): boolean =>
    checks.some((it) => it.type !== 'None' && !(it.type === 'MatchCondition' && it.condition === 'Ready'));
  const earlier = resourceTemplates(before).filter(({ base }) => base);
  const looser = resourceTemplates(after).filter((own) =>
    earlier.some(
      (old) => own.base && old.key === own.key && (waits(own) < waits(old) || (hasOwn(old) && !hasOwn(own))),
    ),
  );
  if (looser.length === 0) return [];
  const message = `Readiness checks of ${looser.map(({ key }) => `"${key}"`).join(', ')} are removed, so a request may be Ready sooner.`;
  return [{ code: 'partial-coverage', severity: 'warning', where: [after.metadata.name], message }];
}
