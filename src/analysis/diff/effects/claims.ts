// Two requests that write one object, in the cluster or in the cloud.
import { isManaged, isReferenced, statedName, type KindFacts } from '../../../core/kinds/index.js';
import { canonicalJson, isJsonObject, jsonEqual, mapOf, textOf, valueAt } from '../../../core/model/json.js';
import { groupKindOf, nameOf, namespaceOf, type Manifest } from '../../../core/model/objects.js';
import type { Simulation } from '../../../simulator/index.js';
import { policyAllows } from '../../../simulator/providers/cloud.js';
import type { Outcome } from '../report.js';
import { withNested } from './run.js';
import type { Traced } from './tracer.js';

/** An object that a request writes under a name of its own choosing. */
export interface Claim extends Pick<Outcome, 'key' | 'apiVersion' | 'kind' | 'holdsData'> {
  readonly identity: string;
  /** The object, in words. */
  readonly what: string;
  /** The request did not write it on the base. */
  readonly isNew: boolean;
}

type Named = Pick<Claim, 'identity' | 'what'>;

/** A composed resource, with all that decides which objects it writes. */
interface Writer {
  readonly key: string;
  readonly stored: Manifest;
  readonly facts: KindFacts;
  /** A generated name holds a hash of its request. */
  readonly statesName: boolean;
}

/** What a request writes on the head. */
export function claimsOf(live: Simulation | undefined, next: Simulation): Claim[] {
  const before = live ? writersIn(live) : [];
  const byKey = new Map(before.map((writer) => [writer.key, writer]));
  let earlier: ReadonlySet<string> | undefined;
  const wasWritten = (identity: string): boolean =>
    (earlier ??= new Set(before.flatMap(writtenBy).map((it) => it.identity))).has(identity);
  const claims: Claim[] = [];
  for (const writer of writersIn(next)) {
    const { key, stored, facts } = writer;
    const { apiVersion, kind } = stored;
    const holdsData = facts.holdsData === true;
    for (const { identity, what } of writtenBy(writer)) {
      const isNew = !jsonEqual(byKey.get(key), writer) && !wasWritten(identity);
      claims.push({ key, apiVersion, kind, holdsData, identity, what, isNew });
    }
  }
  return claims;
}

function writersIn(root: Simulation): Writer[] {
  const writers: Writer[] = [];
  for (const [{ resources, last, platform }, prefix] of withNested(root)) {
    for (const [key, { stored }] of resources) {
      const facts = platform.factsOf(stored.apiVersion, stored.kind);
      writers.push({ key: prefix + key, stored, facts, statesName: Boolean(last?.desired.get(key)?.stated.name) });
    }
  }
  return writers;
}

function writtenBy({ stored, facts, statesName }: Writer): Named[] {
  const namespace = namespaceOf(stored);
  const secret = mapOf(mapOf(stored.spec).writeConnectionSecretToRef);
  const objects = statesName ? [inCluster(groupKindOf(stored), namespace, nameOf(stored))] : [];
  if (textOf(secret.name))
    objects.push(inCluster('Secret.', textOf(secret.namespace) || namespace, textOf(secret.name)));
  if (isManaged(stored) && (policyAllows(stored, 'Update') || policyAllows(stored, 'Delete')))
    objects.push(...inCloud(facts, stored));
  return objects;
}

function inCluster(groupKind: string, namespace: string, name: string): Named {
  const place = `${namespace && `${namespace}/`}${name}`;
  return { identity: `${groupKind} ${place}`, what: `the ${groupKind.split('.')[0]} ${place}` };
}

function inCloud(facts: KindFacts, object: Manifest): Named[] {
  const config = valueAt(object, ['spec', 'providerConfigRef']);
  const account = [config, valueAt(config, ['kind']) === 'ProviderConfig' ? namespaceOf(object) : ''];
  const remote = facts.wraps === undefined ? undefined : valueAt(object, facts.wraps.split('.'));
  if (isJsonObject(remote) && nameOf(remote) !== '') {
    const { identity, what } = inCluster(groupKindOf(remote), namespaceOf(remote), nameOf(remote));
    return [{ identity: canonicalJson([account, identity]), what: `${what} of another cluster` }];
  }
  // Without facts, one name may well stand for two things under different parents.
  const name = facts.name || facts.assignsId || facts.holdsData ? statedName(object, facts)?.name : undefined;
  const parents = facts.name?.uniqueWithin ?? [];
  if (name === undefined || parents.some((field) => isReferenced(object, field))) return [];
  const region = object.kind === 'Bucket' ? [] : ['spec.forProvider.region'];
  const scope = [...parents, ...region].map((field) => valueAt(object, field.split('.')));
  return [
    {
      identity: canonicalJson([groupKindOf(object), account, scope, name]),
      what: `the ${object.kind} ${name} in the cloud`,
    },
  ];
}

/** Adds an outcome to each request that comes to write what another one writes. */
export function withConflicts(requests: readonly Traced[], others: readonly Traced[]): Traced[] {
  // Two writers of each object are enough to name another for each, and a live one is the better to name.
  const writers = new Map<string, Traced[]>();
  for (const isNew of [false, true]) {
    for (const request of [...others, ...requests]) {
      for (const { identity } of request.claims.filter((claim) => claim.isNew === isNew)) {
        writers.set(identity, [...new Set([...(writers.get(identity) ?? []), request])].slice(0, 2));
      }
    }
  }
  return requests.map((request) => {
    const reported = new Set<string | undefined>();
    const conflicts = request.claims.flatMap(({ identity, what, isNew, ...resource }): Outcome[] => {
      const other = isNew ? writers.get(identity)?.find((writer) => writer !== request)?.subject : undefined;
      if (!other || reported.has(resource.key)) return [];
      reported.add(resource.key);
      const message = `The ${other.product} ${other.name} writes ${what} too. Two requests cannot own one object: one of them fails, or they overwrite each other and either can delete it.`;
      return [{ ...resource, grade: 'refused', risky: true, message, fix: 'Make the name depend on the request.' }];
    });
    return { ...request, outcomes: [...request.outcomes, ...conflicts] };
  });
}
