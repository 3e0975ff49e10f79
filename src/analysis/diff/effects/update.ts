import { RETIRED_ANNOTATION } from '../../../core/model/conventions.js';
import { EXTERNAL_NAME_PATH } from '../../../core/kinds/names.js';
import {
  formatPath,
  isAtOrBelow,
  jsonEqual,
  valueAt,
  type FieldPath,
  type Json,
  type JsonObject,
} from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import { changeOutcome, isManaged, type ChangeOutcome, type KindFacts } from '../../../core/kinds/index.js';
import { admit, applyDefaults, type Problem } from '../../../apiserver/schema/index.js';
import { orphansOnDelete, type Live, type LoadedPlatform } from '../../../simulator/index.js';
import { withSecretData } from '../../../simulator/reconcile/live.js';
import type { Outcome } from '../report.js';
import type { Context } from './context.js';
import { changedFields, type FieldChange } from '../../../core/model/differences.js';
import { isSecret } from './secrets.js';

const RETIRED: FieldPath = ['metadata', 'annotations', RETIRED_ANNOTATION];

type Grading = Pick<Outcome, 'grade' | 'risky' | 'message' | 'fix'>;

/** What happens to a resource that stays, field by field. What its provider added plays no part. */
export function updateOutcomes(context: Context, before: Live, after: Live): Outcome[] {
  if (jsonEqual(before.desired, after.desired)) return [];
  const { apiVersion, kind } = after.desired;
  const [from, to] = [asStored(context.base, before.desired), asStored(context.head, after.desired)];
  const changes = changedFields(from, to).filter((change) => !restatesName(change, before));
  const { outcome, causes } = gradeByProvider(context.head.factsOf(apiVersion, kind), changes, from, to);
  const others = changes.filter(({ path }) => !causes.some((cause) => isAtOrBelow(path, cause.path)));
  if (others.length > 0 && !context.head.schemas.find(apiVersion, kind)) {
    context.warn({
      code: 'unknown-kind',
      message: `There is no schema for ${kind} (${apiVersion}), so its changed fields are graded as updates in place, which they may not be.`,
      fix: 'Run `airframe import` on its CRD, or give the CRD with --crds.',
    });
  }
  const shown = (change: FieldChange, grading: Grading): Outcome => ({
    ...grading,
    field: formatPath(change.path),
    ...context.secrets.values(change, [from, to]),
  });
  const graver = causes.map((cause) => {
    const blocks =
      outcome === 'refused' ? ' Until that is undone, the provider applies no other change to the resource.' : '';
    return shown(cause, {
      grade: outcome === 'refused' ? outcome : 'replaced',
      risky: true,
      message: `This field ${cause.reason}.${blocks}`,
    });
  });
  const refusal = refusalOf(context, after.desired, before);
  const apiRefusal = refusal && !graver.some(({ field }) => field === refusal.field) ? [refusal] : [];
  const updates = others.map((change) => shown(change, inPlace(change, before.desired, after.desired)));
  return [...graver, ...apiRefusal, ...updates.filter(({ field }) => field !== refusal?.field)];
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
function asStored(platform: LoadedPlatform, manifest: Manifest): JsonObject {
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
  const isPolicy = path[0] === 'spec' && (path[1] === 'managementPolicies' || path[1] === 'deletionPolicy');
  if (!isPolicy || orphansOnDelete(before) === orphansOnDelete(after)) return updated;
  return orphansOnDelete(after)
    ? {
        ...updated,
        message: 'It gains protection: it now stays in the cloud when it is dropped or its request is deleted.',
      }
    : {
        ...updated,
        message:
          'It loses its protection: it is now deleted in the cloud when it is dropped or its request is deleted.',
      };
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
