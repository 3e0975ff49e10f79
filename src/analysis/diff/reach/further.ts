// Derived requests beyond the cases of the contract: for the branches that those leave out, and for changed keys of the environment.
import type { Case } from '../../../apiserver/cases/index.js';
import { leadingCases } from '../../../apiserver/cases/leading.js';
import type { Finding } from '../../../core/findings/finding.js';
import type { StepBranch } from '../../../core/model/branch.js';
import { canonicalJson, jsonEqual, type Json } from '../../../core/model/json.js';
import { nameOf, type Manifest, type Xrd } from '../../../core/model/objects.js';
import type { Reach } from '../../reach/branches.js';
import { editsWithKey } from '../../reach/edits.js';
import { BranchSearch, edited, type Candidate, type SearchArea } from '../../reach/search.js';
import { derivedCases, livePairs } from '../effects/derived.js';
import { rememberedFor } from '../effects/remembered.js';
import type { RequestPair } from '../effects/requests.js';
import { orFailure, refusalAsNew } from '../effects/run.js';
import type { Sides } from '../sides.js';
import { takenInPassing } from './passing.js';
import { changedSelectable } from './selected-configs.js';
import { changedBranches, isTaken, type Revision } from './taken.js';

const MOST_KEYS = 24;

export function furtherPairs(
  revisions: readonly Sides<Revision>[],
  taken: ReadonlySet<string>,
): { pairs: RequestPair[]; findings: Finding[] } {
  const findings: Finding[] = [];
  const pairs = revisions.flatMap(({ base, head }) => {
    const [before, after] = [areaOf(base), areaOf(head)];
    if (!before || !after) return [];
    const keys = changedKeys({ base, head });
    if (keys.length > MOST_KEYS) findings.push(tooManyKeys(keys));
    const { found, known } = searchBase(base, before, taken);
    const isSame =
      jsonEqual(base.platform.environment, head.platform.environment) && changedBranches(head, base).length === 0;
    const candidates = [
      ...found,
      ...(isSame
        ? []
        : rememberedFor('head search', [base, head], taken, () => search(head, after, taken, known, base).found)),
      ...keys.slice(0, MOST_KEYS).flatMap((key) => withKey(before, key)),
    ];
    // Only a request that the base accepts can be live.
    const live = candidates.filter(({ request }) => !refusalAsNew(base.platform, request));
    const distinct = [
      ...new Map(live.map((it) => [canonicalJson(it.request), { ...it, isExtra: true } as const])).values(),
    ];
    return livePairs(before.xrd, { base: base.composition, head: head.composition }, distinct);
  });
  return { pairs, findings };
}

function areaOf({ platform, composition }: Revision): (SearchArea & { readonly xrd: Xrd }) | undefined {
  const xrd = platform.xrdOf(composition.spec.compositeTypeRef);
  if (!xrd) return undefined;
  const { space, cases } = derivedCases(xrd);
  return space && cases.length > 0 ? { platform, composition, xrd, space, cases } : undefined;
}

/** Gives the signatures of the branches that are reached, in place of their ids. */
function searchBase(
  base: Revision,
  area: SearchArea,
  taken: ReadonlySet<string>,
): { found: Case[]; known: Set<string> } {
  return rememberedFor('base search', [base], taken, () => {
    const { found, reach } = search(base, area, taken, new Set());
    return {
      found,
      known: new Set([...base.steps.keys()].filter((it) => reach.has(it)).map(({ signature }) => signature)),
    };
  });
}

/** `known` holds the signatures of branches that a request has reached on the other side. */
function search(
  revision: Revision,
  area: SearchArea,
  taken: ReadonlySet<string>,
  known: ReadonlySet<string>,
  earlier?: Revision,
): { found: Case[]; reach: Reach } {
  const all = [...revision.steps.keys()];
  // A new call of `fail` may stop a request that works today.
  const changed = new Set(earlier ? changedBranches(revision, earlier) : []);
  const open = all.filter((it) => !isTaken(it, revision, taken) && (!it.onlyFails || changed.has(it)));
  const unknown = open.filter(({ signature }) => !known.has(signature));
  const leading = [...leadingCases(area.space, area.cases)].map(({ request }) => request);
  const reach = takenInPassing(revision, leading, unknown);
  for (const branch of all) if (isTaken(branch, revision, taken)) reach.add(branch.id);
  const around = new Set(unknown.flatMap(withParents));
  const wanted = all.filter((branch) => around.has(branch) && !reach.has(branch));
  // A Composition that no case could run, such as one with an unknown function, has nothing to search in.
  const hasRun = all.some((branch) => reach.has(branch));
  const found = hasRun ? orFailure(() => new BranchSearch(area, wanted, reach).followClues().found) : [];
  return { found: Array.isArray(found) ? found : [], reach };
}

function withParents(branch: StepBranch): StepBranch[] {
  return [branch, ...(branch.parent ? withParents(branch.parent) : [])];
}

/** The keys and list items of the environment under which something changes, and the labels that select those objects. */
function changedKeys({ base, head }: Sides<Revision>): string[] {
  const text = JSON.stringify([base.composition.spec, head.composition.spec]);
  const spelt = new Set(text.split(/[^\w-]+/));
  const leavesOf = ({ platform }: Revision): Map<string, string[]> =>
    new Map(
      platform.environment
        .filter((object) => text.includes(JSON.stringify(nameOf(object))) || text.includes('matchLabels'))
        .flatMap((object: Manifest) =>
          leavesIn(object.data, []).map(
            ([words, value]) => [JSON.stringify([nameOf(object), words, value]), words] as const,
          ),
        ),
    );
  const [before, after] = [leavesOf(base), leavesOf(head)];
  const changed = [...before, ...after].filter(([leaf]) => before.has(leaf) !== after.has(leaf));
  // A key at the top that the template names is a field, which every request reads alike.
  const keys = changed.flatMap(([, words]) => words.filter((word, at) => at > 0 || !spelt.has(word)));
  const labels = changedSelectable({ base: base.platform, head: head.platform }).values();
  return [...new Set([...keys, ...(text.includes('"environmentConfigs":') ? [...labels].flat() : [])])];
}

function leavesIn(node: Json | undefined, words: string[]): [string[], Json | undefined][] {
  if (Array.isArray(node))
    return node.flatMap((item) => leavesIn(item, typeof item === 'string' ? [...words, item] : words));
  if (typeof node !== 'object' || node === null) return [[words, node]];
  return Object.entries(node).flatMap(([key, value]) => leavesIn(value, [...words, key]));
}

function withKey({ space, cases: [smallest] }: SearchArea, key: string): Candidate[] {
  return smallest ? editsWithKey(space, key).map((edit) => edited(smallest, edit)) : [];
}

function tooManyKeys(keys: readonly string[]): Finding {
  const message = `${keys.length} keys of the environment change, and requests were derived for only the first ${MOST_KEYS}.`;
  return { code: 'partial-coverage', severity: 'warning', message, fix: 'Give the real requests with --requests.' };
}
