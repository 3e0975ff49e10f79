import { didYouMean } from '../../../core/findings/suggest.js';
import { connectionKeysOf } from '../../../core/manifests/index.js';
import * as conventions from '../../../core/model/conventions.js';
import { mapOf, mapValues, valueAt } from '../../../core/model/json.js';
import type { Member, Simulation } from '../../../simulator/index.js';
import { fromBase64 } from '../../../core/model/encoding.js';
import { groupKindOf, nameOf } from '../../../core/model/objects.js';
import { holesIn } from '../../../core/model/differences.js';
import { withoutSecretName } from '../patched-resources.js';
import { isCompiled, type Trial } from '../trial.js';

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

/** Reports connection keys that a Ready request lacks, and Secrets that contain `<no value>`. */
export function checkConnection(trial: Trial, member: Member): void {
  const { simulation } = member;
  const code = 'connection-key-unfilled';
  for (const [key, { stored }] of simulation.resources) {
    if (groupKindOf(stored) !== 'Secret.' || trial.has('no-value')) continue;
    for (const path of holesIn(mapValues(mapOf(stored.data), fromBase64), ['data'])) {
      trial.report({ code, key, path, message: 'This key holds the text that Go prints for a missing value.' }, member);
    }
  }
  const names = withoutSecretName(simulation).length > 0 ? [] : promisedKeys(simulation);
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
