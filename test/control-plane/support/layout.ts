// What the two sides of a control plane share: the tests, and the process in the network namespace.
import { connect, createServer, type NetConnectOpts, type ListenOptions, type Server } from 'node:net';
import { once } from 'node:events';
import { join } from 'node:path';
import type { CloudResource } from '../../../src/simulator/index.js';

/** All that the cloud holds, by the simulator's keys. */
export type CloudContents = [key: string, resource: CloudResource][];

export interface Settings {
  /** The folder with `dist/`, `imports/` and `examples/environment.yaml`. */
  project: string;
  argoCd: boolean;
  /** Starts a second API server. Every kubeconfig that the cloud hands out leads to it. */
  remote: boolean;
  crossplaneFlags: string[];
  /** What the cloud holds at the start. */
  cloud: CloudContents;
}

export interface Access {
  /** Inside the namespace. */
  port: number;
  token: string;
  ca: string;
}

/** Written once every program serves. */
export interface Started {
  local: Access;
  remote?: Access;
}

export const ARGO_CD_USER = 'system:serviceaccount:argocd:argocd-application-controller';

export const pathsIn = (folder: string) => ({
  settings: join(folder, 'settings.json'),
  started: join(folder, 'started.json'),
  failed: join(folder, 'failed'),
  /** Asks the first process of the namespaces to end. */
  stop: join(folder, 'stop'),
  hosts: join(folder, 'hosts'),
  control: join(folder, 'control.sock'),
  /** The registry in plain HTTP. What is pushed here can be pulled from each of its hosts. */
  uploads: join(folder, 'uploads.sock'),
  /** A socket in the file system reaches across network namespaces. */
  socket: (port: number) => join(folder, `${port}.sock`),
  repository: (host: string, path: string) => join(folder, 'git', host, path.replace(/\.git$/, '')),
});

/** Passes each connection to `from` on to `to`. */
export async function forward(from: ListenOptions, to: NetConnectOpts): Promise<Server> {
  const server = createServer({ noDelay: true }, (client) => {
    const target = connect({ ...to, noDelay: true }).on('error', () => client.destroy());
    client
      .on('error', () => target.destroy())
      .pipe(target)
      .pipe(client);
  });
  await once(server.listen(from), 'listening');
  return server;
}

export function kubeconfigOf({ port, token, ca }: Access, namespace = 'default'): string {
  const cluster = { server: `https://127.0.0.1:${port}`, 'certificate-authority-data': btoa(ca) };
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'test', cluster }],
    users: [{ name: 'test', user: { token } }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test', namespace } }],
    'current-context': 'test',
  });
}

/** Enough of an object to get, patch or delete it. */
export function reference(apiVersion: string, kind: string, name: string, namespace?: string) {
  return { apiVersion, kind, metadata: { name, namespace } };
}

export function idOf({ apiVersion, kind, metadata }: any): string {
  return `${kind}.${apiVersion} ${metadata.namespace ?? ''}/${metadata.name}`;
}

/** The body of an answer that must not be a refusal. */
export function accepted({ ok, body, message }: { ok: boolean; body: any; message: string }): any {
  if (!ok) throw new Error(`The API server refused: ${message}`);
  return body;
}
