import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, program } from '../../../cluster/support/index.js';
import { NAMESPACE } from './crossplane.js';
import type { Cluster, Machine } from './machine.js';
import { packageName } from './registry.js';

const PROGRAMS = join(import.meta.dirname, '../../programs');
const GRPC_PORT = 9443;

/** Runs the real program of a package whose Deployment Crossplane has made, if `programs/` has one of its name. */
export class PackageRuntime {
  readonly #running = new Set<string>();
  #functions = 0;

  constructor(
    private readonly machine: Machine,
    private readonly cluster: Cluster,
  ) {}

  async run({ metadata, spec: { template } }: any): Promise<void> {
    if (metadata.namespace !== NAMESPACE) return;
    const [{ image, args = [] }] = template.spec.containers;
    const name = packageName(image);
    const { labels } = template.metadata;
    const owner = labels['pkg.crossplane.io/function'] ?? name;
    const isFunction = metadata.ownerReferences?.[0]?.kind === 'FunctionRevision';
    if (this.#running.has(owner)) return;
    if (!existsSync(join(PROGRAMS, name))) {
      if (isFunction) throw new Error(`test/control-plane/programs has no folder for ${name}.`);
      return;
    }
    const volume = template.spec.volumes.find((each) => each.name === 'tls-server-certs');
    const env = { TLS_SERVER_CERTS_DIR: await this.machine.mount(this.cluster, NAMESPACE, volume.secret.secretName) };
    if (isFunction) await this.#function(owner, [name, ...args], env);
    // Its kinds are activated only once its Deployment is available, so this must not hold up the kubelet.
    else void this.#provider(template.spec.serviceAccountName, [name, ...args], env);
    this.#running.add(owner);
  }

  /** Every function has the same port, so each gets a loopback address of its own, under the name of its Service. */
  async #function(service: string, command: string[], env: Record<string, string>): Promise<void> {
    const address = `127.0.1.${++this.#functions}`;
    this.machine.name(`${service}.${NAMESPACE}`, address);
    this.machine.run(service, [...command, `--address=${address}:${GRPC_PORT}`], env);
    await this.machine.listening(GRPC_PORT, address);
  }

  /** A provider takes fixed ports on every address, so it gets a network namespace of its own. */
  async #provider(account: string, [name, ...args]: string[], env: Record<string, string>): Promise<void> {
    const { machine, cluster } = this;
    // It asks once, at its start, whether it may watch CRDs.
    const path = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions/locks.pkg.crossplane.io';
    const as = { user: `system:serviceaccount:${NAMESPACE}:${account}` };
    await eventually(async () => (await cluster.api.request('GET', path, { as })).ok, `the role of ${account}`);
    // It sets up a kind's controller once, when the CRD is established, and gives up if discovery lags behind that.
    await eventually(() => this.#servesObjects(), `the kinds of ${name}`, 900);
    const pod = [
      process.execPath,
      ...process.execArgv,
      join(import.meta.dirname, 'pod.ts'),
      machine.folder,
      machine.ports.join(),
    ];
    machine.run(name!, ['unshare', '--net', ...pod, program(name!), ...args], {
      ...env,
      KUBECONFIG: await machine.kubeconfigFor(cluster, NAMESPACE, account),
    });
  }

  /** Whether discovery lists the Objects of provider-kubernetes, the only provider that runs here. */
  async #servesObjects(): Promise<boolean> {
    const { body } = await this.cluster.api.request('GET', '/apis/kubernetes.m.crossplane.io/v1alpha1');
    return body.resources?.some(({ name }) => name === 'objects') ?? false;
  }
}
