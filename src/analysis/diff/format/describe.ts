// The sentences that every format shares. They are plain text: each format escapes them.
import { count } from '../../../core/findings/text.js';
import type { Json } from '../../../core/model/json.js';
import { asWritten } from '../../shared/markdown.js';
import { HIDDEN } from '../../../core/model/secrets.js';
import { byCodeUnit } from '../fingerprint.js';
import {
  NEW_REQUESTS_DIFFER,
  GRADES,
  type ContractChange,
  type Effect,
  type Grade,
  type HeldBack,
  type InCluster,
  type DiffReport,
  type Sourced,
} from '../report.js';
import { functionsNotCompared } from '../running-functions.js';
import { countRequests, gapsOf } from './clusters.js';

const LONGEST_VALUE = 120;
const NAMED_REQUESTS = 5;

const GRADE_LABELS: Partial<Record<Grade, string>> = { updated: 'updated in place', ignored: 'not applied' };

/** A change or an effect, ready to print. */
export interface Item extends InCluster, Sourced {
  readonly id: string;
  readonly code: string;
  readonly label: string;
  readonly where: readonly string[];
  readonly headline: string;
  readonly details: readonly string[];
  /** Some of the requests that an effect reaches. */
  readonly reach?: string;
  /** What its acknowledgement calls it, where that covers several items. */
  readonly change?: string;
  readonly fix?: string;
  readonly witness?: ContractChange['witness'];
  readonly blocking: boolean;
  readonly acknowledged?: string;
}

export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

function showValue(value: Json | undefined): string {
  if (value === undefined) return '(unset)';
  if (value === HIDDEN || (typeof value === 'string' && /^<[^<>\n]+ status\.[^<>\n]+>$/.test(value))) return value;
  return asWritten(value);
}

/** Both values, cut so that the place where they part stays in view. */
function showValues(from: Json | undefined, to: Json | undefined): string {
  const [before, after] = [showValue(from), showValue(to)];
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const skip = Math.max(before.length, after.length) > LONGEST_VALUE && same > LONGEST_VALUE / 2 ? same - 20 : 0;
  return [before, after].map((text) => shorten(skip ? `…${text.slice(skip)}` : text, LONGEST_VALUE)).join(' → ');
}

function nameSome(requests: readonly string[], source: Source): string {
  const plainest = (): string[] => requests.toSorted((left, right) => left.length - right.length).slice(0, 1);
  const named = source === 'cases' ? plainest() : requests.slice(0, NAMED_REQUESTS);
  const rest = requests.length - named.length;
  return `${named.join(', ')}${rest > 0 ? `${source === 'cases' ? ';' : ''} and ${rest} more` : ''}`;
}

type Source = DiffReport['checked']['source'];

function sourceOf({ cluster, derived }: InCluster, report: DiffReport): Source {
  return cluster === undefined ? report.checked.source : derived ? 'cases' : 'requests';
}

function noun(source: Source): string {
  return source === 'cases' ? 'derived request' : 'request';
}

export function objectItems({ objects }: DiffReport): Item[] {
  return objects.map((change) => {
    const { id, grade, action, kind, namespace, name, file, field, from, to, message } = change;
    const alike = change.blocking ? objects.filter((other) => other.id === id) : [];
    const what = field === undefined ? action : `${field} ${showValues(from, to)}`;
    const label = grade.replace('-', ' ');
    return {
      ...change,
      code: grade,
      label,
      where: [file, `${kind} ${[namespace ?? [], name].flat().join('/')}`],
      headline: what,
      details: grade === 'simulated' ? [] : [message],
      change:
        alike.length > 1
          ? `${label}: ${file}: ${what} on ${count(alike.length, 'object')} (${nameSome(
              alike.map((it) => it.name),
              'requests',
            )})`
          : undefined,
    };
  });
}

export function contractItems(report: DiffReport): Item[] {
  return report.contract.map((change) => ({
    ...change,
    label: change.verdict,
    where: [[change.product, change.versions.join(', ')].join(' ').trim(), change.field ?? []].flat(),
    headline: change.message,
    details: [],
  }));
}

export function effectItems(report: DiffReport): Item[] {
  const removed = new Map(report.effects.filter(({ removal }) => removal).map((effect) => [effect.id, effect]));
  const removals = new Map(
    [...removed].map(([id, effect]) => [id, effect.risky ? describeRemoval(effect, report) : undefined]),
  );
  return report.effects.map((effect) => ({
    ...effect,
    code: effect.grade,
    label: effectLabel(effect),
    where: [[effect.product, effect.variant ?? []].flat().join('/'), resourceName(effect) ?? []].flat(),
    headline: `${whatChanges(effect)} on ${count(effect.requests.length, noun(sourceOf(effect, report)))}`.trim(),
    details:
      effect.message === undefined
        ? []
        : [effect.varies && effect.field === undefined ? `For the first of them: ${effect.message}` : effect.message],
    reach: nameSome(effect.requests, sourceOf(effect, report)),
    change: effect.removal && removals.get(effect.id),
  }));
}

/** The requests that go and what they take along, data first. */
function describeRemoval(removal: Effect & InCluster, report: DiffReport): string {
  const { id, product, cluster } = removal;
  const source = sourceOf(removal, report);
  const effects = report.effects.filter((effect) => effect.id === id);
  const requests = [...new Set(effects.flatMap((effect) => effect.requests))].toSorted(byCodeUnit);
  const fates = [true, false].flatMap((holdsData) =>
    GRADES.flatMap((grade) => {
      const alike = effects.filter((effect) => effect.grade === grade && (effect.holdsData ?? false) === holdsData);
      const keys = [...new Set(alike.flatMap(({ key }) => key ?? []))];
      return keys.length === 0 ? [] : [`${grade}${holdsData ? ' with data' : ''}: ${keys.join(', ')}`];
    }),
  );
  const named = `${cluster === undefined ? '' : `${cluster}: `}${nameSome(requests, source)}`;
  return [`removed: ${count(requests.length, noun(source))} of ${product} (${named})`, ...fates].join('; ');
}

function effectLabel({ grade, key }: Effect): string {
  return grade === 'updated' && key === undefined ? grade : (GRADE_LABELS[grade] ?? grade);
}

function resourceName({ key, kind, holdsData }: Effect): string | undefined {
  return key === undefined ? undefined : `${key} (${kind}${holdsData ? ', holds data' : ''})`;
}

function whatChanges(effect: Effect): string {
  if (effect.field === undefined) return '';
  const field = effect.field.replace(/^spec\.forProvider\./, '');
  const values = showValues(effect.from, effect.to);
  return effect.varies ? `${field} changes by request, such as ${values},` : `${field} ${values}`;
}

export function describeHeldBack(held: HeldBack & InCluster, report: DiffReport): string {
  const { cluster, composition, reason, requests } = held;
  const source = sourceOf(held, report);
  const place = [cluster ?? [], composition].flat().join(' › ');
  return `${place}: ${count(requests.length, noun(source))} held back, ${reason} (${nameSome(requests, source)})`;
}

/** What follows the label on an item's first line. */
export function title({ cluster, where, headline }: Item): string {
  return `${[cluster ?? [], ...where].flat().join(' › ')}${headline.startsWith('on ') ? '' : ':'} ${headline}`;
}

/** What follows the title, up to the witness. */
export function explanation({ details, reach, fix, acknowledged, source }: Item): string[] {
  const last = acknowledged === undefined ? fix && `fix: ${fix}` : `acknowledged: ${acknowledged}`;
  return [...details, reach, source && `at ${source.file}:${source.line}:${source.column}`, last].filter(
    (line) => line !== undefined,
  );
}

export function summarizeDiff(report: DiffReport): string {
  const { contract, effects, objects, clusters, checked } = report;
  const judged = [...new Map([...contract, ...effects, ...objects].map((change) => [change.id, change])).values()];
  const blocking = judged.filter((change) => change.blocking).length;
  const acknowledged = judged.filter((change) => change.acknowledged !== undefined).length;
  const inClusters = (kind: 'requests' | 'derived'): number => clusters.reduce((sum, it) => sum + it.checked[kind], 0);
  const real = checked.source === 'cases' ? inClusters('requests') : checked.count - inClusters('derived');
  const all = checked.count === 0 ? count(0, noun(checked.source)) : countRequests(real, checked.count - real);
  // "No effect" would be read as a verdict on the whole change.
  const others = objects.filter(({ grade }) => grade !== 'simulated');
  const running = functionsNotCompared(report);
  const newDiffer = report.notes.some(({ code }) => code === NEW_REQUESTS_DIFFER);
  return [
    contract.length === 0 ? 'No change to any contract.' : `${count(contract.length, 'contract change')}.`,
    effects.length === 0
      ? others.length + running.length === 0 && !newDiffer
        ? `No effect on ${all}.`
        : `The simulation of ${all} shows no difference.`
      : `${count(effects.length, 'effect')} on ${checked.affected} of ${real > 0 && real < checked.count ? `${count(checked.count, 'request')}, ${checked.count - real} of them derived` : all}.`,
    others.length > 0 ? `${count(others.length, 'other change')}.` : [],
    gapsOf(report),
    newDiffer ? 'New requests would differ.' : [],
    running.length > 0 ? `A change to ${running.join(' or ')} itself would not show.` : [],
    acknowledged > 0 ? `${acknowledged} acknowledged.` : [],
    blocking > 0 ? `${count(blocking, 'change needs', 'changes need')} an acknowledgement.` : [],
  ]
    .flat()
    .join(' ');
}

export function allItems(report: DiffReport): Item[] {
  return [...contractItems(report), ...objectItems(report), ...effectItems(report)];
}
