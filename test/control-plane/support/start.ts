import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { eventually, program, startDaemon } from '../../cluster/support/index.js';
import { applyDist, bootstrap, documentedBurst } from './install.js';
import { pathsIn, type Settings } from './layout.js';
import { Plane } from './plane.js';

const ROOT = resolve(import.meta.dirname, '../../..');
const PROGRAMS = [
  'etcd',
  'kube-apiserver',
  'kube-controller-manager',
  'kubectl',
  'openssl',
  'git',
  'unshare',
  'ip',
  'mount',
];

// Its own network, with loopback alone; its own hosts file, and no name server; its own processes, which end together.
const ENTER = `ip link set lo up && mount --bind hosts /etc/hosts && mount --bind resolv.conf /etc/resolv.conf && exec "$@"`;

export interface PlaneOptions extends Partial<Settings> {
  /** The environment of `dist/` to install, or `false` for a cluster with nothing of Airframe's. @default 'staging' */
  environment?: string | false;
}

/**
 * Starts a control plane and installs the project's `dist/`: with the documented bootstrap, or without Argo CD by
 * applying it. By default the project is this repository, Argo CD runs, and there is no remote cluster.
 */
export async function startPlane({ environment = 'staging', ...options }: PlaneOptions = {}): Promise<Plane> {
  const settings: Settings = {
    project: ROOT,
    argoCd: true,
    remote: false,
    crossplaneFlags: [`--circuit-breaker-burst=${documentedBurst()}`],
    cloud: [],
    ...options,
  };
  const built = readdirSync(join(import.meta.dirname, '../programs'));
  const found = [...PROGRAMS, ...built, ...(settings.argoCd ? ['argocd', 'redis-server'] : [])].map(program);

  const folder = mkdtempSync(join(tmpdir(), 'airframe-plane-'));
  const paths = pathsIn(folder);
  writeFileSync(paths.settings, JSON.stringify(settings));
  writeFileSync(paths.hosts, '127.0.0.1 localhost\n');
  writeFileSync(join(folder, 'resolv.conf'), 'nameserver 127.0.0.1\n');
  const namespaces = ['--net', '--mount', '--pid', '--fork', '--kill-child', '--mount-proc'];
  if (process.getuid?.() !== 0) namespaces.push('--map-root-user');
  const tsx = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;
  const main = [process.execPath, '--import', tsx, join(import.meta.dirname, 'inside/main.ts'), folder];
  // None of the caller's variables, such as KUBECONFIG or a proxy, reaches the programs.
  const env = { PATH: [...new Set([...found.map(dirname), '/usr/bin', '/bin'])].join(':'), HOME: folder };
  const daemon = startDaemon(program('unshare'), [...namespaces, 'sh', '-c', ENTER, 'sh', ...main], folder, {
    name: 'plane',
    env,
  });

  const stop = async () => {
    // Killing `unshare` would leave the programs writing to the folder for a moment. When their first process ends by
    // itself, `unshare` returns only after the kernel has ended them all.
    writeFileSync(paths.stop, '');
    await daemon.ended;
    if (existsSync(paths.failed)) keepLogs(folder);
    rmSync(folder, { recursive: true, force: true });
  };
  let plane: Plane | undefined;
  try {
    await eventually(() => (daemon.assertRunning(), existsSync(paths.started)), 'the programs to start', 600);
    plane = await Plane.connect(folder, stop);
    if (environment !== false) await (settings.argoCd ? bootstrap : applyDist)(plane, environment);
    return plane;
  } catch (error) {
    writeFileSync(paths.failed, '');
    await (plane?.stop() ?? stop());
    throw error;
  }
}

function keepLogs(folder: string): void {
  const kept = join(ROOT, '.logs', basename(folder));
  const clusters = readdirSync(folder).filter((name) => name.startsWith('airframe-cluster-'));
  for (const part of ['.', ...clusters]) {
    for (const log of readdirSync(join(folder, part)).filter((name) => name.endsWith('.log'))) {
      cpSync(join(folder, part, log), join(kept, part, log));
    }
  }
  console.error(`The logs of the control plane are in ${kept}`);
}
