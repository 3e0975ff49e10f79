import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ApiClient } from './client.js';
import { type Daemon, eventually, freePorts, program, startDaemon } from './programs.js';

const CERTIFICATE = 'certs/apiserver.crt';

export class ApiServer extends ApiClient {
  /** A file for kubectl and kube-controller-manager. */
  readonly kubeconfig: string;

  constructor(
    url: string,
    token: string,
    /** Removed on `stop`. */
    readonly folder: string,
    private readonly daemons: Daemon[],
  ) {
    super(url, token, readFileSync(join(folder, CERTIFICATE)));
    this.kubeconfig = join(folder, 'kubeconfig');
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'test', cluster: { server: url, 'certificate-authority': join(folder, CERTIFICATE) } }],
      users: [{ name: 'admin', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'admin' } }],
      'current-context': 'test',
    };
    writeFileSync(this.kubeconfig, JSON.stringify(config));
  }

  async stop(): Promise<void> {
    this.close();
    await stopAll(this.daemons, this.folder);
  }
}

/** A real etcd and kube-apiserver on free loopback ports, with RBAC and no controllers. */
export async function startApiServer(): Promise<ApiServer> {
  const [etcd, apiServer] = [program('etcd'), program('kube-apiserver')];
  const [store, peer, port] = await freePorts(3);
  const folder = mkdtempSync(join(tmpdir(), 'airframe-cluster-'));
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writeFileSync(join(folder, 'sa.key'), privateKey.export({ type: 'sec1', format: 'pem' }));
  writeFileSync(join(folder, 'tokens.csv'), `${token},admin,1,system:masters\n`);
  const storeUrl = `http://127.0.0.1:${store}`;
  const daemons = [
    startDaemon(etcd, etcdFlags(storeUrl, `http://127.0.0.1:${peer}`), folder),
    startDaemon(apiServer, apiServerFlags(storeUrl, String(port)), folder),
  ];
  const waitFor = (check: () => boolean | Promise<boolean>, what: string) =>
    eventually(() => {
      for (const daemon of daemons) daemon.assertRunning();
      return check();
    }, what);
  try {
    // The key is written after the certificate.
    await waitFor(() => existsSync(join(folder, 'certs/apiserver.key')), 'a certificate');
    const server = new ApiServer(`https://127.0.0.1:${port}`, token, folder, daemons);
    for (const path of ['/readyz', '/api/v1/namespaces/default']) {
      await waitFor(async () => (await server.request('GET', path).catch(() => undefined))?.ok === true, path);
    }
    return server;
  } catch (error) {
    await stopAll(daemons, folder);
    throw error;
  }
}

async function stopAll(daemons: Daemon[], folder: string): Promise<void> {
  await Promise.all(daemons.map((daemon) => daemon.stop()));
  rmSync(folder, { recursive: true, force: true });
}

function etcdFlags(storeUrl: string, peerUrl: string): string[] {
  return [
    '--data-dir=etcd',
    '--unsafe-no-fsync',
    `--listen-client-urls=${storeUrl}`,
    `--advertise-client-urls=${storeUrl}`,
    `--listen-peer-urls=${peerUrl}`,
    `--initial-advertise-peer-urls=${peerUrl}`,
    `--initial-cluster=default=${peerUrl}`,
  ];
}

function apiServerFlags(storeUrl: string, port: string): string[] {
  return [
    `--etcd-servers=${storeUrl}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    `--secure-port=${port}`,
    '--endpoint-reconciler-type=none',
    '--cert-dir=certs',
    '--token-auth-file=tokens.csv',
    '--authorization-mode=RBAC',
    '--service-account-issuer=https://127.0.0.1',
    '--service-account-key-file=sa.key',
    '--service-account-signing-key-file=sa.key',
    '--service-cluster-ip-range=10.0.0.0/24',
    '--enable-priority-and-fairness=false',
    '--profiling=false',
  ];
}
