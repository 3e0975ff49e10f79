// What is wrong with one resource, and what to do about it.
import { isManaged } from '../../../core/kinds/index.js';
import { isJsonObject, listOf, mapOf, textOf, type Json } from '../../../core/model/json.js';
import { nameOf, namespaceOf, type Manifest } from '../../../core/model/objects.js';
import { hasNoPolicies, PAUSED_ANNOTATION, releaseFailure, UNREPORTED } from '../health.js';
import { conditionOf, TYPES } from '../objects.js';
import type { Reader } from '../sources/reader.js';
import { idFrom, type ObjectId } from '../sources/source.js';
import type { Member } from '../tree.js';
import { describeMember, type Cause } from './cause.js';

const NO_PROVIDER_CONFIG = /ProviderConfig[\w.]* "[^"]*" not found/i;
const RETRIED = 'The provider tries again by itself.';

/** The first that matches an error says what to do. Providers have no error codes in common, so this goes by words. */
const FIXES: readonly (readonly [RegExp, string])[] = [
  [
    /cannot determine creation result/,
    'Look in the cloud whether it was created, and if so set its annotation crossplane.io/external-name. Then remove its annotation crossplane.io/external-create-pending. Do not delete it to try again.',
  ],
  [/Error acquiring the state lock/, 'Make sure that no apply runs, and release the lock with `tofu force-unlock`.'],
  [/deletion.?protection/i, 'If it is meant to go, turn off its deletion protection in spec.forProvider.'],
  [
    /Throttl|Rate exceeded|RequestLimitExceeded|TooManyRequests|rate_?limit_?exceeded/i,
    `The cloud limits how often it is called. ${RETRIED} If it lasts, have the provider poll less often.`,
  ],
  [/quota|LimitExceeded/i, `Raise that quota or free some of it, or ask for less. ${RETRIED}`],
  [
    /AccessDenied|Unauthori[sz]ed|AuthorizationFailed|PERMISSION_DENIED|not authorized|ExpiredToken|(retrieve|refresh cached) credentials/i,
    `Check the credentials of its provider config, and what they may do. ${RETRIED}`,
  ],
  [/already ?exists/i, 'Find out whose the existing one is. Then adopt it, or give this one another name.'],
  [/requires replacing it/, 'The cloud cannot make this change in place, so take it back.'],
];

export function paused(member: Member): Cause {
  const isByPolicy = member.object !== undefined && hasNoPolicies(member.object);
  return {
    member,
    rank: member.isRequest ? 'request' : 'resource',
    code: 'paused',
    message: `${describeMember(member)} is paused, so it is neither updated nor deleted.`,
    fix: `Find out why it was paused, and then ${isByPolicy ? 'fill its empty spec.managementPolicies' : `remove its annotation ${PAUSED_ANNOTATION}`}.`,
  };
}

export function stale(member: Member): Cause {
  const controller = member.isRequest ? 'Crossplane' : 'its controller';
  return {
    member,
    rank: 'lag',
    code: 'status-stale',
    message: `${describeMember(member)} has changed, and ${controller} has not reported on the change.`,
    found: member.detail,
    fix: `Wait a moment. If it stays so, check that ${controller} runs.`,
  };
}

/** What to do about an error of a provider. */
export function fixFor(error: string): string {
  const general = `Correct what it names, in the request, the Composition or the cloud. ${RETRIED}`;
  return FIXES.find(([pattern]) => pattern.test(error))?.[1] ?? general;
}

export async function failed(reader: Reader, member: Member, object: Manifest): Promise<Cause> {
  const [subject, error] = [describeMember(member), member.detail ?? ''];
  // The error may quote a value that the provider took from one of these, and what is known can be hidden.
  await Promise.all(secretsNamedIn(object.spec, namespaceOf(object)).map((id) => reader.get(id)));
  const common = { member, rank: 'resource', found: error } as const;
  if (NO_PROVIDER_CONFIG.test(error)) return { ...common, ...providerConfigMissing(member) };
  const message = `${subject} ${member.state === 'deleting' ? 'cannot be deleted' : 'has failed'}.`;
  if (isManaged(object) && conditionOf(object, 'Synced')?.status === 'False') {
    return { ...common, code: 'resource-failed', message, fix: fixFor(error) };
  }
  if (releaseFailure(object) !== undefined) {
    const fix = "Correct what it names, in the chart or its values. `helm history` shows the release's attempts.";
    return { ...common, code: 'resource-failed', message, fix };
  }
  const found = [error, ...(await podTroubles(reader, object))].join('\n');
  const fix = /Progress|progress|[Bb]ackoff/.test(error)
    ? 'Look at the Events and the logs of its pods.'
    : fixFor(error);
  return { ...common, code: 'resource-failed', message, found, fix };
}

export function providerConfigMissing(member: Member): Pick<Cause, 'code' | 'message' | 'fix'> {
  const { kind = 'ProviderConfig', name = 'default' } = mapOf(mapOf(member.object?.spec).providerConfigRef);
  const isLeaving = member.state === 'deleting';
  return {
    code: 'provider-config-missing',
    message: `${describeMember(member)} ${isLeaving ? 'cannot be deleted without' : 'needs'} the ${textOf(kind)} ${textOf(name)}, which does not exist.`,
    fix: isLeaving
      ? 'Create it again. Removing the finalizer instead leaves behind whatever the resource stands for.'
      : 'Create it, or correct the name in the Composition.',
  };
}

export async function waiting(reader: Reader, member: Member, object: Manifest): Promise<Cause> {
  const common = { member, code: 'resource-not-ready' } as const;
  const subject = describeMember(member);
  const pods = await podTroubles(reader, object);
  if (pods.length > 0) {
    const fix = 'Correct what they name, and look at their logs.';
    return { ...common, rank: 'resource', message: `The pods of ${subject} do not run.`, found: pods.join('\n'), fix };
  }
  if (member.detail === UNREPORTED) {
    const fix = `If it stays so, check that its ${isManaged(object) ? 'provider' : 'controller'} runs.`;
    return { ...common, rank: 'progress', message: `Nothing has reported on ${subject} yet.`, fix };
  }
  const { since, reason } = conditionOf(object, 'Ready') ?? {};
  // A resource that waits for a sibling's value says less than that sibling does.
  const isSecondary = conditionOf(object, 'Synced')?.status === 'False';
  let fix = `${isSecondary ? 'It waits for another resource' : 'It reports no error'}, so wait. If it takes too long, look at its Events.`;
  if (!isSecondary && isManaged(object) && reason === 'Unavailable') {
    fix =
      'It exists, and may be starting, stopped or broken. Look at its status.atProvider, and at what it stands for.';
  }
  return {
    ...common,
    rank: isSecondary ? 'unknown' : 'progress',
    message: `${subject} is not ready${since ? `, and has been so since ${since}` : ''}.`,
    found: member.detail,
    fix,
  };
}

/** Why the pods of a workload cannot start. A workload itself only says that they have not. */
async function podTroubles(reader: Reader, workload: Manifest): Promise<string[]> {
  const labels = mapOf(mapOf(mapOf(workload.spec).selector).matchLabels);
  if (!/^(apps|batch)\//.test(workload.apiVersion) || Object.keys(labels).length === 0) return [];
  const pods = (await reader.list(TYPES.pod, { namespace: namespaceOf(workload), labels })) ?? [];
  const troubles = new Map<string, string>();
  for (const pod of pods) {
    const { initContainerStatuses, containerStatuses } = mapOf(pod.status);
    const states = [...listOf(initContainerStatuses), ...listOf(containerStatuses)].map((it) => mapOf(it).state);
    const scheduled = conditionOf(pod, 'PodScheduled');
    const reports = [
      ...states.map((state) => mapOf(mapOf(state).waiting)),
      ...(scheduled?.status === 'False' ? [scheduled] : []),
    ];
    for (const { reason, message } of reports) {
      if (!message || troubles.has(textOf(reason))) continue;
      troubles.set(textOf(reason), `Pod ${nameOf(pod)}: ${textOf(reason)}: ${textOf(message)}`);
    }
  }
  return [...troubles.values()];
}

function secretsNamedIn(value: Json | undefined, namespace: string): ObjectId[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([field, member]) => {
    if (!/secret(Key|To)?Ref$/i.test(field) || !isJsonObject(member)) return secretsNamedIn(member, namespace);
    const id = idFrom(member, namespace);
    return id.name === '' ? [] : [{ ...TYPES.secret, name: id.name, namespace: id.namespace }];
  });
}
