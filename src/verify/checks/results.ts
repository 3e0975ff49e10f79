import { didYouMean } from '../../findings/suggest.js';
import { connectionKeysOf } from '../../manifests/index.js';
import * as conventions from '../../model/conventions.js';
import { formatPath, isJsonObject, valueAt, type FieldPath, type Json } from '../../model/json.js';
import type { Xrd } from '../../model/objects.js';
import type { OpenApiSchema } from '../../model/openapi.js';
import { conditionsOf, type Simulation } from '../../simulate/index.js';
import { fromBase64, groupKindOf, mapOf, mapValues, nameOf } from '../../simulate/objects.js';
import { holesIn, isHole } from '../leaves.js';
import type { Member, Symptom, Trial } from '../trial.js';

/** Whether the request reports its progress as those of Airframe's own templates do. */
export function isCompiled({ request }: Simulation): boolean {
  return conditionsOf(request).some(({ type }) => type === conventions.PROGRESS_CONDITION.type);
}

function promisedKeys({ platform, request }: Simulation): readonly string[] {
  const xrd = platform.xrdOf(request);
  return xrd ? connectionKeysOf(xrd) : [];
}

/** The request's connection Secret, in plain text. */
export function connectionOf(simulation: Simulation): { key?: string; values: Record<string, string> } | undefined {
  const { resources, request, last } = simulation;
  const { connectionDetails = {} } = last ?? {};
  if (Object.keys(connectionDetails).length > 0) return { values: mapValues(connectionDetails, fromBase64) };
  const secrets = [...resources].filter(([, { stored }]) => groupKindOf(stored) === 'Secret.');
  const suffix = conventions.connectionSecretSuffix(request.kind);
  const promised = promisedKeys(simulation);
  const held = ([, { stored }]: (typeof secrets)[number]): number =>
    promised.filter((name) => valueAt(stored.data, [name]) !== undefined).length;
  const [key, live] =
    secrets.find(([own, { stored }]) => own === conventions.CONNECTION_KEY || nameOf(stored).endsWith(suffix)) ??
    secrets.toSorted((left, right) => held(left) - held(right)).at(-1) ??
    [];
  return live && { key, values: mapValues(mapOf(live.stored.data), fromBase64) };
}

/** A Ready request has every connection key of its contract, and no Secret of it has a hole. */
export function checkConnection(trial: Trial, member: Member): void {
  const { simulation } = member;
  const code = 'connection-key-unfilled';
  for (const [key, { stored }] of simulation.resources) {
    if (groupKindOf(stored) !== 'Secret.' || trial.has('no-value')) continue;
    for (const path of holesIn(mapValues(mapOf(stored.data), fromBase64), ['data'])) {
      trial.report({ code, key, path, message: 'This key holds the text that Go prints for a missing value.' }, member);
    }
  }
  const names = promisedKeys(simulation);
  const connection = connectionOf(simulation);
  for (const name of names) {
    if (!connection) {
      const message = 'The contract has connection keys, but the template fills none.';
      return trial.report({ code, message, expected: names.join(', ') }, member);
    }
    const value = valueAt(connection.values, [name]);
    // Airframe's own templates wait for a missing value, so an empty one there is meant.
    if (value !== undefined && (value !== '' || isCompiled(simulation))) continue;
    const hint = value === undefined ? didYouMean(name, Object.keys(connection.values)) : '';
    const message = `The request is Ready, but its connection key "${name}" is ${value === '' ? 'empty' : 'missing'}.${hint}`;
    trial.report({ code, key: connection.key, path: ['data', name], message }, member);
  }
}

/** Notes what a Ready request has filled. Whether something never is shows only after the last case. */
export function noteResults({ memory, given }: Trial, simulation: Simulation): void {
  memory.firstReady ??= given;
  noteStatus(memory.filledStatus, simulation.request.status);
  const { key, values = {} } = connectionOf(simulation) ?? {};
  for (const [name, value] of Object.entries(values)) {
    if (value !== '' || isCompiled(simulation)) memory.emptyKeys.set(name, undefined);
    else if (!memory.emptyKeys.has(name)) memory.emptyKeys.set(name, { key, given });
  }
}

function noteStatus(filled: Set<string>, status: Json | undefined, path: FieldPath = ['status']): void {
  if (isJsonObject(status)) {
    for (const [name, value] of Object.entries(status)) noteStatus(filled, value, [...path, name]);
  }
  if (status !== undefined && status !== null && status !== '' && !isHole(status)) {
    filled.add(formatPath(path));
  }
}

/** The status fields of the contract that no case filled. */
export function unfilledStatus(xrd: Xrd, filled: ReadonlySet<string>): Symptom[] {
  const { schema } = xrd.spec.versions.find((version) => version.referenceable) ?? {};
  const optional = xrd.metadata.annotations?.[conventions.OPTIONAL_STATUS_ANNOTATION]?.split(',') ?? [];
  const below = (parent: OpenApiSchema | undefined, base: FieldPath): Symptom[] =>
    Object.entries(parent?.properties ?? {}).flatMap(([name, child]) => {
      const path = [...base, name];
      if (base.length === 1 && name === 'conditions') return [];
      if (optional.includes(path.slice(1).join('.'))) return [];
      if (filled.has(formatPath(path))) return below(child, path);
      const message = 'The contract promises this status field, but no case fills it.';
      return [
        { code: 'status-unfilled', path, message, fix: 'Set it in this variant, or take it out of the contract.' },
      ];
    });
  return below(schema?.openAPIV3Schema.properties?.status, ['status']);
}
