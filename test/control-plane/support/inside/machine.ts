import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import {
  type ApiServer,
  type Daemon,
  eventually,
  program,
  startApiServer,
  startDaemon,
} from '../../../cluster/support/index.js';
import { type Access, accepted, forward, kubeconfigOf, pathsIn, reference } from '../layout.js';

export interface Cluster {
  api: ApiServer;
  access: Access;
}

/** The network namespace, with the programs that run in it. Nothing else is there, so ports are fixed. */
export class Machine {
  readonly paths: ReturnType<typeof pathsIn>;
  /** The ports of the API servers. */
  readonly ports: number[] = [];
  readonly #daemons = new Set<Daemon>();

  constructor(readonly folder: string) {
    this.paths = pathsIn(folder);
  }

  /** Returns the function that stops it. */
  run(name: string, command: string[], env: Record<string, string> = {}): () => Promise<void> {
    const [path, ...args] = command;
    const daemon = startDaemon(program(path!), args, this.folder, { name, env: { ...process.env, ...env } });
    this.#daemons.add(daemon);
    return () => (this.#daemons.delete(daemon), daemon.stop());
  }

  assertRunning(): void {
    for (const daemon of this.#daemons) daemon.assertRunning();
  }

  listening(port: number, host = '127.0.0.1'): Promise<void> {
    const answers = () =>
      new Promise<boolean>((done) => {
        const socket = connect(port, host, () => (socket.destroy(), done(true))).on('error', () => done(false));
      });
    return eventually(answers, `${host}:${port}`);
  }

  /** Adds a name to the namespace's own hosts file. */
  name(host: string, address = '127.0.0.1'): void {
    appendFileSync(this.paths.hosts, `${address} ${host}\n`);
  }

  write(name: string, text: string): string {
    writeFileSync(join(this.folder, name), text);
    return join(this.folder, name);
  }

  /** An API server with the controllers that need no nodes. */
  async startCluster(name: string): Promise<Cluster> {
    const api = await startApiServer();
    const { clusters, users } = JSON.parse(readFileSync(api.kubeconfig, 'utf8'));
    const port = Number(new URL(api.url).port);
    const ca = readFileSync(clusters[0].cluster['certificate-authority'], 'utf8');
    this.ports.push(port);
    await forward({ path: this.paths.socket(port) }, { host: '127.0.0.1', port });
    this.run(`${name}-controller-manager`, [
      'kube-controller-manager',
      `--kubeconfig=${api.kubeconfig}`,
      '--controllers=garbagecollector,namespace,serviceaccount,clusterrole-aggregation',
      '--use-service-account-credentials',
      '--leader-elect=false',
      '--secure-port=0',
      '--kube-api-qps=200',
      '--kube-api-burst=400',
    ]);
    return { api, access: { port, ca, token: users[0].user.token } };
  }

  /** The path of a kubeconfig with which a program runs as this service account. */
  async kubeconfigFor({ api, access }: Cluster, namespace: string, name: string): Promise<string> {
    const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`;
    const { status } = accepted(await api.request('POST', path, { body: { spec: { expirationSeconds: 86_400 } } }));
    return this.write(`${name}.kubeconfig`, kubeconfigOf({ ...access, token: status.token }, namespace));
  }

  /** Writes a Secret into a folder, as a volume would show it. */
  async mount({ api }: Cluster, namespace: string, name: string): Promise<string> {
    const folder = join(this.folder, 'secrets', name);
    mkdirSync(folder, { recursive: true });
    const { data } = accepted(await api.get(reference('v1', 'Secret', name, namespace)));
    for (const [key, value] of Object.entries<string>(data)) writeFileSync(join(folder, key), value, 'base64');
    return folder;
  }
}
