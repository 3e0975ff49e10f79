// The RunFunctionRequest as JSON. Protobuf leaves out empty maps and lists, and so does this.
import { mapOf, setField, textOf, type JsonObject } from '../../core/model/json.js';
import { groupOf, hasLabels, nameOf, namespaceOf, type Manifest, type PipelineStep } from '../../core/model/objects.js';
import { REFERENCE_PREFIX } from '../../core/model/references.js';
import { withDetails } from './live.js';
import { assumedObject, isAbsent, withSimulatedStatus } from './references.js';
import type { DesiredState } from '../functions/function.js';
import type { PipelineRun } from './world.js';
import { Fatal } from './result.js';

/** `asked` holds the selectors that the function returned when it was last called for this step. */
export function functionInput(
  run: PipelineRun,
  step: PipelineStep,
  before: DesiredState,
  asked: Readonly<Record<string, JsonObject>>,
): JsonObject {
  const required: JsonObject = {};
  for (const selector of step.requirements?.requiredResources ?? [])
    setField(required, selector.requirementName, requiredEntry(run, { ...selector }, selector.requirementName));
  for (const name of Object.keys(asked)) setField(required, name, requiredEntry(run, mapOf(asked[name]), name));
  const { request, resources, connectionDetails } = run.state;
  const composite = withDetails({ resource: request }, connectionDetails);
  const input: JsonObject = {
    meta: { tag: 'simulated' },
    observed: resources.size > 0 ? { composite, resources: entries(resources, (live) => live.entry) } : { composite },
    desired: desiredState(before),
    input: step.input ?? {},
    context: before.context,
    ...credentials(run, step),
  };
  if (Object.keys(required).length > 0) input.requiredResources = input.extraResources = required;
  return input;
}

function desiredState({ composite, resources }: DesiredState): JsonObject {
  const entry = (resource: JsonObject, ready = 'Unspecified'): JsonObject =>
    ready === 'Unspecified' ? { resource } : { resource, ready: `READY_${ready.toUpperCase()}` };
  const { status, ready, connectionDetails } = composite ?? {};
  return {
    ...(composite && { composite: withDetails(entry(status ? { status } : {}, ready), connectionDetails) }),
    ...(resources.size > 0 && { resources: entries(resources, (it) => entry(it.document, it.ready)) }),
  };
}

function credentials(run: PipelineRun, step: PipelineStep): JsonObject | undefined {
  if (!('credentials' in step) || !Array.isArray(step.credentials)) return undefined;
  const found = step.credentials.map(mapOf).flatMap(({ name, source, secretRef }) => {
    if (source !== 'Secret') return [];
    const [secret] = lookUp(run, { apiVersion: 'v1', kind: 'Secret', ...mapOf(secretRef) });
    if (secret) return [[textOf(name), { credentialData: { data: mapOf(secret.data) } }] as const];
    const message = `Step "${step.step}" takes its credentials from Secret "${textOf(mapOf(secretRef).name)}", which the environment lacks.`;
    throw new Fatal('credentials-missing', message);
  });
  return { credentials: Object.fromEntries(found) };
}

/** `.requiredResources.<name>`. A missing object is no error: the entry has no items. */
function requiredEntry(run: PipelineRun, selector: JsonObject, name: string): JsonObject {
  const found = name.startsWith(REFERENCE_PREFIX) ? referenced(run, selector) : lookUp(run, selector);
  const items = found.filter((object) => !isAbsent(object)).map((resource) => ({ resource }));
  return items.length > 0 ? { items } : {};
}

/** What a `Reference` finds: the object that the environment describes, or else a made-up one. */
function referenced(run: PipelineRun, selector: JsonObject): Manifest[] {
  const { world, variant } = run;
  const [described] = lookUp(run, selector);
  if (world.lostReferences === 'object' || (described && isAbsent(described))) return [];
  const object = described ? withSimulatedStatus(world, described) : assumedObject(world, selector, variant);
  return object ? [world.lostReferences === 'status' ? { ...object, status: {} } : object] : [];
}

function lookUp(
  { world, state }: PipelineRun,
  { apiVersion, kind, name, namespace, matchLabels }: JsonObject,
): Manifest[] {
  const path = (object: Manifest): string => `${namespaceOf(object)}/${nameOf(object)}`;
  const matches = (object: Manifest): boolean => {
    // The API server serves an object in every version of its kind, and EnvironmentConfigs have had several.
    if (object.kind !== kind || groupOf(object.apiVersion) !== groupOf(textOf(apiVersion))) return false;
    if (name) return nameOf(object) === name && (!namespaceOf(object) || namespaceOf(object) === namespace);
    return hasLabels(object, mapOf(matchLabels)) && (!namespace || namespaceOf(object) === namespace);
  };
  const found = world.platform.environment.filter(matches);
  for (const live of state.resources.values()) if (matches(live.object)) found.push(live.object);
  for (const config of world.composedConfigs ?? [])
    if (matches(config) && !found.some((other) => path(other) === path(config))) found.push(config);
  return found.sort((left, right) => (path(left) < path(right) ? -1 : 1));
}

function entries<T>(map: ReadonlyMap<string, T>, entry: (value: T) => JsonObject): JsonObject {
  const result: JsonObject = {};
  map.forEach((value, key) => setField(result, key, entry(value)));
  return result;
}
