// What a cloud does to a resource by itself, such as a failover or maintenance.
import { meets } from '../../core/kinds/cloud-values.js';
import type { CloudEvent } from '../../core/kinds/index.js';
import { mapOf, valueAt, withValue, type Json, type JsonObject } from '../../core/model/json.js';
import type { Snapshot } from '../reconcile/reconcile.js';
import { editOwner, type Key } from '../reconcile/state.js';
import { FOR_PROVIDER } from './late-initialization.js';

/** The parameters after the event. Nothing if the event cannot happen to such a resource. */
export function parametersAfter(
  { when, raises = [], swaps }: CloudEvent,
  parameters: JsonObject,
): JsonObject | undefined {
  const before: JsonObject = { spec: { forProvider: parameters } };
  const at = (field: string): Json | undefined => valueAt(before, field.split('.'));
  if (!meets(before, when) || [...raises, ...(swaps ?? [])].some((field) => at(field) === undefined)) return undefined;
  const changes = [
    ...raises.map((field) => [field, raised(at(field))] as const),
    ...(swaps
      ? ([
          [swaps[0], at(swaps[1])],
          [swaps[1], at(swaps[0])],
        ] as const)
      : []),
  ];
  const after = changes.reduce((object, [field, value]) => withValue(object, field.split('.'), value), before);
  return mapOf(valueAt(after, FOR_PROVIDER));
}

/** Twice a number, or the next version. */
function raised(value: Json | undefined): Json | undefined {
  if (typeof value === 'string') return value.replace(/\d+/, (digits) => String(Number(digits) + 1));
  return typeof value === 'number' ? value * 2 : value;
}

/** Changes the cloud's resource behind `key`. Its provider sees that in the next step. */
export function afterEvent(snapshot: Snapshot, key: Key, event: CloudEvent): Snapshot {
  let { cloud } = snapshot;
  const state = editOwner(snapshot.state, key, (owner, own) => {
    const live = owner.resources.get(own);
    const cloudKey = live?.report?.cloudKey ?? '';
    const resource = cloud.get(cloudKey);
    const parameters = resource && parametersAfter(event, resource.parameters);
    if (!live?.report || !resource || !parameters) return owner;
    cloud = cloud.with(cloudKey, { ...resource, parameters });
    // A provider looks again at a resource whose very manifest it has not answered.
    const report = { ...live.report, answers: { ...live.desired } };
    return { ...owner, resources: new Map(owner.resources).set(own, { ...live, report }) };
  });
  return { state, cloud };
}
