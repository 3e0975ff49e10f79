// Why Crossplane cannot compose a request, and what else there is to know about how it runs it.
import { listOf, mapOf, textOf, type JsonObject } from '../../../core/model/json.js';
import { hasLabels, labelsOf, nameOf, namespaceOf, type Manifest } from '../../../core/model/objects.js';
import { bindingOf, compositeOf, COMPOSITION_LABEL, conditionOf, TYPES } from '../objects.js';
import type { Reader } from '../sources/reader.js';
import { isOfType, typeOf, uidOf } from '../sources/source.js';
import type { Member } from '../tree.js';
import { describeMember, type Cause } from './cause.js';
import { functionCauses, providersOfUnservedKind } from './packages.js';

const NO_COMPOSITION = /cannot (select|fetch) Composition|referenced composition is not compatible/;
const INVALID_RESOURCES = /Unsynced resources: (.*)|some resources were invalid, check events/;
const UNSERVED_KIND = /no matches for kind "(\w+)" in (?:version|group) "([^"/]+)/;

export async function requestCauses(reader: Reader, member: Member, request: Manifest): Promise<Cause[]> {
  const error = member.state === 'failed' ? (member.detail ?? '') : undefined;
  const [functions, revision] = await Promise.all([
    functionCauses(reader, member, error),
    oldRevision(reader, member, request),
  ]);
  const isExplained = error === undefined || functions.some(({ rank }) => rank === 'request');
  return [...(isExplained ? [] : await errorCauses(reader, member, request, error)), ...functions, ...revision];
}

async function errorCauses(reader: Reader, member: Member, request: Manifest, error: string): Promise<Cause[]> {
  const subject = describeMember(member);
  const common = { member, rank: 'request', found: error } as const;
  const until = 'Until then, changes to the request do not reach its resources.';
  if (error.includes('returned a fatal result')) {
    const message = `The pipeline of ${subject} fails.`;
    return [{ ...common, code: 'reconcile-failed', message, fix: `Correct what it names. ${until}` }];
  }
  if (NO_COMPOSITION.test(error)) return [{ ...common, ...(await noComposition(reader, member, request, error)) }];
  const invalid = INVALID_RESOURCES.exec(error);
  if (invalid) {
    return [
      {
        ...common,
        code: 'resource-refused',
        message: `The API server refuses what ${subject} composes.`,
        found: (await refusals(reader, request, invalid[1])) ?? error,
        fix: 'Correct the Composition, or the value of the request that ends up in that field.',
      },
    ];
  }
  const [, kind, group] = UNSERVED_KIND.exec(error) ?? [];
  if (kind !== undefined && group !== undefined) {
    const unserved: Cause = {
      ...common,
      code: 'kind-not-served',
      message: `${subject} needs the kind ${kind}.${group}, which the cluster does not serve.`,
      fix: 'Install its provider, and list the kind in a ManagedResourceActivationPolicy.',
    };
    return [...(await providersOfUnservedKind(reader, member, group)), unserved];
  }
  const fix = /is forbidden: User/.test(error)
    ? 'Give Crossplane that permission, in a ClusterRole with the label rbac.crossplane.io/aggregate-to-crossplane.'
    : `Correct what it names. ${until}`;
  return [{ ...common, code: 'reconcile-failed', message: `Crossplane cannot reconcile ${subject}.`, fix }];
}

async function noComposition(
  reader: Reader,
  member: Member,
  request: Manifest,
  error: string,
): Promise<Pick<Cause, 'code' | 'message' | 'expected' | 'fix'>> {
  const binding = bindingOf(request);
  const subject = describeMember(member);
  const name = textOf(mapOf(binding.compositionRef).name);
  if (/CompositionRevision|composition revision/.test(error) && name !== '') {
    const pinned = binding.compositionUpdatePolicy === 'Manual' && textOf(mapOf(binding.compositionRevisionRef).name);
    const labels = labelText(mapOf(mapOf(binding.compositionRevisionSelector).matchLabels));
    const wish = pinned ? `the revision ${pinned}` : `a revision${labels && ` with the labels ${labels}`}`;
    return {
      code: 'revision-missing',
      message: `${subject} asks for ${wish} of Composition ${name}, and Crossplane gets none.`,
      fix: 'Publish such a revision, or change what the request asks for.',
    };
  }
  const { group, kind } = typeOf(request);
  const offered = ((await reader.list(TYPES.composition)) ?? []).filter(({ spec }) => {
    const type = typeOf(mapOf(mapOf(spec).compositeTypeRef));
    return type.group === group && type.kind === kind;
  });
  const labels = labelText(mapOf(mapOf(binding.compositionSelector).matchLabels));
  const wish = name === '' ? `a Composition${labels && ` with the labels ${labels}`}` : `the Composition ${name}`;
  const choices = offered.map((each) => `${nameOf(each)} (${labelText(labelsOf(each)) || 'no labels'})`).sort();
  return {
    code: 'composition-missing',
    message: `${subject} asks for ${wish}, and Crossplane gets none that fits.`,
    expected: choices.length > 0 ? `one of ${choices.join(', ')}` : undefined,
    fix:
      listOf(binding.resourceRefs).length > 0
        ? 'Restore that Composition. Moving the request to another one deletes the resources that the other lacks.'
        : 'Correct the choice in the request, or install such a Composition.',
  };
}

/** Crossplane puts the API server's words only into Events. Of each resource that is still refused, the last counts. */
async function refusals(reader: Reader, request: Manifest, unsynced?: string): Promise<string | undefined> {
  const events = await reader.list(TYPES.event, {
    namespace: namespaceOf(request) || 'default',
    about: uidOf(request),
  });
  const timeOf = (event: Manifest): string =>
    textOf(mapOf(event.series).lastObservedTime ?? event.lastTimestamp ?? event.eventTime);
  const keys = unsynced?.split(/,? and |, /);
  const last = new Map<string, string>();
  for (const event of (events ?? []).toSorted((left, right) => timeOf(left).localeCompare(timeOf(right)))) {
    const message = textOf(event.message);
    const key = /cannot apply composed resource "(.*?)"/.exec(message)?.[1];
    const isCurrent = keys ? key !== undefined && keys.includes(key) : message.includes(' is invalid');
    if (event.type === 'Warning' && isCurrent) last.set(keys ? (key ?? '') : '', message);
  }
  return [...last.values()].join('\n') || undefined;
}

async function oldRevision(reader: Reader, member: Member, request: Manifest): Promise<Cause[]> {
  const { revision } = member;
  if (!revision || !isOfType(revision, TYPES.revision) || compositeOf(request)) return [];
  const composition = textOf(labelsOf(revision)[COMPOSITION_LABEL]);
  const numberOf = ({ spec }: Manifest): number => Number(mapOf(spec).revision ?? 0);
  const all = (await reader.list(TYPES.revision, { labels: { [COMPOSITION_LABEL]: composition } })) ?? [];
  const [latest] = all.toSorted((left, right) => numberOf(right) - numberOf(left));
  if (!latest || numberOf(latest) <= numberOf(revision)) return [];
  const { compositionUpdatePolicy, compositionRevisionSelector } = bindingOf(request);
  const labels = mapOf(mapOf(compositionRevisionSelector).matchLabels);
  let fix = 'Crossplane moves it to the latest revision when it next reconciles it.';
  if (compositionUpdatePolicy === 'Manual') {
    fix = `Its compositionUpdatePolicy is Manual. To move it, set its compositionRevisionRef to ${nameOf(latest)}.`;
  } else if (!hasLabels(latest, labels)) {
    fix = `It follows revisions with the labels ${labelText(labels)}. To move it, give the Composition those labels.`;
  }
  const message = `${describeMember(member)} runs revision ${numberOf(revision)} of Composition ${composition}, and the latest is ${numberOf(latest)}.`;
  return [{ member, rank: 'note', code: 'old-revision', message, fix }];
}

/** `isCause`: the request disagrees with its resources, and nothing else explains that. */
export function openCircuit(member: Member, request: Manifest, isCause: boolean): Cause[] {
  const responsive = conditionOf(request, 'Responsive');
  if (responsive?.status !== 'False') return [];
  return [
    {
      member,
      rank: isCause ? 'lag' : 'note',
      code: 'circuit-open',
      message: `The circuit breaker of ${describeMember(member)} is open, so its status can lag behind its resources.`,
      found: responsive.text,
      fix: 'It closes by itself, by default after five minutes. If it opens again, stop what keeps writing that object, or start Crossplane with a larger --circuit-breaker-burst.',
    },
  ];
}

function labelText(labels: JsonObject): string {
  return Object.entries(labels)
    .map(([name, value]) => `${name}=${textOf(value)}`)
    .join(',');
}
