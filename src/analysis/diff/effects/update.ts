import { EXTERNAL_NAME_PATH } from '../../../core/kinds/names.js';
import { formatPath, isAtOrBelow, jsonEqual, valueAt, type Json, type JsonObject } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import { changeOutcome, hasFacts, isManaged, type ChangeOutcome, type KindFacts } from '../../../core/kinds/index.js';
import { admit, applyDefaults, type Problem } from '../../../apiserver/schema/index.js';
import { orphansOnDelete, type Live, type LoadedPlatform } from '../../../simulator/index.js';
import { policyAllows } from '../../../simulator/providers/cloud.js';
import { withSecretData } from '../../../simulator/reconcile/live.js';
import { findStalePins } from '../../../simulator/providers/late-initialization.js';
import { noKindFacts } from '../../shared/kind-facts.js';
import type { Outcome } from '../report.js';
import type { Context } from './context.js';
import { changedFields, type FieldChange } from '../../../core/model/differences.js';
import { isSecret } from '../../../core/model/secrets.js';
import { inOrderOf, insideJsonText } from './changes.js';
import { linkGrading, type States } from './links.js';
import { RETIRED, weakenedFields, type GradedChange } from './protection.js';

type Grading = GradedChange['grading'];

/** What happens to a resource that stays, field by field. */
export function updateOutcomes(context: Context, states: States, before: Live, after: Live): Outcome[] {
  if (jsonEqual(before.desired, after.desired)) return [];
  const { apiVersion, kind } = after.desired;
  const [facts, schema] = [context.head.factsOf(apiVersion, kind), context.head.schemas.find(apiVersion, kind)?.schema];
  const from = asStored(context.base, before.desired);
  const to = inOrderOf(from, asStored(context.head, after.desired), schema);
  const changes = changedFields(from, to).filter((change) => !restatesName(change, before));
  const graded = gradeByProvider(facts, changes, from, to);
  const stale = graded.outcome === 'in-place' ? findStalePins(facts, before.report?.lateInitialized, to) : [];
  const { outcome, causes }: ChangeOutcome = stale.length > 0 ? { outcome: 'refused', causes: stale } : graded;
  const blocks =
    outcome === 'refused' ? ' Until that is undone, the provider applies no other change to the resource.' : '';
  const grade = outcome === 'refused' ? outcome : 'replaced';
  const graver = causes.map((cause): GradedChange => {
    return { ...cause, grading: { grade, risky: true, message: `This field ${cause.reason}.${blocks}` } };
  });
  const weaker = outside(graver, weakenedFields(context, from, to));
  const others = outside(weaker, outside(graver, changes).flatMap(insideJsonText)).map((change): GradedChange => {
    const grading = redirection(facts, change, to) ?? linkGrading(context, states, [from, to], change.path);
    return { ...change, grading: grading ?? inPlace(change, from, to) };
  });
  if (others.length > 0) warnIfUnknown(context, to, facts, schema !== undefined);
  const show = ({ grading, ...change }: GradedChange): Outcome => ({
    ...grading,
    field: formatPath(change.path),
    ...context.secrets.values(change, [from, to]),
  });
  const refusal = refusalOf(context, after.desired, before);
  const apiRefusal = refusal && !graver.some(({ path }) => formatPath(path) === refusal.field) ? [refusal] : [];
  const rest = [...weaker, ...others].map(show).filter(({ field }) => field !== refusal?.field);
  return [...graver.map(show), ...apiRefusal, ...rest];
}

/** The changes that are not at or below the field of one that is graded already. */
function outside<T extends FieldChange>(graded: readonly FieldChange[], changes: readonly T[]): T[] {
  const fields = new Set(graded.map(({ path }) => formatPath(path)));
  return changes.filter(({ path }) => !path.some((_, at) => fields.has(formatPath(path.slice(0, at + 1)))));
}

function warnIfUnknown(context: Context, object: Manifest, facts: KindFacts, hasSchema: boolean): void {
  const kind = `${object.kind} (${object.apiVersion})`;
  if (!hasSchema) {
    context.warn({
      code: 'unknown-kind',
      message: `There is no schema for ${kind}, so its changed fields are graded as updates in place, which they may not be.`,
      fix: 'Run `airframe import` on its CRD, or give the CRD with --crds.',
    });
  } else if (isManaged(object) && !hasFacts(facts)) {
    context.warn(
      noKindFacts(object, 'only their names tell which of its fields protect it, and none counts as immutable'),
    );
  }
}

/** The grade of a change that makes the provider work on something else: another account, or another program. */
function redirection(facts: KindFacts, { path }: FieldChange, object: Manifest): Grading | undefined {
  if (isManaged(object) && isAtOrBelow(path, ['spec', 'providerConfigRef'])) {
    const message =
      'The provider now looks for it with other credentials. In another account or cluster it makes a new, empty one, and the old one is left.';
    return { grade: 'replaced', risky: true, message };
  }
  if (!facts.holdsData || !facts.programs?.some((field) => isAtOrBelow(path, field.split('.')))) return undefined;
  const message =
    'Another module runs on the same state, and destroys whatever it does not declare. Airframe does not run it.';
  return {
    grade: 'undecided',
    risky: true,
    message,
    fix: 'Review a `tofu plan` of the new module against the live state.',
  };
}

/** How the provider takes the changes. Whatever the kind, a changed external name points at another resource. */
function gradeByProvider(
  facts: KindFacts,
  changes: readonly FieldChange[],
  from: JsonObject,
  to: JsonObject,
): ChangeOutcome {
  const outcome = changeOutcome(facts, from, to);
  const renamed = changes.find(({ path }) => jsonEqual(path, EXTERNAL_NAME_PATH));
  if (!renamed || outcome.outcome === 'replaced' || !isManaged(to)) return outcome;
  const reason = 'ties the object to a resource in the cloud, so it takes another one and the old one is left';
  return { outcome: 'replaced', causes: [{ path: EXTERNAL_NAME_PATH, from: renamed.from, to: renamed.to, reason }] };
}

/** A manifest as the API server stores it, so that two spellings of one object compare equal. */
export function asStored(platform: LoadedPlatform, manifest: Manifest): Manifest {
  if (isSecret(manifest)) return withSecretData(manifest);
  const schema = platform.schemas.find(manifest.apiVersion, manifest.kind)?.schema;
  const { apiVersion, kind, metadata = {}, ...fields } = manifest;
  return schema ? { apiVersion, kind, metadata, ...(applyDefaults(schema, fields) as JsonObject) } : manifest;
}

/** Stating the external name that a resource has anyway, or dropping one that is its default, changes nothing. */
function restatesName({ path, to }: FieldChange, { object }: Live): boolean {
  if (!jsonEqual(path, EXTERNAL_NAME_PATH)) return false;
  return (to ?? valueAt(object, ['metadata', 'name'])) === valueAt(object, EXTERNAL_NAME_PATH);
}

function inPlace({ path, to }: FieldChange, before: Manifest, after: Manifest): Grading {
  const updated = { grade: 'updated', risky: false } as const;
  if (jsonEqual(path, RETIRED) && to !== undefined)
    return { ...updated, message: 'It is retired: a later change may drop it, and it stays in the cloud.' };
  const isUnapplied = path[1] === 'initProvider' || (path[1] === 'forProvider' && !policyAllows(after, 'Update'));
  if (isManaged(after) && isUnapplied) {
    const why =
      path[1] === 'initProvider' ? 'initProvider counts only at creation' : 'It lacks the management policy Update';
    return { grade: 'ignored', risky: false, message: `${why}, so this is not applied to the live resource.` };
  }
  const isPolicy = path[0] === 'spec' && (path[1] === 'managementPolicies' || path[1] === 'deletionPolicy');
  if (!isPolicy || orphansOnDelete(before) || !orphansOnDelete(after)) return updated;
  const message = 'It gains protection: it now stays in the cloud when it is dropped or its request is deleted.';
  return { ...updated, message };
}

/** Why the API server refuses what the head applies, unless it refused the base in the same way. */
export function refusalOf({ base, head, secrets }: Context, manifest: Manifest, live?: Live): Outcome | undefined {
  const problemsOf = (platform: LoadedPlatform, object: Manifest, old?: JsonObject): Problem[] => {
    const kind = platform.schemas.find(object.apiVersion, object.kind);
    const problems = kind ? admit(kind, object, { apply: true, old }).problems : [];
    return problems.filter(({ code }) => code !== 'unsupported-rule');
  };
  const problems = problemsOf(head, manifest, live && { ...live.object, apiVersion: manifest.apiVersion });
  const known = live && problems.length > 0 ? problemsOf(base, live.desired) : [];
  const problem = problems.find(
    ({ code, path, message }) =>
      !known.some((old) => jsonEqual([old.code, old.path, old.message], [code, path, message])),
  );
  if (!problem) return undefined;
  const objects: Json[] = [manifest, ...(live ? [live.desired] : [])];
  const change = {
    path: problem.path,
    from: valueAt(live?.desired, problem.path),
    to: valueAt(manifest, problem.path),
  };
  const why = secrets.isHidden(problem.path, objects) ? problem.code : secrets.text(problem.message);
  const message = `The API server refuses the resource: ${why}`;
  return {
    grade: 'refused',
    risky: true,
    field: formatPath(problem.path) || undefined,
    ...secrets.values(change, objects),
    message,
  };
}
