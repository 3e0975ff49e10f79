import { didYouMean } from '../../../core/findings/suggest.js';
import { isManaged } from '../../../core/kinds/index.js';
import { formatPath, valueAt, type FieldPath } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { schemaAt } from '../../../apiserver/schema/index.js';
import { METADATA } from '../../../apiserver/schema/metadata.js';
import { writesConnectionSecret } from '../../../simulator/reconcile/connection-details.js';
import type { Member, Reconcile, StepRun } from '../../../simulator/index.js';
import { withoutSecretName } from '../patched-resources.js';
import type { Symptom, Trial } from '../trial.js';

/** Reports what a step looks for although it can never be there. */
export function checkMisses(trial: Trial, member: Member, reconcile: Reconcile, misses: readonly FieldPath[]): void {
  for (const [root, group, ...rest] of misses) {
    if (root !== 'observed') continue;
    const key = group === 'resources' ? String(rest.shift()) : undefined;
    const object = key === undefined ? reconcile.request : reconcile.observed.get(key)?.stored;
    const [part, ...path] = rest;
    if (!object || (group !== 'resources' && group !== 'composite')) continue;
    const symptom =
      part === 'resource'
        ? unknownField(trial, object, path)
        : part === 'connectionDetails' &&
            key !== undefined &&
            path.length > 0 &&
            !withoutSecretName(member.simulation).includes(key)
          ? unknownDetail(trial, object, String(path[0]))
          : undefined;
    if (symptom) trial.report({ ...symptom, key, cause: `${object.kind} ${formatPath(symptom.path ?? [])}` }, member);
  }
}

export function reportUnknownReads(trial: Trial, member: Member, { step: { step } }: StepRun): void {
  const message =
    `Airframe cannot see what step "${step}" reads. It was not checked for misspelt fields, ` +
    'and the values that a resource reports were delayed and lost together, not one by one.';
  trial.report({ code: 'reads-unknown', severity: 'warning', message, cause: step }, member);
}

function unknownField({ subject }: Trial, object: Manifest, path: FieldPath): Symptom | undefined {
  const kind = subject.platform.schemas.find(object.apiVersion, object.kind);
  // Templates ask every resource for its conditions, and kinds without a status answer with nothing.
  const isGeneric = path[0] === 'status' && (path[1] === 'conditions' || !kind?.schema.properties?.status);
  if (!kind || isGeneric) return undefined;
  const gap = missingField(kind.schema, path);
  const step = gap?.path.at(-1);
  // A template's position in a list arrives as text.
  if (!gap || (gap.parent.type === 'array' && typeof step === 'string' && /^\d+$/.test(step))) return undefined;
  const message = `The template reads this field, but ${object.kind} has no field "${step}" there.${gap.hint}`;
  return { code: 'unknown-read', message, path: gap.path };
}

/** The start of `path` up to the first step that a kind's schema lacks, and a near match. `*` stands for any item. */
export function missingField(
  schema: OpenApiSchema,
  path: FieldPath,
): { path: FieldPath; parent: OpenApiSchema; hint: string } | undefined {
  if (path[0] === 'apiVersion' || path[0] === 'kind') return undefined;
  let parent: OpenApiSchema = path[0] === 'metadata' ? { properties: { metadata: METADATA.schema } } : schema;
  const steps = path.map((step) => (typeof step === 'number' ? 0 : step));
  for (const [at, step] of steps.entries()) {
    if (step === '*' && parent.properties) return undefined;
    const found = schemaAt(parent, [step === '*' && parent.items ? 0 : step]);
    if (found === 'free-form') return undefined;
    if (!found) {
      const hint = didYouMean(String(step), Object.keys(parent.properties ?? {}));
      return { path: steps.slice(0, at + 1), parent, hint };
    }
    parent = found;
  }
  return undefined;
}

function unknownDetail({ subject }: Trial, object: Manifest, name: string): Symptom | undefined {
  if (!isManaged(object)) return undefined;
  const path = ['connectionDetails', name];
  const keys = subject.platform.factsOf(object.apiVersion, object.kind).connectionKeys;
  if (!writesConnectionSecret(object)) {
    const message = `The template reads this connection detail, but the ${object.kind} writes none.`;
    return { code: 'unknown-read', path, message, fix: 'Set its spec.writeConnectionSecretToRef.name.' };
  }
  if (!keys || keys.includes(name) || valueAt(object, ['spec', 'connectionDetails']) !== undefined) return undefined;
  return {
    code: 'unknown-read',
    path,
    message: `The template reads this connection detail, but ${object.kind} does not publish it.${didYouMean(name, keys)}`,
    expected: keys.join(', ') || 'no read: it publishes nothing',
  };
}
