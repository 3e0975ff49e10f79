import { messageOf } from '../../../core/findings/errors.js';
import { variantName } from '../../../core/manifests/index.js';
import { formatPath, isBelow, mapOf, type FieldPath, type Json } from '../../../core/model/json.js';
import { groupOf, type Manifest } from '../../../core/model/objects.js';
import type { AnyResource, Policy, PolicyCase, PolicyChecks, PolicyRequest } from '../../policy/types.js';
import { show } from '../../../apiserver/schema/problem.js';
import { requestTree, type Member } from '../../../simulator/index.js';
import { traced } from '../../../core/model/traced.js';
import type { Symptom, Trial } from '../trial.js';
import { confine } from '../confine.js';
import { connectionOf } from './connection.js';

/** For all policies of one case together. */
const MOST_SECONDS = 10;

type Test = (resource: never) => unknown;

/** Checks a converged request against the policies of its product. */
export function checkPolicies(trial: Trial, member: Member): void {
  const { composition, request } = member.simulation;
  if (!composition) return;
  const given = { request: request as Manifest & AnyResource, spec: request.spec, variant: variantName(composition) };
  const policies = trial.subject.policies(composition);
  let running = '';
  const check = (policy: Policy): void => {
    running = policy.name;
    const report = (symptom: Partial<Symptom>, code = 'policy-violated'): void => {
      const message = [`Policy: ${policy.name}`, symptom.message].filter((line) => line !== undefined).join('\n');
      const cause = `${policy.name} ${trial.pattern(`${symptom.key} ${formatPath(symptom.path ?? [])} ${symptom.cause}`)}`;
      trial.report({ ...symptom, code, message, cause }, member);
    };
    let looked = true;
    try {
      if (policy.when && !policy.when(given)) return;
      looked = apply(policy, given, member, report);
    } catch (error) {
      // An assertion library's error is a verdict. Any other is a fault of the policy.
      const isVerdict = error instanceof Error && (error.name === 'AssertionError' || error.name === 'Error');
      report({ message: messageOf(error) }, isVerdict ? 'policy-violated' : 'policy-failed');
    }
    const { appliedPolicies } = trial.notes;
    if (member.keys.length === 0) appliedPolicies.set(policy, looked || appliedPolicies.get(policy) === true);
  };
  if (policies.length === 0) return;
  confine(
    () => policies.forEach(check),
    MOST_SECONDS,
    () => ({ message: `The policy "${running}"` }),
  );
}

/** Runs a policy's check, and returns whether it looked at anything. */
function apply(
  policy: Policy,
  given: PolicyRequest<unknown>,
  member: Member,
  report: (symptom: Partial<Symptom>) => void,
): boolean {
  const resources = requestTree(member.simulation).flatMap(({ keys, simulation }) =>
    [...simulation.resources].map(([key, { stored }]) => [[...keys, key].join('/'), stored] as const),
  );
  const ofKind = (kind: string): typeof resources => resources.filter(([, object]) => isOfKind(object, kind));
  let [asked, found] = [false, false];
  const checks: PolicyChecks = {
    every(kind: string, test: Test) {
      asked = true;
      for (const [key, object] of ofKind(kind)) {
        found = true;
        const reads = failure(object, test);
        if (reads) report({ key, ...reads });
      }
    },
    some(kind: string, test: Test = () => true) {
      found = true;
      const failures = ofKind(kind).map(([key, object]) => ({ key, reads: failure(object, test) }));
      if (failures.some(({ reads }) => !reads)) return;
      const [first] = failures;
      report(first ? { key: first.key, ...first.reads } : { message: `No ${kind} is composed.`, cause: kind });
    },
    ensure(holds, message) {
      found = true;
      if (!holds) report({ message, cause: message });
    },
  };
  const outcome = {
    ...given,
    ...checks,
    resources: Object.fromEntries(resources),
    status: mapOf(member.simulation.request.status),
    connection: connectionOf(member.simulation)?.values ?? {},
  } as PolicyCase<unknown>;
  const verdict: unknown = policy.check(outcome);
  if (verdict instanceof Promise) {
    verdict.catch(() => undefined);
    throw new TypeError('Its check is asynchronous, so nothing waits for its verdict. Remove `async`.');
  }
  if (verdict === false) report({});
  return (found as boolean) || !(asked as boolean) || typeof verdict === 'boolean';
}

/** `Bucket`, or with the start of its group: `s3.aws/Bucket`. */
function isOfKind(object: Manifest, selector: string): boolean {
  const at = selector.lastIndexOf('/');
  if (object.kind !== selector.slice(at + 1)) return false;
  const group = selector.slice(0, Math.max(0, at));
  return at === -1 || object.apiVersion === group || `${groupOf(object.apiVersion)}.`.startsWith(`${group}.`);
}

/** If the test fails, the fields that it read. The last one decided. */
function failure(object: Manifest, test: Test): { path?: FieldPath; found?: string } | undefined {
  const verdict = test(object as never);
  if (verdict) return undefined;
  const reads: { path: FieldPath; value: unknown }[] = [];
  test(traced(object, (path, value) => reads.push({ path, value })).value as never);
  const leaves = reads.filter((read) => !reads.some(({ path }) => isBelow(path, read.path)));
  const shown = leaves.map(
    ({ path, value }) => `${path.at(-1)}: ${value === undefined ? 'unset' : show(value as Json)}`,
  );
  return { path: leaves.at(-1)?.path, found: [...new Set(shown)].slice(-6).join(', ') || undefined };
}
