import { isManaged, isReferenced, statedName, type KindFacts } from '../../../core/kinds/index.js';
import { isManifest } from '../../../core/manifests/index.js';
import { mapOf, textOf, valueAt, type FieldPath } from '../../../core/model/json.js';
import { describeObject, groupKindOf, nameOf, namespaceOf, type Manifest } from '../../../core/model/objects.js';
import { matchesPattern, patternError } from '../../../apiserver/schema/index.js';
import { show } from '../../../apiserver/schema/problem.js';
import { policyAllows } from '../../../simulator/providers/cloud.js';
import { orphansOnDelete, requestTree, type Member, type Simulation } from '../../../simulator/index.js';
import type { Trial } from '../trial.js';

/** A name that a resource takes, in the cluster or outside it. Two resources with one `id` are one thing. */
export interface UsedName {
  readonly id: string;
  readonly member: Member;
  readonly key: string;
  readonly path: FieldPath;
  readonly name: string;
  /** `the Bucket in the cloud`. */
  readonly thing: string;
  /** No facts say how far the name must be unique. */
  readonly isGuess?: boolean;
}

export function usedNamesOf(root: Simulation): UsedName[] {
  const members = requestTree(root);
  const configs = members.flatMap(({ simulation }) =>
    [...simulation.resources.values()].filter(({ desired }) => desired.kind.endsWith('ProviderConfig')),
  );
  return members.flatMap((member) =>
    [...member.simulation.resources].flatMap(([key, { stored }]) => {
      const facts = root.platform.factsOf(stored.apiVersion, stored.kind);
      const { name: config } = mapOf(mapOf(stored.spec).providerConfigRef);
      // A name behind a provider config that the request composes cannot collide with another request's.
      const own = describeObject(member.simulation.request);
      const target = configs.some(({ desired }) => nameOf(desired) === config) ? own : textOf(config);
      const outer =
        isManaged(stored) && policyAllows(stored, 'Create') ? outerName(stored, facts, own, target) : undefined;
      const inner = objectName(stored, 'cluster', [], 'in the cluster');
      return (outer ? [inner, outer] : [inner]).map((used) => ({ ...used, member, key }));
    }),
  );
}

type Named = Omit<UsedName, 'member' | 'key'>;

function objectName(object: Manifest, cluster: string, base: FieldPath, place: string): Named {
  const name = nameOf(object);
  const id = `${cluster} ${groupKindOf(object)} ${namespaceOf(object)}/${name}`;
  return { id, name, path: [...base, 'metadata', 'name'], thing: `the ${object.kind} ${place}` };
}

function outerName(object: Manifest, facts: KindFacts, own: string, target: string): Named | undefined {
  if (facts.wraps !== undefined) {
    const path = facts.wraps.split('.');
    const remote = valueAt(object, path);
    // A Namespace that is never deleted is shared on purpose.
    if (!isManifest(remote) || (remote.kind === 'Namespace' && orphansOnDelete(object))) return undefined;
    const named = { ...remote, metadata: { name: nameOf(object), ...mapOf(remote.metadata) } };
    return objectName(named, `remote ${target}`, path, 'on the target cluster');
  }
  const stated = statedName(object, facts);
  if (!stated) return undefined;
  const hasParent = Object.keys(mapOf(mapOf(object.spec).forProvider)).some((field) => /(Ref|Selector)$/.test(field));
  if (!facts.name && hasParent) return undefined;
  const parents = facts.name?.uniqueWithin?.map((field) =>
    isReferenced(object, field) ? own : textOf(valueAt(object, field.split('.'))),
  );
  const scope = JSON.stringify([
    target === own ? own : '',
    parents ?? (facts.name ? [] : mapOf(object.spec).forProvider),
  ]);
  const id = `cloud ${groupKindOf(object)} ${scope} ${stated.name}`;
  return { ...stated, id, thing: `the ${object.kind} in the cloud`, isGuess: !facts.name };
}

/** Reports cloud names that their service refuses, and ids that the provider does not save. */
export function checkCloudNames(trial: Trial, member: Member): void {
  for (const [key, { stored }] of member.simulation.resources) {
    const facts = trial.subject.platform.factsOf(stored.apiVersion, stored.kind);
    const policies = mapOf(stored.spec).managementPolicies;
    if (
      facts.assignsId === true &&
      Array.isArray(policies) &&
      policies.includes('Create') &&
      !policies.includes('LateInitialize') &&
      !policies.includes('*')
    ) {
      const message = `The cloud assigns this ${stored.kind}'s id, and without LateInitialize it is not saved: a restarted provider creates another.`;
      trial.report(
        { code: 'id-not-saved', severity: 'warning', key, path: ['spec', 'managementPolicies'], message },
        member,
      );
    }
    const stated = facts.name && statedName(stored, facts);
    if (!facts.name || !stated) continue;
    const { name, path } = stated;
    const { maxLength = facts.name.maxLength, pattern } = facts.name.accepts ?? {};
    const fix = 'Derive it with `cloudName`, or cut it to fit and add a hash of the namespace and the name.';
    if (name.length > maxLength) {
      const message = `The cloud name of this ${stored.kind} is too long.`;
      const sizes = { found: `${name.length} characters: ${show(name)}`, expected: `at most ${maxLength}` };
      trial.report({ code: 'name-too-long', key, path, message, ...sizes, fix }, member);
    } else if (pattern !== undefined && patternError(pattern) === undefined && !matchesPattern(pattern, name)) {
      const message = `The cloud does not accept this name for a ${stored.kind}.`;
      trial.report({ code: 'name-invalid', key, path, message, found: show(name), expected: pattern, fix }, member);
    }
  }
}
