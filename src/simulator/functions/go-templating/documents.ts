// What function-go-templating makes of each document that a template prints.
import { GO_TEMPLATING } from '../../../core/model/crossplane.js';
import {
  isJsonObject,
  listOf,
  mapOf,
  mapValues,
  merged,
  textOf,
  valueAt,
  withValue,
  type Json,
  type JsonObject,
} from '../../../core/model/json.js';
import { annotationsOf } from '../../../core/model/objects.js';
import type { DesiredResource, DesiredState, Readiness, StepContext } from '../function.js';
import { Fatal, type Warning } from '../../reconcile/result.js';
import type { Condition } from '../../reconcile/conditions.js';
import { ignoredAnnotations, ignoredDetails, ignoredOnRequest } from './ignored.js';

const { keyAnnotation, readyAnnotation, metaApiVersion } = GO_TEMPLATING;
const RESERVED_CONDITIONS = new Set(['Ready', 'Synced', 'Healthy', 'UpToDate']);
const DROPPED_CONDITIONS = new Set(['Responsive']);

/** The desired state, with the selectors of the template's `ExtraResources` documents. */
interface Draft extends Writable<DesiredState> {
  composite: Writable<NonNullable<DesiredState['composite']>>;
  requirements: JsonObject;
}

type Writable<T> = { -readonly [Field in keyof T]: T[Field] };

export function interpret(
  documents: readonly JsonObject[],
  before: DesiredState,
  { input, warnings }: StepContext,
): Draft {
  const request = mapOf(valueAt(input, ['observed', 'composite', 'resource']));
  const resources = new Map(before.resources);
  // The request's readiness is the one thing that a step does not inherit.
  const composite = { status: undefined, ...before.composite, ready: undefined };
  const outcome: Draft = { requirements: {}, ...before, resources, composite };
  const seen = new Set<string>();
  for (const document of documents) {
    const known = RESOURCES.get(document);
    const annotations = known ? known.annotations : checkedAnnotations(document);
    if (document.apiVersion === metaApiVersion) {
      Object.assign(outcome, metaChanges(outcome, document, before.context, warnings));
      continue;
    }
    const ready = readinessOf(annotations[readyAnnotation]);
    const key = annotations[keyAnnotation];
    if (typeof key === 'string') {
      if (seen.has(key)) {
        const message = `Two documents have the key "${key}". The last one wins, without an error.`;
        warnings.push({ code: 'duplicate-key', key, message });
      }
      seen.add(key);
      const { resource, ignored } = known ?? readResource(document, key, annotations);
      if (ignored.length > 0) warnings.push(...ignored);
      resources.set(key, resource);
    } else if (document.apiVersion === request.apiVersion && document.kind === request.kind) {
      warnings.push(...ignoredOnRequest(document, request));
      outcome.composite.status = withStatus(outcome.composite.status, document.status);
      if (ready) outcome.composite.ready = ready;
    } else {
      throw invalid(`"${textOf(document.kind)}" template is missing required "${keyAnnotation}" annotation`);
    }
  }
  return outcome;
}

interface ResourceDocument {
  readonly annotations: JsonObject;
  readonly resource: DesiredResource;
  readonly ignored: readonly Warning[];
}

/** A document that is printed again gives the same object, by which the rest of the reconcile knows it. */
const RESOURCES = new WeakMap<JsonObject, ResourceDocument>();

function readResource(document: JsonObject, key: string, annotations: JsonObject): ResourceDocument {
  const resource = { document: stripped(document), ready: readinessOf(annotations[readyAnnotation]) ?? 'Unspecified' };
  const read = { annotations, resource, ignored: ignoredAnnotations(key, annotations) };
  RESOURCES.set(document, read);
  return read;
}

function checkedAnnotations(document: JsonObject): JsonObject {
  const { annotations = {} } = mapOf(document.metadata);
  const subject = (): string => `${textOf(document.kind)} "${textOf(annotationsOf(document)[keyAnnotation])}"`;
  if (!isJsonObject(annotations))
    throw invalid(`the annotations of ${subject()} are ${JSON.stringify(annotations)}, not a map`);
  for (const name in annotations) {
    if (typeof annotations[name] === 'string') continue;
    throw invalid(`annotation "${name}" of ${subject()} is ${JSON.stringify(annotations[name])}, not a string`);
  }
  return annotations;
}

function readinessOf(value: Json | undefined): Readiness | undefined {
  // A condition's status can be passed on as it is.
  if (value === 'Unknown') return 'Unspecified';
  if (value === undefined || value === 'True' || value === 'False' || value === 'Unspecified') return value;
  throw invalid(
    `invalid "${readyAnnotation}" annotation value ${JSON.stringify(value)}: must be True, False, or Unspecified`,
  );
}

function withStatus(earlier: JsonObject | undefined, status: Json | undefined): JsonObject | undefined {
  if (status === undefined) return earlier;
  const map = mapField(status, "the request's status");
  return earlier ? merged(earlier, map) : map;
}

function metaChanges(outcome: Draft, document: JsonObject, context: JsonObject, warnings: Warning[]): Partial<Draft> {
  switch (document.kind) {
    case 'CompositeConnectionDetails': {
      const data = mapOf(document.data);
      warnings.push(...ignoredDetails(data));
      // One value that is no string loses them all.
      if (Object.values(data).some((value) => typeof value !== 'string')) return {};
      const connectionDetails = { ...outcome.composite.connectionDetails, ...mapValues(data, textOf) };
      return { composite: { ...outcome.composite, connectionDetails } };
    }
    case 'ClaimConditions': {
      if (document.conditions !== null && !Array.isArray(document.conditions))
        throw invalid('ClaimConditions needs a list of conditions');
      const conditions = listOf(document.conditions).map(toCondition);
      const kept = conditions.filter((condition) => !DROPPED_CONDITIONS.has(condition.type));
      for (const { type } of conditions.filter((condition) => !kept.includes(condition))) {
        const message = `Crossplane sets the condition ${type} itself, and drops the template's.`;
        warnings.push({ code: 'write-ignored', path: ['conditions', type], message });
      }
      return { conditions: [...outcome.conditions, ...kept] };
    }
    case 'Context':
      // Each document merges into the step's incoming context, not into what an earlier document made.
      return { context: { ...outcome.context, ...merged(context, mapField(document.data, 'Context data')) } };
    case 'ExtraResources': {
      const added = mapField(document.requirements, 'ExtraResources requirements');
      const twice = Object.keys(added).find(
        (name) => Object.hasOwn(outcome.requirements, name) && !mapOf(outcome.requirements[name]).namespace,
      );
      if (twice !== undefined) throw invalid(`duplicate extra resource key "${twice}"`);
      return { requirements: { ...outcome.requirements, ...added } };
    }
    default:
      throw invalid(
        `invalid kind "${textOf(document.kind)}" for apiVersion "${metaApiVersion}": must be one of CompositeConnectionDetails, ClaimConditions, Context or ExtraResources`,
      );
  }
}

function toCondition(value: Json): Condition {
  const condition = mapField(value, 'a condition');
  for (const field of ['type', 'status', 'reason', 'message']) {
    const found = condition[field] ?? '';
    if (typeof found !== 'string') throw invalid(`a condition's ${field} is ${JSON.stringify(found)}, not a string`);
  }
  const [type, message, { status }] = [textOf(condition.type), textOf(condition.message), condition];
  if (RESERVED_CONDITIONS.has(type))
    throw invalid(`cannot set ClaimCondition type: ${type} is a reserved Crossplane Condition`);
  const known = status === 'True' || status === 'False' ? status : 'Unknown';
  return { type, status: known, reason: textOf(condition.reason), ...(message && { message }) };
}

function mapField(value: Json | undefined, subject: string): JsonObject {
  if (value === null || isJsonObject(value)) return value ?? {};
  throw invalid(
    `${subject} must be a map, but is ${value === undefined ? 'missing' : JSON.stringify(value).slice(0, 60)}`,
  );
}

function invalid(message: string): Fatal {
  return new Fatal('invalid-output', message);
}

/** The document as the function returns it: without the function's two annotations. */
function stripped(document: JsonObject): JsonObject {
  const { [keyAnnotation]: _, [readyAnnotation]: __, ...annotations } = annotationsOf(document);
  return withValue(document, ['metadata', 'annotations'], annotations);
}
