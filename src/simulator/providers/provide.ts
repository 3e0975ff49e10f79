// Runs everything but Crossplane's composite controller: providers, Kubernetes, and nested requests.
import { isManaged } from '../../core/kinds/index.js';
import { memoized } from '../../core/memo.js';
import { jsonEqual, mapOf, type JsonObject } from '../../core/model/json.js';
import { groupKindOf, nameOf, namespaceOf, type Manifest } from '../../core/model/objects.js';
import { withAwaitedValues } from './awaited.js';
import { builtinStatus } from './builtin-status.js';
import { AVAILABLE, generationOf, SYNCED, withConditions } from '../reconcile/conditions.js';
import { connectionDetailsOf, withPassword, writesConnectionSecret } from '../reconcile/connection-details.js';
import { fillFreeForm } from './free-form.js';
import { liveOf, type InjectedFault, type Live, type ProviderReport } from '../reconcile/live.js';
import { provideManaged } from './managed.js';
import { nestedReport, nestedRequest, withComposedConfigs, type Nesting } from '../reconcile/nested.js';
import { filled } from './placeholders.js';
import type { LoadedPlatform } from '../platform/platform.js';
import { reconcile, type Snapshot, type Reconciled } from '../reconcile/reconcile.js';
import type { State } from '../reconcile/state.js';
import { endOf, isUsage } from '../reconcile/usages.js';
import type { World } from '../reconcile/world.js';

export function step(world: World, snapshot: Snapshot, nesting?: Nesting): Reconciled {
  return reconcile(world, provide(world, snapshot, nesting));
}

export function provide(
  world: World,
  snapshot: Snapshot,
  nesting: Nesting = { depth: 0, seen: { count: 0 } },
): Snapshot {
  const { platform } = world;
  const { state } = snapshot;
  let { cloud } = snapshot;
  let resources: Map<string, Live> | undefined;
  let nested: Map<string, State> | undefined;
  for (const [key, live] of state.resources) {
    const { desired, stored } = live;
    let { report } = live;
    if (platform.xrdOf(stored)) {
      const child = state.nested.get(key);
      const admitted = nestedRequest(world, desired, child, nesting, state);
      if ('refusal' in admitted) report = nestedReport(live, child, admitted.refusal);
      else {
        const inner = nesting.depth === 0 ? withComposedConfigs(world, state) : world;
        const after = step(inner, { state: admitted, cloud }, { ...nesting, depth: nesting.depth + 1 });
        (nested ??= new Map(state.nested)).set(key, after.state);
        ({ cloud } = after);
        report = nestedReport(live, after.state);
      }
    } else if (isManaged(stored)) {
      const before = cloud;
      if (report?.answers !== desired) ({ report, cloud } = provideManaged(platform, state.request, live, cloud));
      // The password can change without the resource, in the Secret that it refers to.
      const connectionDetails = writesConnectionSecret(stored)
        ? connectionDetailsOf(platform, state, live, report)
        : undefined;
      if (!jsonEqual(connectionDetails, report.connectionDetails)) {
        report = { ...report, connectionDetails };
        cloud = withPassword(cloud, before, live, report);
      }
    } else if (report?.answers !== desired || (isUsage(stored) && !report.status)) {
      const own = ownReport(platform, live, isUsage(stored) && lacksEnd(stored, state));
      if (own.status || report?.answers !== desired) report = own;
    }
    if (report !== live.report) {
      (resources ??= new Map(state.resources)).set(key, withReport(platform, live, report, state.faults.get(key)));
    }
  }
  const next =
    resources || nested ? { ...state, resources: resources ?? state.resources, nested: nested ?? state.nested } : state;
  const answered = fillFreeForm(world, next, resources !== undefined);
  return { state: answered.resources === state.resources ? withAwaitedValues(world, answered) : answered, cloud };
}

const withReport = memoized(
  (_: LoadedPlatform, live: Live, report: ProviderReport | undefined, fault: InjectedFault | undefined) =>
    liveOf(live.desired, live.stored, report, fault),
);

/** What is reported of a resource that is neither managed nor a request. */
const ownReport = memoized(
  (platform: LoadedPlatform, { desired, stored, report }: Live, waits: boolean): ProviderReport => ({
    answers: desired,
    status: waits ? undefined : statusOf(platform, stored),
    invented: report?.invented,
  }),
);

/** An end of a Usage that is selected among the siblings must exist. One that is named may be outside the request. */
function lacksEnd(usage: Manifest, { resources }: State): boolean {
  return (['of', 'by'] as const).some((end) => {
    const { resourceRef, resourceSelector } = mapOf(mapOf(usage.spec)[end]);
    return (
      !resourceRef && mapOf(resourceSelector).matchControllerRef === true && endOf(usage, end, resources) === undefined
    );
  });
}

function statusOf(platform: LoadedPlatform, object: Manifest): JsonObject | undefined {
  const builtin = builtinStatus(object);
  if (builtin) return builtin.status;
  const ready = (status: JsonObject): JsonObject => withConditions(status, [SYNCED, AVAILABLE], generationOf(object));
  if (isUsage(object)) return ready({});
  if (platform.factsOf(object.apiVersion, object.kind).readiness === 'exists') return undefined;
  const kind = platform.schemas.find(object.apiVersion, object.kind);
  const schema = kind ? kind.schema.properties?.status : {};
  if (!schema) return undefined;
  const subject = { name: nameOf(object), seed: `${groupKindOf(object)} ${namespaceOf(object)}/${nameOf(object)}` };
  const status = filled(schema, subject, schema.properties ? { observedGeneration: generationOf(object) } : {});
  return !schema.properties || schema.properties.conditions ? ready(status) : status;
}

/** Whether a step changed nothing, in nested requests too. */
export function isUnchanged(before: State, after: State): boolean {
  if (before.request !== after.request || before.resources !== after.resources) return false;
  if (!jsonEqual(before.connectionDetails, after.connectionDetails)) return false;
  return [...after.nested].every(([key, child]) => {
    const earlier = before.nested.get(key);
    return earlier !== undefined && isUnchanged(earlier, child);
  });
}
