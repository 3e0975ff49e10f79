import { withoutUnknownFields } from '../../../core/model/schema-paths.js';
import { formatPath, type JsonObject } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import type { Simulation } from '../../../simulator/index.js';
import type { Outcome } from '../report.js';
import { bindingOutcomes } from './binding.js';
import { inOrderOf } from './changes.js';
import { connectionOutcomes } from './connection.js';
import type { Context } from './context.js';
import { changedFields } from '../../../core/model/differences.js';
import { nestedIn, removalOutcomes, resourceOutcomes } from './resources.js';

/** How two states of a request differ, down through the requests that it composes. */
export function compareStates(
  context: Context,
  states: readonly [Simulation, Simulation],
  requests: readonly [Manifest, Manifest],
  prefix: string,
  deleted: ReadonlySet<string>,
): Outcome[] {
  const [live, next] = states;
  const self =
    prefix === '' ? {} : { key: prefix.slice(0, -1), apiVersion: live.request.apiVersion, kind: live.request.kind };
  return [
    ...[...bindingOutcomes(context, states, requests), ...connectionOutcomes(context, live, next)].map((outcome) => ({
      ...self,
      ...outcome,
    })),
    ...resourceOutcomes(context, states, prefix, deleted),
    ...[...live.nested].flatMap(([key, inner]) => {
      const [successor, from, to] = [
        nestedIn(next).get(key),
        live.resources.get(key)?.desired,
        next.resources.get(key)?.desired,
      ];
      if (!from || !to || from.kind !== to.kind) return [];
      const path = `${prefix}${key}/`;
      if (context.base.xrdOf(from)?.metadata.name !== context.head.xrdOf(to)?.metadata.name) {
        return removalOutcomes(context, inner, 'The XRD is removed, which deletes the request.', path);
      }
      if (deleted.has(prefix + key))
        return removalOutcomes(context, inner, 'Its request is deleted and created again.', path);
      return successor ? compareStates(context, [inner, successor], [from, to], path, deleted) : [];
    }),
  ];
}

/** What the last reconcile wrote into the status, as far as the XRD has those fields. The API server stores no others. */
export function declaredStatus({ last, platform, request }: Simulation): JsonObject {
  const schema = platform.schemas.find(request.apiVersion, request.kind)?.schema.properties?.status;
  return withoutUnknownFields(schema, last?.status ?? {});
}

export function statusOutcomes({ secrets, head }: Context, live: Simulation, next: Simulation): Outcome[] {
  const states = [live, next].map((state) => ({ status: declaredStatus(state) }));
  const schema = head.schemas.find(next.request.apiVersion, next.request.kind)?.schema;
  return changedFields(states[0], inOrderOf(states[0], states[1], schema)).map((change) => ({
    grade: 'updated',
    risky: false,
    field: formatPath(change.path),
    ...secrets.values(change, states),
  }));
}
