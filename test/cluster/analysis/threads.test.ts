import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { project, request, server, withTemplate } from '../../analysis/diff/support.js';
import { airframe } from '../../support/cli.js';
import { ROOT, scratch } from '../../support/files.js';

// The main thread takes over from one that fails, so only this shows that the others did any work.
const COUNT_SHARES = `
require('node:os').availableParallelism = () => 2;
const { parentPort } = require('node:worker_threads');
const post = parentPort?.postMessage.bind(parentPort);
if (post) {
  parentPort.postMessage = (share) => {
    require('node:fs').writeFileSync(__dirname + '/share', String(share.length));
    post(share);
  };
}`;

// Only the built package starts threads, so the source in this process is the single-threaded reference.
function runBuilt(args: string[], cwd: string) {
  const probe = scratch({ 'probe.cjs': COUNT_SHARES, share: '0' });
  const command = ['--require', join(probe, 'probe.cjs'), join(ROOT, 'lib/cli/main.js'), ...args];
  const result = spawnSync(process.execPath, command, { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 });
  expect(Number(readFileSync(join(probe, 'share'), 'utf8'))).toBeGreaterThan(0);
  return result;
}

it('diff gives the same report on several threads as on one', async () => {
  const requests = Array.from({ length: 3000 }, (_, at) =>
    request(`r${at}`, { size: at % 3 ? 'small' : 'large', keep: at % 2 === 0 }),
  );
  const head = {
    ...withTemplate(server({ class: 't.medium', region: '<<$xr.metadata.name>>' })),
    requests: requests.slice(10),
  };
  const cwd = project({ requests }, head);
  const args = ['diff', '--base', 'old', '--requests', 'requests', '--format', 'json'];
  const threaded = runBuilt(args, cwd);
  const { stdout, exitCode } = await airframe(args, { cwd });
  expect(JSON.parse(stdout).checked).toMatchObject({ count: 3000, affected: 3000 });
  expect([threaded.status, threaded.stdout]).toEqual([exitCode, stdout]);
});

it('verify gives the same report on several threads as on one', async () => {
  // An unknown field in three products, and a broken policy.
  const broken = (name: string) =>
    readFileSync(join(ROOT, 'dist', name), 'utf8')
      .replaceAll('"storageEncrypted" true', '"storageEncrypted" false')
      .replaceAll('"location" ', '"locaton" ');
  const dist = scratch(Object.fromEntries(readdirSync(join(ROOT, 'dist')).map((name) => [name, broken(name)])));
  const args = ['verify', '--dist', dist, '--policies', 'products', '--format', 'json'];
  const threaded = runBuilt(args, ROOT);
  const { stdout, exitCode } = await airframe(args);
  expect(JSON.parse(stdout).findings.map(({ code }) => code)).toEqual(
    expect.arrayContaining(['unknown-field', 'policy-violated']),
  );
  expect([threaded.status, threaded.stdout]).toEqual([exitCode, stdout]);
});
