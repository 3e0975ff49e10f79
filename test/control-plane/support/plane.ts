import { execFile } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { RESOURCE_KEY_ANNOTATION } from '../../../src/core/model/crossplane.js';
import type { InjectedFault } from '../../../src/simulator/reconcile/live.js';
import { ApiClient } from '../../cluster/support/client.js';
import { eventually, program } from '../../cluster/support/index.js';
import { type Access, accepted, ARGO_CD_USER, type CloudContents, forward, idOf, kubeconfigOf } from './layout.js';
import { pathsIn, reference, type Started } from './layout.js';
import { Repository } from './repository.js';

/** How Argo CD's controller writes. */
export const AS_ARGO_CD = { as: { user: ARGO_CD_USER }, manager: 'argocd-controller' };

/** The control planes that this process is connected to. */
export const connected = new Set<Plane>();

export const conditionOf = (object: any, type: string) =>
  object?.status?.conditions?.find((each) => each.type === type);

/** Whether a condition is True, and not for an earlier generation. */
export function isTrue(object: any, type: string): boolean {
  const { status, observedGeneration = object?.metadata.generation } = conditionOf(object, type) ?? {};
  return status === 'True' && observedGeneration === object.metadata.generation;
}

export const application = (name: string) => reference('argoproj.io/v1alpha1', 'Application', name, 'argocd');

/** A running control plane, as a test sees it from outside its network namespace. */
export class Plane {
  /** The cluster, as its administrator. */
  api!: ApiClient;
  /** A file for kubectl, with the same rights. */
  kubeconfig!: string;
  readonly project: string;
  #remote?: ApiClient;
  readonly #paths: ReturnType<typeof pathsIn>;
  readonly #cleanups: (() => unknown)[] = [];

  private constructor(
    /** Holds each program's log. */
    readonly folder: string,
  ) {
    this.#paths = pathsIn(folder);
    this.project = JSON.parse(readFileSync(this.#paths.settings, 'utf8')).project;
  }

  static async connect(folder: string, stop?: () => Promise<void>): Promise<Plane> {
    const plane = new Plane(folder);
    const { local, remote }: Started = JSON.parse(readFileSync(plane.#paths.started, 'utf8'));
    if (stop) plane.#cleanups.push(stop);
    plane.api = await plane.#open(local);
    plane.#remote = remote && (await plane.#open(remote));
    const port = Number(new URL(plane.api.url).port);
    plane.kubeconfig = join(folder, `${port}.kubeconfig`);
    writeFileSync(plane.kubeconfig, kubeconfigOf({ ...local, port }));
    plane.#cleanups.push(() => rmSync(plane.kubeconfig, { force: true }));
    connected.add(plane);
    return plane;
  }

  /** The cluster that every Cluster request stands for. */
  get remote(): ApiClient {
    if (!this.#remote) throw new Error('This control plane was started without `remote: true`.');
    return this.#remote;
  }

  /** Disconnects, and ends the control plane if this process started it. */
  async stop(): Promise<void> {
    connected.delete(this);
    for (const cleanup of this.#cleanups.splice(0).reverse()) await cleanup();
  }

  /** Has the logs kept when the control plane ends. */
  markFailed(): void {
    appendFileSync(this.#paths.failed, '');
  }

  /** Runs a script in the project's folder, with `kubectl` set to this cluster. Returns its output. */
  async sh(script: string): Promise<string> {
    const PATH = `${dirname(program('kubectl'))}${delimiter}${process.env.PATH}`;
    const env = { PATH, HOME: this.folder, KUBECONFIG: this.kubeconfig };
    return (await promisify(execFile)('sh', ['-ec', script], { cwd: this.project, env, maxBuffer: Infinity })).stdout;
  }

  /** The repository that Argo CD finds at this HTTPS URL. */
  repository(url: string): Repository {
    const { host, pathname } = new URL(url);
    return new Repository(this.#paths.repository(host, pathname));
  }

  /** Waits until `holds` is true of the object, which is undefined while it does not exist. Returns the object. */
  async until(object: any, holds: (live: any) => unknown, what: string, seconds = 300, api = this.api): Promise<any> {
    let live: any;
    const check = async () => {
      const answer = await api.get(object);
      live = answer.status === 404 ? undefined : accepted(answer);
      if (await holds(live)) return true;
      // The programs need the processor more than this loop does.
      await new Promise((done) => setTimeout(done, 300));
      return false;
    };
    try {
      await eventually(check, `${idOf(object)} ${what}`, seconds);
      return live;
    } catch (cause) {
      this.markFailed();
      appendFileSync(join(this.folder, 'objects.log'), `${JSON.stringify(live, null, 2)}\n`);
      const { conditions, sync, health, operationState } = live?.status ?? {};
      const state = JSON.stringify(
        { conditions, sync: sync?.status, health, operation: operationState?.message },
        null,
        2,
      );
      const log = readFileSync(join(this.folder, 'plane.log'), 'utf8').slice(-2000);
      throw new Error(`${(cause as Error).message}\nIt ${live ? `has ${state}` : 'does not exist'}.\n${log}`, {
        cause,
      });
    }
  }

  ready(request: any, seconds?: number): Promise<any> {
    return this.until(request, (live) => isTrue(live, 'Ready') && isTrue(live, 'Synced'), 'to be Ready', seconds);
  }

  async gone(object: any, seconds?: number): Promise<void> {
    await this.until(object, (live) => !live, 'to be gone', seconds);
  }

  /** Applies an object as Argo CD would, with its account, and so past the policy that admits only Git. */
  async submit(object: any): Promise<any> {
    const isServed = () =>
      this.api.get(object).then(
        () => true,
        () => false,
      );
    await eventually(isServed, `the kind ${object.kind}`);
    return accepted(await this.api.apply(object, AS_ARGO_CD));
  }

  /** The resources that a request refers to and that exist, by their keys. */
  async composed(request: any): Promise<Map<string, any>> {
    const { spec, metadata } = accepted(await this.api.get(request));
    const answers = await Promise.all(
      ((spec.crossplane ?? spec).resourceRefs ?? []).map(({ apiVersion, kind, name, namespace = metadata.namespace }) =>
        this.api.get(reference(apiVersion, kind, name, namespace)),
      ),
    );
    return new Map(
      answers.filter(({ ok }) => ok).map(({ body }) => [body.metadata.annotations[RESOURCE_KEY_ANNOTATION], body]),
    );
  }

  /** Has Argo CD read Git now, and returns the Application once it has. */
  async refresh(name: string): Promise<any> {
    const key = 'argocd.argoproj.io/refresh';
    await this.until(application(name), Boolean, 'to exist');
    accepted(await this.api.patch(application(name), { metadata: { annotations: { [key]: 'normal' } } }));
    return this.until(application(name), (live) => !live.metadata.annotations?.[key], 'to be refreshed');
  }

  /** Refreshes an Application, and waits until it is Synced and Healthy with no sync under way. */
  async synced(name: string, seconds?: number): Promise<any> {
    await this.refresh(name);
    const holds = ({ status, operation }) =>
      !operation && status?.sync?.status === 'Synced' && status.health?.status === 'Healthy';
    return this.until(application(name), holds, 'to be Synced and Healthy', seconds);
  }

  /** Sets or, without `fault`, ends the fault of a managed resource or a Deployment, in either cluster. It need not exist yet. */
  async fault(object: any, fault?: InjectedFault): Promise<void> {
    await this.#call('fault', { id: idOf(object), fault });
  }

  /** What the cloud holds. Another control plane can start with it. */
  cloud(): Promise<CloudContents> {
    return this.#call('cloud');
  }

  #call(name: string, argument: object = {}): Promise<any> {
    return new Promise((done, fail) => {
      const call = httpRequest(
        { socketPath: this.#paths.control, method: 'POST', path: `/${name}`, agent: false },
        (response) => done(json(response)),
      );
      call.on('error', fail).end(JSON.stringify(argument));
    });
  }

  async #open({ port, token, ca }: Access): Promise<ApiClient> {
    const server = await forward({ host: '127.0.0.1', port: 0 }, { path: this.#paths.socket(port) });
    const client = new ApiClient(`https://127.0.0.1:${(server.address() as AddressInfo).port}`, token, Buffer.from(ca));
    this.#cleanups.push(() => (client.close(), void server.close()));
    return client;
  }
}
