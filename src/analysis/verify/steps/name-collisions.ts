import { mapOf, type Json } from '../../../core/model/json.js';
import { nameOf, namespaceOf, type Manifest } from '../../../core/model/objects.js';
import { admit } from '../../../apiserver/schema/index.js';
import { show } from '../../../apiserver/schema/problem.js';
import type { Simulation } from '../../../simulator/index.js';
import { usedNamesOf, type UsedName } from '../checks/names.js';
import type { Symptom, Trial } from '../trial.js';
import { otherEnd } from '../twin.js';

const FIX = 'Derive it with `cloudName`, or add a hash of the namespace and the name.';

interface RequestNames {
  readonly title: string;
  readonly names: readonly UsedName[];
}

/** Runs the same request under other names, which must share nothing with it. Returns whether its names were new. */
export function tryOtherNames(trial: Trial, converged: Simulation): boolean {
  trial.step = undefined;
  const { admitted } = trial.given;
  const [namespace, name] = [namespaceOf(admitted), nameOf(admitted)];
  const own = { title: titleOf(admitted), names: usedNamesOf(converged) };
  checkSiblings(trial, own.names);
  // Most cases take the same names as an earlier one.
  const isNew = (prefix: string, text: (used: UsedName) => string): boolean =>
    own.names.map((used) => trial.notes.isFirst(`${prefix} ${text(used)}`)).includes(true);
  if (!isNew('twin', ({ id }) => withoutTexts(id, admitted.spec))) return false;
  const as = (otherNamespace: string, otherName: string): RequestNames | undefined =>
    namesUnder(trial, otherNamespace, otherName, own.names.length);
  if (namespace !== '') compare(trial, own, as(otherEnd(namespace), name));
  compare(trial, own, as(namespace, otherEnd(name)));
  if (namespace !== '' && isNew('joined', ({ key, path }) => `${trial.pattern(key)} ${path.join()}`)) {
    const [left, right] = [as(`${namespace}-x`, name), as(namespace, `x-${name}`)];
    compare(trial, left, right, { severity: 'warning', code: 'name-ambiguous' });
  }
  return true;
}

/** The id without its name, if that name just repeats a field of the spec. One value of the field stands for all. */
function withoutTexts(id: string, spec: Json | undefined): string {
  const name = id.slice(id.lastIndexOf(' ') + 1);
  return Object.values(mapOf(spec)).includes(name) ? id.slice(0, -name.length) : id;
}

function titleOf(request: Manifest): string {
  return [namespaceOf(request), nameOf(request)].filter((part) => part !== '').join('/');
}

/** The names that the same request uses under another namespace and name. It runs until it has `count` of them. */
function namesUnder(trial: Trial, namespace: string, name: string, count: number): RequestNames | undefined {
  const { space } = trial.subject;
  const { admitted } = trial.given;
  const request = { ...admitted, metadata: { ...mapOf(admitted.metadata), name, ...(namespace && { namespace }) } };
  if (admit(space.kind, request).problems.length > 0) return undefined;
  const simulation = trial.start(request);
  trial.reconciles += simulation.converge({ until: () => usedNamesOf(simulation).length >= count }).steps.length;
  return { title: titleOf(request), names: usedNamesOf(simulation) };
}

function compare(
  trial: Trial,
  left: RequestNames | undefined,
  right: RequestNames | undefined,
  kind: Partial<Symptom> = {},
): void {
  if (!left || !right) return;
  const taken = new Set(right.names.map(({ id }) => id));
  const shared = left.names.filter(({ id }) => taken.has(id));
  // A child with a fixed name collides only because its parent does.
  const parents = shared.filter((used) => !shared.some((other) => other !== used && isChild(used, other)));
  for (const { member, key, path, name, thing, isGuess } of parents.length > 0 ? parents : shared) {
    if (kind.code !== undefined && trial.has('name-collision')) return;
    const message = `The requests ${left.title} and ${right.title} both get this name, so they share ${thing}.`;
    const severity = isGuess === true ? 'warning' : 'error';
    const symptom = { code: 'name-collision', severity, key, path, message, found: show(name), fix: FIX } as const;
    trial.report({ ...symptom, cause: trial.pattern(key), ...kind }, member);
  }
}

function isChild(used: UsedName, parent: UsedName): boolean {
  return parent.id.startsWith('cloud ') && used.key !== parent.key && used.id.includes(`${parent.name}"`);
}

/** Reports a name that one request uses twice. The simulator itself reports that for objects in the cluster. */
function checkSiblings(trial: Trial, names: readonly UsedName[]): void {
  const first = new Map<string, UsedName>();
  for (const used of names) {
    const { id, member, key, path, name, thing, isGuess } = used;
    const other = first.get(id);
    if (!other) first.set(id, used);
    else if (isGuess !== true && !(id.startsWith('cluster ') && other.member === member)) {
      const message = `"${[...other.member.keys, other.key].join('/')}" has this name too, so they share ${thing}.`;
      trial.report(
        { code: 'name-collision', key, path, message, found: show(name), cause: trial.pattern(key) },
        member,
      );
    }
  }
}
