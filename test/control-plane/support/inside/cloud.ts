import { EXTERNAL_NAME_ANNOTATION, RESOURCE_KEY_ANNOTATION } from '../../../../src/core/model/crossplane.js';
import { jsonEqual } from '../../../../src/core/model/json.js';
import { Cloud, type LoadedPlatform, Simulation } from '../../../../src/simulator/index.js';
import { loadPlatform } from '../../../../src/simulator/platform/load.js';
import { afterDeleting, fateOf } from '../../../../src/simulator/providers/cloud.js';
import { provideManaged } from '../../../../src/simulator/providers/managed.js';
import { CREATING, SYNCED, withConditions } from '../../../../src/simulator/reconcile/conditions.js';
import { connectionDetailsOf, withPassword } from '../../../../src/simulator/reconcile/connection-details.js';
import {
  type InjectedFault,
  type Invented,
  liveOf,
  type ProviderReport,
} from '../../../../src/simulator/reconcile/live.js';
import { initialState } from '../../../../src/simulator/reconcile/state.js';
import type { ApiClient } from '../../../cluster/support/client.js';
import { eventually } from '../../../cluster/support/index.js';
import { accepted, type CloudContents, reference, type Settings } from '../layout.js';
import type { Faults } from './faults.js';

const FINALIZER = 'finalizer.managedresource.crossplane.io';
const manager = 'fake-provider';
/** The real provider-kubernetes answers for these. */
const REAL_GROUPS = /^kubernetes(\.m)?\.crossplane\.io$/;

/**
 * Stands in for the cloud providers, with the simulator's model of them. It writes a new managed resource three times:
 * its finalizer and external name, that it is being created, and that it is available.
 */
export class FakeCloud {
  #cloud: Cloud;
  readonly #keys: Set<string>;
  readonly #platform: LoadedPlatform;
  /** By the UID of the managed resource. */
  readonly #reports = new Map<string, ProviderReport>();
  /** The resources that have had a status. */
  readonly #announced = new Set<string>();
  readonly #kinds = new Map<string, Promise<(matches: (object: any) => boolean) => void>>();

  constructor(
    private readonly api: ApiClient,
    private readonly faults: Faults,
    { project, cloud }: Settings,
    private readonly kubeconfig: string | undefined,
  ) {
    this.#cloud = new Cloud(new Map(cloud));
    this.#keys = new Set(cloud.map(([key]) => key));
    this.#platform = loadPlatform({ cwd: project });
  }

  get contents(): CloudContents {
    return [...this.#keys].flatMap((key): CloudContents =>
      this.#cloud.get(key) ? [[key, this.#cloud.get(key)!]] : [],
    );
  }

  async start(): Promise<void> {
    await this.api.watch(
      { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' },
      ({ metadata, spec }) => {
        if (
          !spec.names.categories?.includes('managed') ||
          REAL_GROUPS.test(spec.group) ||
          this.#kinds.has(metadata.name)
        )
          return;
        const type = {
          apiVersion: `${spec.group}/${spec.versions.find(({ storage }) => storage).name}`,
          kind: spec.names.kind,
        };
        this.#kinds.set(metadata.name, this.#control(type));
      },
    );
    // A password changes in its Secret, without a change of the resource that refers to it.
    await this.api.watch({ apiVersion: 'v1', kind: 'Secret' }, ({ metadata }, event) => {
      if (event !== 'MODIFIED') return;
      const refers = (object) => passwordSecretOf(object) === metadata.name;
      for (const kind of this.#kinds.values()) void kind.then((again) => again(refers));
    });
  }

  async #control(type: { apiVersion: string; kind: string }) {
    await eventually(
      () =>
        this.api.list(type).then(
          () => true,
          () => false,
        ),
      `the kind ${type.kind}`,
    );
    return this.faults.control(this.api, type, (object, fault) => this.#reconcile(object, fault));
  }

  async #reconcile({ status: oldStatus, ...stored }: any, fault: InjectedFault | undefined): Promise<void> {
    const { uid, namespace, annotations, finalizers = [], deletionTimestamp, ownerReferences } = stored.metadata;
    const earlier = this.#reports.get(uid);
    const live = liveOf(stored, stored, earlier, undefined);
    if (deletionTimestamp) {
      if (!finalizers.includes(FINALIZER) || fateOf(live) === 'stuck') return;
      this.#cloud = afterDeleting(this.#cloud, live);
      return this.#patchMetadata(stored, { finalizers: finalizers.filter((each) => each !== FINALIZER) });
    }

    const owner = ownerReferences?.find(({ controller }) => controller) ?? { ...stored, name: stored.metadata.name };
    const request: any = reference(owner.apiVersion, owner.kind, owner.name, namespace);
    const state = await this.#stateWithPassword(request, stored);
    const invented = earlier?.invented ?? (await this.#freeFormValues(request, stored));
    const before = this.#cloud;
    const provided = provideManaged(this.#platform, request, live, before);
    const connectionDetails = connectionDetailsOf(this.#platform, state, live, provided.report);
    const report = { ...provided.report, connectionDetails, invented };
    this.#cloud = withPassword(provided.cloud, before, live, report);
    this.#reports.set(uid, report);
    if (report.cloudKey) this.#keys.add(report.cloudKey);

    // Each write comes back as an event, which leads to the next.
    if (!finalizers.includes(FINALIZER) || (report.externalName && !annotations?.[EXTERNAL_NAME_ANNOTATION])) {
      return this.#patchMetadata(stored, {
        finalizers: [...new Set([...finalizers, FINALIZER])],
        annotations: { [EXTERNAL_NAME_ANNOTATION]: report.externalName },
      });
    }
    const answer = liveOf(stored, stored, report, fault);
    const isNew = !oldStatus?.conditions && !fault && !this.#announced.has(uid);
    if (!isNew) await this.#publish(stored, answer.connectionDetails);
    const status = isNew
      ? withConditions({}, [SYNCED, CREATING], stored.metadata.generation)
      : (answer.object.status ?? {});
    if (jsonEqual(status, oldStatus)) return;
    const written = await this.api.update({ ...stored, status }, { subresource: 'status', manager });
    if (written.status !== 409) this.#announced.add(accepted(written).metadata.uid);
  }

  async #patchMetadata(object: any, metadata: object): Promise<void> {
    const { resourceVersion } = object.metadata;
    const answer = await this.api.patch(object, { metadata: { ...metadata, resourceVersion } }, { manager });
    if (answer.status !== 409 && answer.status !== 404) accepted(answer);
  }

  async #publish(
    { apiVersion, kind, metadata, spec }: any,
    data: Readonly<Record<string, string>> = {},
  ): Promise<void> {
    if (!spec.writeConnectionSecretToRef) return;
    const { name, namespace = metadata.namespace } = spec.writeConnectionSecretToRef;
    const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }];
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace, ownerReferences } };
    const content = { type: 'connection.crossplane.io/v1alpha1', ...(Object.keys(data).length > 0 && { data }) };
    accepted(await this.api.apply({ ...secret, ...content }, { manager }));
  }

  /** As much of a simulation's state as the model needs to find the resource's password. */
  async #stateWithPassword(request: any, object: any) {
    const state = initialState(request, request);
    const name = passwordSecretOf(object);
    if (name === undefined) return state;
    const { ok, body } = await this.api.get(reference('v1', 'Secret', name, object.metadata.namespace));
    return ok ? { ...state, resources: new Map([[name, liveOf(body, body, undefined, undefined)]]) } : state;
  }

  /** No schema gives a Workspace's outputs, so they are what the simulator makes up for the same request. */
  async #freeFormValues(request: any, { kind, metadata }: any): Promise<readonly Invented[]> {
    if (kind !== 'Workspace' || !this.#platform.xrdOf(request)) return [];
    const { crossplane, ...spec } = accepted(await this.api.get(request)).spec;
    const simulation = new Simulation(
      this.#platform,
      { ...request, spec },
      { variant: crossplane.compositionRef.name },
    );
    simulation.converge();
    const invented = simulation.resources.get(metadata.annotations[RESOURCE_KEY_ANNOTATION])?.report?.invented ?? [];
    const { kubeconfig } = this;
    return invented.map((each) =>
      kubeconfig && each.path.at(-1) === 'kubeconfig' ? { ...each, value: kubeconfig } : each,
    );
  }
}

function passwordSecretOf({ spec }: any): string | undefined {
  return Object.entries<any>(spec.forProvider ?? {}).find(([field]) => /(password|token)SecretRef$/i.test(field))?.[1]
    .name;
}
