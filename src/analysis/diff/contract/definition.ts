import { connectionKeysOf } from '../../../core/manifests/index.js';
import { PROTECTED_WHEN_ANNOTATION } from '../../../core/model/conventions.js';
import { canonicalJson, jsonEqual, listOf, mapOf, parseJson, textOf, type Json } from '../../../core/model/json.js';
import type { KindNames, Xrd } from '../../../core/model/objects.js';
import { scopeOf } from '../../../apiserver/schema/index.js';
import { howChanged, quote, type Difference, type Verdict } from './difference.js';

interface Setting {
  readonly code: string;
  readonly label: string;
  readonly read: (xrd: Xrd) => Json | undefined;
  readonly verdict: Verdict | ((from: Json | undefined, to: Json | undefined) => Verdict);
  readonly consequence: string;
  /** @default they are equal */
  readonly isSame?: (from: Json | undefined, to: Json | undefined) => boolean;
}

const NEW_REQUESTS_ONLY = 'Live requests keep what they have; new and recreated ones take it.';
const NAMES = ['kind', 'plural', 'singular', 'listKind', 'shortNames', 'categories'] as const;

function nameOf(names: KindNames | undefined, name: (typeof NAMES)[number]): Json | undefined {
  if (!names) return undefined;
  const implied = {
    ...names,
    singular: names.singular ?? names.kind.toLowerCase(),
    listKind: names.listKind ?? `${names.kind}List`,
  };
  return implied[name]?.length === 0 ? undefined : implied[name];
}

function immutable(code: string, label: string, read: Setting['read']): Setting {
  return { code, label, read, verdict: 'breaking', consequence: 'Crossplane refuses this change to an existing XRD.' };
}

const SETTINGS: readonly Setting[] = [
  immutable('group-changed', 'group', ({ spec }) => spec.group),
  immutable('scope-changed', 'scope', scopeOf),
  ...NAMES.map((name) => immutable('names-changed', name, ({ spec }) => nameOf(spec.names, name))),
  {
    code: 'claim-changed',
    label: 'claim',
    read: ({ spec }) => spec.claimNames && NAMES.flatMap((name) => nameOf(spec.claimNames, name) ?? []),
    verdict: (from) => (from === undefined ? 'safe' : 'breaking'),
    consequence: '',
  },
  {
    code: 'default-composition-changed',
    label: 'default Composition',
    read: ({ spec }) => spec.defaultCompositionRef?.name,
    verdict: 'safe',
    consequence: NEW_REQUESTS_ONLY,
  },
  {
    code: 'enforced-composition-changed',
    label: 'enforced Composition',
    read: ({ spec }) => spec.enforcedCompositionRef?.name,
    verdict: (_, to) => (to === undefined ? 'safe' : 'breaking'),
    consequence: 'An enforced Composition overrides the choice of every request, live ones too.',
  },
  {
    code: 'default-channel-changed',
    label: 'default revision selector',
    read: ({ spec }) => spec.defaultCompositionRevisionSelector?.matchLabels,
    verdict: 'safe',
    consequence: 'It applies to requests that have no selector yet.',
  },
  {
    code: 'default-changed',
    label: 'default update policy',
    read: ({ spec }) => spec.defaultCompositionUpdatePolicy ?? 'Automatic',
    verdict: 'breaking',
    consequence: 'It decides whether a request follows changes to its Composition.',
  },
  {
    code: 'default-changed',
    label: 'default delete policy of claims',
    read: ({ spec }) => spec.defaultCompositeDeletePolicy ?? 'Background',
    verdict: 'breaking',
    consequence: '',
  },
  {
    code: 'conversion-changed',
    label: 'conversion',
    read: (xrd) => (hasWebhook(xrd) ? xrd.spec.conversion : undefined),
    verdict: 'undecided',
    consequence: 'Git does not say what a webhook does.',
  },
  {
    code: 'protection-changed',
    label: 'condition that protects a request from deletion',
    read: ({ metadata }) => metadata.annotations?.[PROTECTED_WHEN_ANNOTATION],
    verdict: (from, to) =>
      protectedValues(from).every((value) => protectedValues(to).includes(value)) ? 'safe' : 'breaking',
    isSame: (from, to) => jsonEqual(protectedValues(from), protectedValues(to)),
    consequence: '',
  },
];

/** Each field and value of a `protectWhen` annotation, in an order of their own. */
function protectedValues(annotation: Json | undefined): string[] {
  return Object.entries(mapOf(parseJson(textOf(annotation))))
    .flatMap(([field, values]) => listOf(values).map((value) => canonicalJson([field, value])))
    .toSorted();
}

export function hasWebhook(xrd: Xrd): boolean {
  return xrd.spec.conversion?.strategy === 'Webhook';
}

/** What differs in an XRD outside its versions. */
export function compareDefinitions(base: Xrd, head: Xrd): Difference[] {
  const settings = SETTINGS.flatMap(({ code, label, read, verdict, consequence, isSame = jsonEqual }): Difference[] => {
    const [from, to] = [read(base), read(head)];
    if (isSame(from, to)) return [];
    const message = `The ${label} ${howChanged(from, to)}. ${consequence}`.trim();
    return [{ code, verdict: typeof verdict === 'string' ? verdict : verdict(from, to), message, from, to }];
  });
  return [...settings, ...compareConnectionKeys(base, head)];
}

function compareConnectionKeys(base: Xrd, head: Xrd): Difference[] {
  const [from, to] = [connectionKeysOf(base), connectionKeysOf(head)];
  const difference = (key: string, verb: string, verdict: Verdict): Difference => ({
    code: `connection-key-${verb}`,
    verdict,
    message: `The connection key ${quote(key)} was ${verb}.`,
  });
  // In a v1 XRD the list is a filter, and no list lets every key through.
  if (from.length === 0 && head.spec.connectionSecretKeys?.length) {
    const message = `The connection Secret held every key, and is now limited to ${to.map(quote).join(', ')}.`;
    return [{ code: 'connection-keys-limited', verdict: 'undecided', message }];
  }
  return [
    ...from.filter((key) => !to.includes(key)).map((key) => difference(key, 'removed', 'breaking')),
    ...to.filter((key) => !from.includes(key)).map((key) => difference(key, 'added', 'safe')),
  ];
}
