import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { project, request, server, withTemplate } from '../../diff/support.js';
import { airframe } from '../../support/cli.js';
import { ROOT, scratch } from '../../support/files.js';

// Only the built package starts threads, so the source in this process is the single-threaded reference.
it('gives the same report on several threads as on one', async () => {
  const built = scratch();
  execFileSync(
    join(ROOT, 'node_modules/.bin/tsc'),
    ['-p', 'tsconfig.build.json', '--noCheck', '--outDir', join(built, 'lib')],
    { cwd: ROOT },
  );
  copyFileSync(join(ROOT, 'package.json'), join(built, 'package.json'));
  for (const name of ['node_modules', 'schemas']) symlinkSync(join(ROOT, name), join(built, name));

  const requests = Array.from({ length: 3000 }, (_, at) =>
    request(`r${at}`, { size: at % 3 ? 'small' : 'large', keep: at % 2 === 0 }),
  );
  const head = {
    ...withTemplate(server({ class: 't.medium', region: '<<$xr.metadata.name>>' })),
    requests: requests.slice(10),
  };
  const cwd = project({ requests }, head);
  const args = ['diff', '--base', 'old', '--requests', 'requests', '--format', 'json'];
  const threaded = spawnSync(process.execPath, [join(built, 'lib/cli/main.js'), ...args], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const { stdout, exitCode } = await airframe(args, { cwd });
  expect(JSON.parse(stdout).checked).toMatchObject({ count: 3000, affected: 3000 });
  expect([threaded.status, threaded.stdout]).toEqual([exitCode, stdout]);
});
