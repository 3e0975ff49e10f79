// The checks of what a settled request has composed.
import { isManaged } from '../../../core/kinds/index.js';
import { unsupportedPolicies } from '../../../core/kinds/management-policies.js';
import { mapOf } from '../../../core/model/json.js';
import { GO_TEMPLATING } from '../../../core/model/crossplane.js';
import { groupKindOf } from '../../../core/model/objects.js';
import { requestTree, type Member, type Simulation } from '../../../simulator/index.js';
import { isEndless } from '../../../simulator/reconcile/nested.js';
import type { Trial } from '../trial.js';
import { checkLinks } from './links.js';
import { checkSecretWriters } from './secret-writers.js';

/** Returns false if the request has no end, so that nothing more can be said about it. */
export function checkComposed(trial: Trial, root: Simulation): boolean {
  const members = requestTree(root);
  if (reportRecursion(trial, members)) return false;
  for (const member of members) {
    checkManagementPolicies(trial, member);
    checkLinks(trial, member);
  }
  checkSecretWriters(trial, root);
  return true;
}

function checkManagementPolicies(trial: Trial, member: Member): void {
  for (const [key, { stored }] of member.simulation.resources) {
    const { managementPolicies: policies } = mapOf(stored.spec);
    const problem = isManaged(stored) && Array.isArray(policies) ? unsupportedPolicies(policies) : undefined;
    if (problem) trial.report({ ...problem, key, path: ['spec', 'managementPolicies'] }, member);
  }
}

/** Reports the first resource that leads back to the kind of a request around it, if the nesting does not end. */
function reportRecursion(trial: Trial, members: readonly Member[]): boolean {
  const isCut = ({ simulation }: Member): boolean => [...simulation.resources.values()].some(isEndless);
  const deepest = members.find(isCut);
  if (!deepest) return false;
  const chain = members.filter(({ keys }) => keys.every((key, at) => key === deepest.keys[at]));
  const kinds = chain.map(({ simulation }) => groupKindOf(simulation.request));
  const again = kinds.findIndex((kind, at) => kinds.indexOf(kind) < at);
  const [owner, repeated] = [chain[again - 1], chain[again]];
  if (!owner || !repeated) return false;
  const { kind } = repeated.simulation.request;
  const isDirect = kinds[again] === kinds[again - 1];
  const symptom = {
    code: 'composes-itself',
    key: repeated.keys.at(-1),
    message: `Each ${kind} composes another of its own kind${isDirect ? '' : ` through ${owner.simulation.request.kind}`}, without end.`,
    fix: isDirect
      ? `If this document is meant to set the request's status, remove its annotation ${GO_TEMPLATING.keyAnnotation}.`
      : 'Make the inner request select a Composition that does not lead back.',
  };
  trial.report(symptom, owner);
  return true;
}
