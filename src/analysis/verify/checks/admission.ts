import { didYouMean } from '../../../core/findings/suggest.js';
import { BUILT_IN_GROUPS } from '../../../core/kinds/kubernetes.js';
import { isManifest } from '../../../core/manifests/index.js';
import { memoized } from '../../../core/memo.js';
import { formatPath, listOf, mapOf, valueAt, type FieldPath, type JsonObject } from '../../../core/model/json.js';
import { groupOf, versionOf, type Manifest } from '../../../core/model/objects.js';
import { admit, type Problem } from '../../../apiserver/schema/index.js';
import type { Live, Member, Reconcile } from '../../../simulator/index.js';
import { holesIn } from '../../../core/model/differences.js';
import { awaitsValue } from '../patched-resources.js';
import type { Trial } from '../trial.js';
import { withoutMisspeltRequired } from '../../../apiserver/schema/problem.js';
import { policyAllows } from '../../../simulator/providers/cloud.js';

const NO_VALUE = {
  code: 'no-value',
  message: 'The template prints a value that is not there.',
  fix: 'Leave out the field, or the whole resource, until the value exists.',
};

/** The problems that a part of a valid object can have. */
const OF_WHOLE_OBJECT = ['missing-field', 'rule-failed', 'rule-error', 'no-matching-alternative'];

/** Reports what the API server would refuse of the resources and the status that this reconcile applies. */
export function checkAdmission(trial: Trial, member: Member, reconcile: Reconcile): void {
  for (const key of [...reconcile.created, ...reconcile.updated]) {
    const manifest = reconcile.desired.get(key)?.manifest;
    if (!manifest) continue;
    const old = reconcile.created.includes(key) ? undefined : reconcile.observed.get(key);
    const problems = problemsOf(trial, manifest, old);
    for (const problem of problems) report(trial, member, key, problem, manifest);
  }
  if (reconcile.status) checkStatus(trial, member, reconcile, reconcile.status);
}

const admissionOf = memoized((_: object, manifest: Manifest, old: Manifest | undefined) => {
  const text = JSON.stringify(manifest);
  return { text, id: old ? `${text} ${JSON.stringify(old)}` : text };
});

function problemsOf(trial: Trial, manifest: Manifest, old: Live | undefined): readonly Problem[] {
  const { text, id } = admissionOf(trial.notes, manifest, old?.desired);
  return remembered(trial, id, () => [
    ...refusals(trial, manifest, old, []),
    ...(/<n(o value|il)>/.test(text) ? holesIn(manifest).map((path) => ({ ...NO_VALUE, path })) : []),
  ]);
}

function remembered({ notes }: Trial, id: string, check: () => readonly Problem[]): readonly Problem[] {
  return notes.admissions.get(id) ?? notes.admissions.keep(id, check());
}

function refusals(trial: Trial, manifest: Manifest, old: Live | undefined, base: FieldPath): Problem[] {
  const { platform } = trial.subject;
  const kind = platform.schemas.find(manifest.apiVersion, manifest.kind);
  if (!kind) return [{ ...unknownKind(trial, manifest), path: base }];
  const { problems } = admit(kind, manifest, { apply: true, old: old?.stored, lastApplied: old?.desired });
  const own = withoutMisspeltRequired(problems).map((problem) => ({ ...problem, path: [...base, ...problem.path] }));
  const inside = platform.factsOf(manifest.apiVersion, manifest.kind).wraps?.split('.');
  const wrapped = inside && valueAt(manifest, inside);
  if (!inside || !isManifest(wrapped)) return own;
  // The provider gives a manifest without a name that of its Object.
  const metadata = { name: mapOf(manifest.metadata).name ?? '', ...mapOf(wrapped.metadata) };
  const remote = refusals(trial, { ...wrapped, metadata }, undefined, [...base, ...inside]);
  // A manifest that is never applied only has to say which object is meant.
  const isApplied = policyAllows(manifest, 'Create') || policyAllows(manifest, 'Update');
  return [...own, ...remote.filter(({ code }) => isApplied || !OF_WHOLE_OBJECT.includes(code))];
}

function unknownKind({ subject }: Trial, { apiVersion, kind }: Manifest): Omit<Problem, 'path'> {
  const versions = subject.platform.schemas.crdOf(groupOf(apiVersion), kind)?.spec.versions;
  if (versions) {
    const served = versions.filter((version) => version.served).map((version) => version.name);
    const hint = didYouMean(versionOf(apiVersion), served);
    return {
      code: 'no-schema',
      message: `${kind} is not served as ${apiVersion}.${hint}`,
      expected: served.join(', '),
    };
  }
  return {
    code: 'no-schema',
    message: `There is no schema for ${kind} in ${apiVersion}, so nothing in it was checked.`,
    fix: BUILT_IN_GROUPS.has(groupOf(apiVersion))
      ? `Check the spelling. Save \`kubectl get --raw /openapi/v3/${groupOf(apiVersion) ? 'apis' : 'api'}/${apiVersion}\` to a file, and run \`airframe import\` on it.`
      : 'Check the spelling. Import its CRD with `airframe import`, or pass a folder of CRDs with --crds.',
  };
}

function report(trial: Trial, member: Member, key: string | undefined, problem: Problem, manifest: Manifest): void {
  const { code, message, found, expected, fix, path } = problem;
  // Several rules can fail at one field, as a provider's "required parameter" rules do at `spec`.
  const rule = code.startsWith('rule-') ? ` ${trial.pattern(message)}` : '';
  const place = `${trial.pattern(key ?? manifest.kind)} ${trial.pattern(formatPath(path))}${rule}`;
  const cause = code === 'no-schema' ? message : place;
  const { composition } = member.simulation;
  if (key !== undefined && composition && awaitsValue(composition, key, manifest, problem)) {
    const early = `The API server refuses this ${manifest.kind} until another resource has reported a value for it. ${message}`;
    const required = 'Give the patch `policy.fromFieldPath: Required`, so that the resource waits for the value.';
    return trial.report(
      { code: 'applied-too-early', severity: 'warning', message: early, fix: required, key, path, cause },
      member,
    );
  }
  trial.report({ code, message, found, expected, fix, key, path, cause }, member);
}

/** Reports a status that breaks the XRD's schema. It fails the reconcile, after the resources are applied. */
function checkStatus(trial: Trial, member: Member, { request, runs }: Reconcile, status: JsonObject): void {
  const kind = trial.subject.platform.schemas.find(request.apiVersion, request.kind);
  if (!kind) return;
  const { conditions: _, ...before } = mapOf(valueAt(runs[0]?.input, ['observed', 'composite', 'resource', 'status']));
  const problems = remembered(trial, `${request.kind} ${JSON.stringify([status, before])}`, () => {
    const conditions = [...listOf(mapOf(request.status).conditions)];
    const old = { ...request, status: { ...before, conditions } };
    const next = { ...request, status: { ...status, conditions } };
    return admit(kind, next, { apply: true, old, lastApplied: old, subresource: 'status' }).problems;
  });
  for (const problem of problems) {
    if (problem.path[0] === 'status') report(trial, member, undefined, problem, request);
  }
}
