// The first process of a control plane's namespaces. When it ends, the kernel ends every program that it started.
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { kubeconfigOf, type Settings, type Started } from '../layout.js';
import { startArgoCd } from './argo-cd.js';
import { FakeCloud } from './cloud.js';
import { startCrossplane } from './crossplane.js';
import { Faults } from './faults.js';
import { startKubelet } from './kubelet.js';
import { Machine } from './machine.js';
import { PackageRuntime } from './package-runtime.js';
import { serveControl, serveHosts } from './servers.js';

const machine = new Machine(process.argv[2]!);
const settings: Settings = JSON.parse(readFileSync(machine.paths.settings, 'utf8'));
process.env.TMPDIR = machine.folder;
setInterval(() => (existsSync(machine.paths.stop) ? process.exit() : machine.assertRunning()), 500);

const [local, remote, certificate] = await Promise.all([
  machine.startCluster('local'),
  settings.remote ? machine.startCluster('remote') : undefined,
  serveHosts(machine, settings.project),
]);
const faults = new Faults();
const cloud = new FakeCloud(local.api, faults, settings, remote && kubeconfigOf(remote.access));
await Promise.all([
  startCrossplane(machine, local, [`--ca-bundle-path=${certificate.file}`, ...settings.crossplaneFlags]),
  startArgoCd(machine, local, settings.argoCd, certificate.byHost),
  startKubelet(local.api, faults, new PackageRuntime(machine, local)),
  remote && startKubelet(remote.api, faults),
  cloud.start(),
  serveControl(machine, {
    fault: ({ id, fault }) => faults.set(id, fault),
    cloud: () => cloud.contents,
  }),
]);

const started: Started = { local: local.access, remote: remote?.access };
renameSync(machine.write('started.draft', JSON.stringify(started)), machine.paths.started);
