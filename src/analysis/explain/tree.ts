// Reads a request with all that it composes and references.
import { PROGRESS_CONDITION } from '../../core/model/conventions.js';
import { listOf, mapOf, textOf } from '../../core/model/json.js';
import { describeObject, namespaceOf, type Manifest } from '../../core/model/objects.js';
import { isUsage } from '../../simulator/index.js';
import { describeNeed, type Need } from '../render/needs.js';
import { forecast, type PlannedResource } from './forecast.js';
import { healthOf, type Health } from './health.js';
import { bindingOf, compositeOf, conditionOf, controllerOf, isDeleting, keyOf, TYPES, usageEnd } from './objects.js';
import type { Reader } from './sources/reader.js';
import { describeId, hasId, idFrom, idOf, uidOf, type Found, type ObjectId } from './sources/source.js';

/** One object of the tree, whether or not it exists. */
export interface Member extends Health {
  readonly id: ObjectId;
  /** What it is to its parent. */
  readonly role: 'request' | 'composite' | 'composed' | 'referenced';
  readonly key?: string;
  readonly object?: Manifest;
  readonly isRequest?: boolean;
  /** It, or a request that it belongs to, is being deleted. */
  readonly isLeaving?: boolean;
  /** For a missing object: the owner of another one that has its name. */
  readonly otherOwner?: string;
  /** For a referenced object: the request waits for it. */
  readonly isNeeded?: boolean;
  /** For a request: the CompositionRevision that it runs, or else its Composition. */
  readonly revision?: Manifest;
  readonly children: readonly Member[];
}

interface Place {
  readonly role: Member['role'];
  /** The requests around it, from the outside in. */
  readonly above: readonly Manifest[];
  readonly isLeaving: boolean;
  /** How many requests of the whole tree have been opened. */
  readonly requests: { count: number };
}

/** The detail of a planned resource that waits for nothing. */
export const DUE = 'until Crossplane next composes the request';

/** Crossplane sets no bound on nesting. */
const MOST_REQUESTS = 200;

export async function readTree(reader: Reader, { id, object, remnants = [], error }: Found): Promise<Member> {
  const requests = { count: 0 };
  if (object) {
    reader.seen.add(object);
    return readObject(reader, object, { role: 'request', above: [], isLeaving: false, requests }, true);
  }
  for (const remnant of remnants) reader.seen.add(remnant);
  const place = { role: 'composed', above: [], isLeaving: true, requests } as const;
  const children = inOrder(await Promise.all(remnants.map((each) => readObject(reader, each, place))));
  if (error !== undefined) reader.remark('not-read', `${describeId(id)} may have left more resources.`, error);
  const state = (await reader.get(id)) === 'unread' ? 'unread' : 'deleting';
  return { id, role: 'request', state, isLeaving: true, children };
}

/** A member and everything below it. */
export function membersOf(member: Member): Member[] {
  return [member, ...member.children.flatMap(membersOf)];
}

async function readMember(reader: Reader, id: ObjectId, place: Place): Promise<Member> {
  const found = await reader.get(id);
  const bare = { id, role: place.role, children: [] };
  if (typeof found === 'string') return { ...bare, state: found === 'absent' ? 'missing' : 'unread' };
  const otherOwner = otherOwnerOf(found, place);
  if (otherOwner === undefined) return readObject(reader, found, place);
  return { ...bare, state: 'missing', otherOwner, detail: `the object of this name belongs to ${otherOwner}` };
}

/** Whose an object is, if it is not the request's that lists it. */
function otherOwnerOf(object: Manifest, { role, above }: Place): string | undefined {
  const request = above.at(-1);
  if (!request || role === 'referenced') return undefined;
  if (role === 'composite') {
    const claim = idFrom(mapOf(mapOf(object.spec).claimRef), '');
    return claim.name === '' || hasId(request, claim) ? undefined : describeId(claim);
  }
  const controller = controllerOf(object);
  if (!uidOf(request) || (controller.uid ?? uidOf(request)) === uidOf(request)) return undefined;
  const owner = idFrom(controller, namespaceOf(object));
  return hasId(request, owner) ? `another ${describeId(owner)}, whose UID differs` : describeId(owner);
}

async function readObject(
  reader: Reader,
  object: Manifest,
  { role, above, isLeaving: isOwnerLeaving, requests }: Place,
  isRequest = role === 'composite' || reader.source.isRequest(object),
): Promise<Member> {
  const [id, isLeaving] = [idOf(object), isOwnerLeaving || isDeleting(object)];
  const key = role === 'composed' ? keyOf(object) : undefined;
  const member: Member = { id, role, key, object, isRequest, isLeaving, ...healthOf(object, isRequest), children: [] };
  if (!isRequest || above.some((outer) => hasId(outer, id))) return member;
  if (++requests.count > MOST_REQUESTS) {
    reader.remark(
      'not-read',
      `More than ${MOST_REQUESTS} requests are nested, and the others' resources were not read.`,
    );
    return member;
  }
  const below = (inner: Member['role']): Place => ({
    role: inner,
    above: [...above, object],
    isLeaving: isLeaving && inner !== 'referenced',
    requests,
  });
  const remaining = (members: Member[]): Member[] => members.filter(({ state }) => !isLeaving || state !== 'missing');
  const composite = compositeOf(object);
  if (composite) return { ...member, children: remaining([await readMember(reader, composite, below('composite'))]) };

  // A namespaced request composes only in its own namespace, whatever the reference says.
  const home = namespaceOf(object);
  const ids = listOf(bindingOf(object).resourceRefs)
    .map((reference) => idFrom({ ...mapOf(reference), ...(home && { namespace: home }) }, ''))
    .filter(({ name }) => name !== '');
  const [revision, ...listed] = await Promise.all([
    isLeaving ? undefined : readRevision(reader, object),
    ...ids.map((each) => readMember(reader, each, below('composed'))),
  ]);
  const composed = inOrder(remaining(listed));
  const isDone = member.state === 'ready' && composed.every(({ state }) => state !== 'missing');
  if (isLeaving || isDone) return { ...member, revision, children: composed };

  const existing = composed.flatMap((child) => child.object ?? []);
  const reason = bindingOf(object).compositionRef ? 'Its CompositionRevision was not read.' : 'It has no Composition.';
  const { planned, references, problem } = revision
    ? await forecast(reader, object, revision, existing)
    : { planned: [], references: [], problem: reason };
  if (problem !== undefined) {
    reader.remark('not-simulated', `${describeObject(object)} may lack resources that are not shown.`, problem);
  }
  const read = await Promise.all(references.map((each) => readMember(reader, each, below('referenced'))));
  const progress = conditionOf(object, PROGRESS_CONDITION.type)?.message ?? '';
  const phrases = new Set(progress.split(/\(needs |the status of |, |\)|\.$/));
  const troubled = read.filter(({ state }) => state !== 'ready');
  const named = troubled.filter((it) => phrases.has(`${it.id.kind} ${it.id.name}`) || phrases.has(describeId(it.id)));
  const needed = named.length === 0 && planned.some(({ needsReferences }) => needsReferences) ? troubled : named;
  // What is wrong inside a request that holds nothing up is no part of this explanation.
  const referenced = read.map((it): Member =>
    needed.includes(it) ? { ...it, isNeeded: true } : { ...it, children: [] },
  );
  return { ...member, revision, children: [...referenced, ...withPlanned(composed, planned, referenced)] };
}

async function readRevision(reader: Reader, request: Manifest): Promise<Manifest | undefined> {
  const { compositionRef, compositionRevisionRef, compositionUpdatePolicy } = bindingOf(request);
  const [name, composition] = [textOf(mapOf(compositionRevisionRef).name), textOf(mapOf(compositionRef).name)];
  const revision = name === '' ? 'absent' : await reader.get({ ...TYPES.revision, name });
  if (typeof revision !== 'string') return revision;
  if (composition === '' || (name !== '' && compositionUpdatePolicy === 'Manual')) return undefined;
  const current = await reader.get({ ...TYPES.composition, name: composition });
  return typeof current === 'string' ? undefined : current;
}

/** Adds the resources that are still to come. The simulator also lists those that it was not shown, which are not. */
function withPlanned(
  composed: readonly Member[],
  planned: readonly PlannedResource[],
  referenced: readonly Member[],
): Member[] {
  const isSame = (left: ObjectId, right: ObjectId): boolean => left.kind === right.kind && left.name === right.name;
  const listed = composed.map((member) =>
    member.object ? member : { ...member, key: planned.find(({ id }) => isSame(id, member.id))?.key },
  );
  const unread = listed.filter(({ state }) => state === 'unread');
  const awaited = referenced.filter(({ isNeeded }) => isNeeded).map(({ id }) => `${describeId(id)} is ready`);
  const coming = planned
    .filter(({ key }) => !listed.some((member) => member.key === key))
    .map(({ key, id, needs, needsReferences, isDue }): Member => {
      const bare = { id, key, role: 'composed', children: [] } as const;
      if (unread.some((member) => member.key === undefined && member.id.kind === id.kind)) {
        return { ...bare, state: 'unread', detail: `it may be one of those of kind ${id.kind} that were not read` };
      }
      const certain = needs.filter((need) => !unread.some((member) => member.key === need.key));
      const open = certain.length > 0 ? certain : needs.filter(({ what }) => what !== 'exists');
      const clauses = open.length === 0 && needsReferences ? awaited : open.map(clauseOf);
      const otherwise = isDue ? DUE : 'until other resources have reported';
      const detail = clauses.length > 0 ? `until ${clauses.join(' and ')}` : otherwise;
      return { ...bare, state: 'planned', detail };
    });
  return [...listed, ...coming];
}

/** A second field of one resource needs no subject of its own. */
function clauseOf(need: Need, at: number, all: readonly Need[]): string {
  const isField = (each?: Need): boolean => each?.key === need.key && each.what !== 'ready' && each.what !== 'exists';
  return isField(need) && isField(all[at - 1]) ? need.what : describeNeed(need);
}

/** Each resource after those that its Usages say it uses, so that a cause comes before its effects. */
function inOrder(members: readonly Member[]): Member[] {
  const memberAt = (id?: ObjectId): Member | undefined =>
    id && members.find(({ object }) => object && hasId(object, id));
  const edges = members.flatMap(({ object }) =>
    object && isUsage(object) ? [[memberAt(usageEnd(object, 'by')), memberAt(usageEnd(object, 'of'))] as const] : [],
  );
  const depths = new Map<Member, number>();
  const depthOf = (member: Member): number => {
    if (!depths.has(member)) {
      // Usages can form a circle.
      depths.set(member, 0);
      const used = edges.flatMap(([by, of]) => (by === member && of ? [depthOf(of) + 1] : []));
      depths.set(member, Math.max(0, ...used));
    }
    return depths.get(member) ?? 0;
  };
  const label = ({ key, id }: Member): string => key ?? `~${describeId(id)}`;
  return members.toSorted((a, b) => depthOf(a) - depthOf(b) || (label(a) < label(b) ? -1 : 1));
}
