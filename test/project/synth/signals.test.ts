import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { ROOT, scratch } from '../../support/files.js';

it.each(['SIGTERM', 'SIGKILL'] as const)('%s to synth ends the app, even one that ignores SIGTERM', async (signal) => {
  // The app holds a connection for as long as it lives.
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const app = `process.on('SIGTERM', () => {}); require('node:net').connect(${port}, '127.0.0.1');`;
  const [cwd, TMPDIR] = [scratch({ 'cdk8s.yaml': 'app: node app.cjs && true', 'app.cjs': app }), scratch()];
  const synth = spawn(process.execPath, [join(ROOT, 'lib/cli/main.js'), 'synth'], {
    cwd,
    env: { ...process.env, TMPDIR },
  });
  const [connection] = await once(server, 'connection');
  onTestFinished(() => void connection.destroy());
  synth.kill(signal);
  await once(connection.resume(), 'close');
  await expect.poll(() => readdirSync(TMPDIR), { timeout: 60_000 }).toEqual([]);
});
