// Finds the causes in a tree, and puts the one that explains most first.
import { factsOf } from '../../../core/kinds/index.js';
import { PROGRESS_CONDITION, READINESS_ANNOTATION, RETIRED_ANNOTATION } from '../../../core/model/conventions.js';
import { annotationsOf, type Manifest } from '../../../core/model/objects.js';
import { isUsage } from '../../../simulator/index.js';
import { UNREPORTED } from '../health.js';
import { conditionOf } from '../objects.js';
import type { Reader } from '../sources/reader.js';
import { describeId, type ObjectId } from '../sources/source.js';
import { DUE, membersOf, type Member } from '../tree.js';
import { describeMember, RANKS, type Cause } from './cause.js';
import { deletionCauses, refusedDeletion, type IsInTree } from './deletion.js';
import { providerCauses } from './packages.js';
import { openCircuit, requestCauses } from './request.js';
import { failed, fixFor, paused, stale, waiting } from './resource.js';

/** How the template of a variant says that a `Reference` finds nothing. */
const MISSING_REFERENCE = /(?:needs |, |of )([A-Z]\w* [^\s,]+), which does not exist/g;
const CREATE_IT = 'Create it, or correct its name in the request. Crossplane notices within a minute.';

const isNote = ({ rank }: Cause): boolean => rank === 'note';
const orderOf = ({ rank }: Cause): number => RANKS.findIndex((each) => each === rank);
/** It will not pass by itself. */
const isLasting = (cause: Cause): boolean => orderOf(cause) < RANKS.indexOf('lag');

/** The root cause first and the notes last. The request is Ready if there are only notes. */
export async function findCauses(reader: Reader, root: Member): Promise<Cause[]> {
  const members = membersOf(root);
  const leaving = members.filter(({ object, isLeaving }) => isLeaving === true || !object);
  const isInTree = ({ group, kind, name, namespace }: ObjectId): boolean =>
    leaving.some(
      ({ id }) =>
        id.name === name && id.kind === kind && id.group === group && (id.namespace ?? namespace) === namespace,
    );
  const [own, providers] = await Promise.all([causesOf(reader, root, isInTree), providerCauses(reader, members)]);
  const all = [...own, ...providers];
  const causes = all.filter((cause) => !isNote(cause)).sort((left, right) => orderOf(left) - orderOf(right));
  const direct = causes.filter(({ isIncidental }) => !isIncidental);
  const incidental = causes.filter(({ isIncidental }) => isIncidental);
  const [first] = direct;
  const shown = [
    ...direct.filter((cause) => isLasting(cause) || cause.rank === first?.rank),
    ...incidental.filter((cause) => isLasting(cause) || (!first && (cause.rank === 'lag' || cause.member.isLeaving))),
  ];
  // An error that the request does not mention still says more than a resource that only waits for another.
  shown.sort((left, right) => Number(left.rank === 'unknown') - Number(right.rank === 'unknown'));
  if (shown.length === 0 && root.state !== 'ready') shown.push(unexplained(root));
  // The Composition may call a resource ready that is not, and that is its right.
  const tolerated = (!first || first.rank === 'unknown' ? incidental : []).filter(
    (cause) => !shown.includes(cause) && (cause.rank !== 'unknown' || cause.member.isRequest),
  );
  return [...shown, ...tolerated.map((cause): Cause => ({ ...cause, rank: 'note' })), ...all.filter(isNote)];
}

async function causesOf(reader: Reader, member: Member, isInTree: IsInTree): Promise<Cause[]> {
  const { object, state, role, children } = member;
  if (role === 'referenced' && !member.isNeeded) return [];
  const below = await Promise.all(
    children.map(async (child) => {
      const causes = await causesOf(reader, child, isInTree);
      return causes.map((cause) => (isIgnoredBy(member, child, cause) ? { ...cause, isIncidental: true } : cause));
    }),
  ).then((lists) => lists.flat());
  if (!object) return state === 'missing' ? [missing(member)] : below;
  if (state === 'paused') return [paused(member), ...below];
  if (member.isLeaving) return [...(await deletionCauses(reader, member, object, isInTree)), ...below];

  const [own, refused] = await Promise.all([
    member.isRequest ? requestCauses(reader, member, object) : resourceCauses(reader, member, object),
    refusedDeletion(reader, member, object),
  ]);
  if (!member.isRequest) return [...own, ...refused];
  const causes = [...own, ...relayed(member, object), ...below, ...(state === 'stale' ? [stale(member)] : [])];
  const isExplained = causes.some((cause) => !isNote(cause) && !cause.isIncidental);
  const disagrees =
    state === 'ready'
      ? below.some((cause) => !isNote(cause))
      : state === 'stale' || (!isExplained && children.every((child) => child.state !== 'unread'));
  const circuit = openCircuit(member, object, disagrees);
  const isOpen = state !== 'ready' && !isExplained && circuit.every(isNote);
  return [...circuit, ...causes, ...(isOpen ? [unexplained(member)] : []), ...refused];
}

async function resourceCauses(reader: Reader, member: Member, object: Manifest): Promise<Cause[]> {
  if (member.state === 'stale') return [stale(member)];
  if (member.state === 'ready') return [];
  const cause = await (member.state === 'failed' ? failed : waiting)(reader, member, object);
  if (annotationsOf(object)[RETIRED_ANNOTATION] !== undefined) return [{ ...cause, rank: 'note' }];
  // A Usage waits for both of its ends.
  return [isUsage(object) && cause.rank === 'progress' ? { ...cause, rank: 'unknown' } : cause];
}

/** Whether a request's own conditions show that it does not wait for this child. */
function isIgnoredBy({ object, state, isLeaving }: Member, child: Member, cause: Cause): boolean {
  if (!object || isLeaving || child.role !== 'composed') return false;
  const progress = conditionOf(object, PROGRESS_CONDITION.type);
  // A variant goes by a resource's own readiness, so there a Ready request has only not noticed yet.
  if (state === 'ready') return !progress || !child.object || !hasUsualReadiness(child.object);
  const { key } = child;
  if (key === undefined || (child.object && isUsage(child.object))) return false;
  // A variant counts every error, and it names only errors while there is one.
  if (progress) {
    const isListed = progress.message.split(/[\s,()]+|\.$/).includes(key);
    return !isLasting(cause) && progress.reason === PROGRESS_CONDITION.reasons.waiting && !isListed;
  }
  const unready = /^Unready resources: (.*)(?<! more)$/.exec(conditionOf(object, 'Ready')?.message ?? '')?.[1];
  return unready !== undefined && !unready.split(/,? and |, /).includes(key);
}

function hasUsualReadiness(object: Manifest): boolean {
  const isCustom = annotationsOf(object)[READINESS_ANNOTATION] !== undefined;
  return !isCustom && factsOf(object.apiVersion, object.kind).readiness !== 'exists';
}

/** What a variant's own condition says about resources and references that could not be read. */
function relayed(member: Member, request: Manifest): Cause[] {
  const progress = conditionOf(request, PROGRESS_CONDITION.type);
  if (progress?.status !== 'False') return [];
  const subject = describeMember(member);
  const known = member.children.filter(({ state }) => state !== 'unread');
  if (progress.reason === PROGRESS_CONDITION.reasons.failed) {
    const isSeen = known.some(({ key }) => key !== undefined && progress.message.startsWith(`${key}: `));
    if (isSeen || known.length === member.children.length) return [];
    const message = `${subject} reports that a resource has failed, which was not read.`;
    return [
      {
        member,
        rank: 'resource',
        code: 'resource-failed',
        message,
        found: progress.message,
        fix: fixFor(progress.message),
      },
    ];
  }
  const names = new Set(Array.from(progress.message.matchAll(MISSING_REFERENCE), ([, name = '']) => name));
  return [...names]
    .filter((name) => !known.some(({ id }) => [`${id.kind} ${id.name}`, describeId(id)].includes(name)))
    .map((name) => ({
      member,
      rank: 'resource',
      code: 'reference-missing',
      message: `${subject} reports that it reads ${name}, which does not exist.`,
      fix: CREATE_IT,
    }));
}

function missing(member: Member): Cause {
  const subject = describeMember(member);
  if (member.role === 'referenced') {
    const message = `The request reads ${subject}, which does not exist.`;
    return { member, rank: 'resource', code: 'reference-missing', message, fix: CREATE_IT };
  }
  if (member.otherOwner !== undefined) {
    return {
      member,
      rank: 'lag',
      code: 'resource-missing',
      message: `${subject} belongs to ${member.otherOwner}, although the request lists it.`,
      fix: 'Do not delete it. If two requests want this name, change one. After a restore from a backup, pause the request and correct the owner.',
    };
  }
  return {
    member,
    rank: 'lag',
    code: 'resource-missing',
    message: `${subject} does not exist, although the request lists it.`,
    fix: 'Crossplane creates it when it next reconciles the request. If it does not, look at the Events of the request.',
  };
}

/** Says that no cause was found, and why that may be. */
function unexplained(member: Member): Cause {
  const subject = describeMember(member);
  const common = { member, rank: 'unknown', code: 'cause-unknown' } as const;
  if (member.detail === UNREPORTED) {
    const fix = 'If it stays so, check that Crossplane runs, and that the XRD is Established.';
    return { ...common, message: `Crossplane has not reported on ${subject} yet.`, fix };
  }
  const found = member.detail;
  if (membersOf(member).some(({ state }) => state === 'unread')) {
    const message = `The cause is not in what was read of ${subject}.`;
    return { ...common, message, found, fix: 'Read the rest, which is named below.' };
  }
  const due = member.children.flatMap(({ key, detail }) => (detail === DUE ? [key] : []));
  if (due.length > 0) {
    const message = `In the simulator nothing holds up ${due.join(', ')} of ${subject}, and Crossplane has not composed that yet.`;
    return {
      ...common,
      message,
      found,
      fix: 'Run this again in a minute. If it stays so, check that Crossplane runs.',
    };
  }
  return {
    ...common,
    message: `No resource of ${subject} shows what it waits for.`,
    found,
    fix: member.isLeaving
      ? 'Run this again in a minute. If nothing has gone by then, look whether its Usages form a circle.'
      : 'Run this again in a minute. If it stays so, check how the Composition decides that a resource is ready: Crossplane counts only those that the pipeline marks.',
  };
}
