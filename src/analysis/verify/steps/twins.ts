import { mapOf, type Json } from '../../../core/model/json.js';
import { nameOf, namespaceOf, type Manifest } from '../../../core/model/objects.js';
import { admit } from '../../../apiserver/schema/index.js';
import { show } from '../../../apiserver/schema/problem.js';
import type { Simulation } from '../../../simulator/index.js';
import { claimsOf, type Claim } from '../checks/names.js';
import type { Symptom, Trial } from '../trial.js';

const FIX = 'Derive it with `cloudName`, or add a hash of the namespace and the name.';

interface Twin {
  readonly title: string;
  readonly claims: readonly Claim[];
}

/** Runs the same request under other names, which must share nothing with it. Returns whether its names were new. */
export function tryTwins(trial: Trial, converged: Simulation): boolean {
  trial.step = undefined;
  const { admitted } = trial.given;
  const [namespace, name] = [namespaceOf(admitted), nameOf(admitted)];
  const own = { title: titleOf(admitted), claims: claimsOf(converged) };
  checkSiblings(trial, own.claims);
  // Most cases take the same names as an earlier one.
  const isNew = (prefix: string, text: (claim: Claim) => string): boolean =>
    own.claims.map((claim) => trial.memory.isFirst(`${prefix} ${text(claim)}`)).includes(true);
  if (!isNew('twin', ({ id }) => withoutTexts(id, admitted.spec))) return false;
  // Names that differ only at the end also show what a cut makes equal.
  const as = (otherNamespace: string, otherName: string): Twin | undefined =>
    twin(trial, otherNamespace, otherName, own.claims.length);
  if (namespace !== '') compare(trial, own, as(otherEnd(namespace), name));
  compare(trial, own, as(namespace, otherEnd(name)));
  if (namespace !== '' && isNew('joined', ({ key, path }) => `${trial.pattern(key)} ${path.join()}`)) {
    const [left, right] = [as(`${namespace}-x`, name), as(namespace, `x-${name}`)];
    compare(trial, left, right, { severity: 'warning', code: 'name-ambiguous' });
  }
  return true;
}

/** A name that repeats a text of the request is as unique with one text as with another. */
function withoutTexts(id: string, spec: Json | undefined): string {
  const name = id.slice(id.lastIndexOf(' ') + 1);
  return Object.values(mapOf(spec)).includes(name) ? id.slice(0, -name.length) : id;
}

function otherEnd(name: string): string {
  return `${name.slice(0, -1)}${name.endsWith('z') ? 'y' : 'z'}`;
}

function titleOf(request: Manifest): string {
  return [namespaceOf(request), nameOf(request)].filter((part) => part !== '').join('/');
}

/** It runs until it has as many names as the original. */
function twin(trial: Trial, namespace: string, name: string, names: number): Twin | undefined {
  const { space } = trial.subject;
  const { admitted } = trial.given;
  const request = { ...admitted, metadata: { ...mapOf(admitted.metadata), name, ...(namespace && { namespace }) } };
  if (admit(space.kind, request).problems.length > 0) return undefined;
  const simulation = trial.start(request);
  trial.reconciles += simulation.converge({ until: () => claimsOf(simulation).length >= names }).steps.length;
  return { title: titleOf(request), claims: claimsOf(simulation) };
}

function compare(trial: Trial, left: Twin | undefined, right: Twin | undefined, kind: Partial<Symptom> = {}): void {
  if (!left || !right) return;
  const taken = new Set(right.claims.map(({ id }) => id));
  const shared = left.claims.filter(({ id }) => taken.has(id));
  // A child with a fixed name collides only because its parent does.
  const parents = shared.filter((claim) => !shared.some((other) => other !== claim && isChild(claim, other)));
  for (const { member, key, path, name, thing, isGuess } of parents.length > 0 ? parents : shared) {
    if (kind.code !== undefined && trial.has('name-collision')) return;
    const message = `The requests ${left.title} and ${right.title} both get this name, so they share ${thing}.`;
    const severity = isGuess === true ? 'warning' : 'error';
    const symptom = { code: 'name-collision', severity, key, path, message, found: show(name), fix: FIX } as const;
    trial.report({ ...symptom, cause: trial.pattern(key), ...kind }, member);
  }
}

function isChild(claim: Claim, parent: Claim): boolean {
  return parent.id.startsWith('cloud ') && claim.key !== parent.key && claim.id.includes(`${parent.name}"`);
}

/** Two objects of one name in the cluster are the simulator's to report. */
function checkSiblings(trial: Trial, claims: readonly Claim[]): void {
  const first = new Map<string, Claim>();
  for (const claim of claims) {
    const { id, member, key, path, name, thing, isGuess } = claim;
    const other = first.get(id);
    if (!other) first.set(id, claim);
    else if (isGuess !== true && !(id.startsWith('cluster ') && other.member === member)) {
      const message = `"${[...other.member.keys, other.key].join('/')}" has this name too, so they share ${thing}.`;
      trial.report(
        { code: 'name-collision', key, path, message, found: show(name), cause: trial.pattern(key) },
        member,
      );
    }
  }
}
