// Names, selectors and references: the changes that Crossplane does not carry over to a live object.
import { fromBase64 } from '../../../core/model/encoding.js';
import {
  isJsonObject,
  jsonEqual,
  mapOf,
  valueAt,
  type FieldPath,
  type Json,
  type JsonObject,
} from '../../../core/model/json.js';
import { groupKindOf, hasLabels, nameOf, namespaceOf, type Manifest } from '../../../core/model/objects.js';
import { isSecret } from '../../../core/model/secrets.js';
import { isUsage, type Simulation } from '../../../simulator/index.js';
import type { Outcome } from '../report.js';
import type { Context } from './context.js';
import type { GradedChange } from './protection.js';
import { isLink, LINK } from '../../shared/links.js';

export type States = readonly [live: Simulation, next: Simulation];

/** The grade of a changed selector or reference, where it is not an update in place. */
export function linkGrading(
  context: Context,
  [live, next]: States,
  [from, to]: readonly [JsonObject, Manifest],
  path: FieldPath,
): GradedChange['grading'] | undefined {
  const depth = path.findIndex((step) => typeof step === 'string' && LINK.test(step));
  const [holder, name] = [path.slice(0, depth), String(path[depth])];
  // Applying a list replaces it, with the values resolved in it, so the provider resolves those again.
  if (depth === -1 || holder.some((step) => typeof step === 'number') || !isLink(context.head, to, [...holder, name]))
    return undefined;
  const stem = name.replace(LINK, '');
  const linksOf = (object: JsonObject): Json[] =>
    ['Ref', 'Refs', 'Selector'].flatMap((suffix) => valueAt(object, [...holder, stem + suffix]) ?? []);
  const [old, links] = [linksOf(from), linksOf(to)];
  const isStated = (object: JsonObject): boolean =>
    [stem, `${stem}s`].some((field) => valueAt(object, [...holder, field]) !== undefined);
  if (old.length === 0 || links.length === 0 || isStated(from) || isStated(to)) return undefined;
  if (isUsage(to) && links.some((link) => valueAt(link, ['name']) !== undefined)) return undefined;
  const [before, after] = [targetsOf(old, live), targetsOf(links, next)];
  const aims = (all: Json[]): Json => all.map((link) => ({ ...mapOf(link), policy: null }));
  if (jsonEqual(aims(old), aims(links)) || (before.length > 0 && jsonEqual(before, after))) return undefined;
  if (links.every((link) => valueAt(link, ['policy', 'resolve']) === 'Always')) {
    const field = [...holder, stem].join('.');
    if (!context.head.factsOf(to.apiVersion, to.kind).immutable?.includes(field)) return undefined;
    const message = `It now resolves to another ${stem}, which cannot change once the resource exists.`;
    return { grade: 'refused', risky: true, message };
  }
  return {
    grade: 'ignored',
    risky: true,
    message:
      'A selector or reference is resolved only once, so this is not applied: the live resource keeps what it points at, and only new requests follow the change.',
    fix: isUsage(to) ? 'Give the Usage a new key.' : 'Set policy.resolve: Always on it, or state the value itself.',
  };
}

/** The keys of the request's own resources that links name or select. */
function targetsOf(links: readonly Json[], { resources }: Simulation): string[] {
  const isTarget = (object: Manifest) => (link: Json) => {
    const { name, matchLabels } = mapOf(link);
    return name === undefined ? isJsonObject(matchLabels) && hasLabels(object, matchLabels) : name === nameOf(object);
  };
  return [...resources].flatMap(([key, { desired }]) => (links.some(isTarget(desired)) ? key : [])).toSorted();
}

/** Reports a new `metadata.name` or namespace under a live key. It blocks if anything comes to point at the new name. */
export function renameOutcomes({ secrets }: Context, states: States, key: string): Outcome[] {
  const [before, after] = states.map(({ last }) => last?.desired.get(key));
  if (!before || !after || groupKindOf(before.manifest) !== groupKindOf(after.manifest)) return [];
  // A namespaced request puts everything into its own namespace.
  const parts = namespaceOf(states[1].request) === '' ? (['name', 'namespace'] as const) : (['name'] as const);
  return parts.flatMap((part): Outcome[] => {
    const [from, to] = [before.stated[part], after.stated[part]];
    const kept = (part === 'name' ? nameOf : namespaceOf)(after.manifest);
    if (from === to || to === kept) return [];
    const risky = to !== '' && mentionsOf(states[1], to) > mentionsOf(states[0], to);
    const followed = risky ? ` Other fields now point at the new ${part}, where there is nothing.` : '';
    return [
      {
        grade: 'ignored',
        risky,
        field: `metadata.${part}`,
        from: from === '' ? undefined : secrets.text(from),
        to: to === '' ? undefined : secrets.text(to),
        message: `Crossplane never renames a live resource: it keeps the old ${part}, and only new requests get the new one.${followed}`,
        fix: risky
          ? `Keep the ${part}, or give the resource a new key, which deletes it and creates it again.`
          : undefined,
      },
    ];
  });
}

const WORD_COUNTS = new WeakMap<Simulation, Map<string, number>>();

/** How often a name stands in the resources and the status of a settled request, also as a part of a host name. */
function mentionsOf(state: Simulation, name: string): number {
  const counts = WORD_COUNTS.get(state) ?? new Map<string, number>();
  const add = (value: Json | undefined): void => {
    if (typeof value === 'object' && value !== null) return Object.values(value).forEach(add);
    for (const word of typeof value === 'string' ? (value.match(/[a-z\d.-]+/gi) ?? []) : []) {
      for (const part of new Set([word, ...word.split('.')])) counts.set(part, (counts.get(part) ?? 0) + 1);
    }
  };
  if (!WORD_COUNTS.has(state)) {
    add(state.last?.status);
    for (const { desired } of state.resources.values()) {
      const { metadata: _, ...body } = desired;
      add(isSecret(desired) ? [body, Object.values(mapOf(desired.data)).map(fromBase64)] : body);
    }
    WORD_COUNTS.set(state, counts);
  }
  return counts.get(name) ?? 0;
}
