import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, cpSync, openSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { airframe } from '../support/cli.js';
import { ROOT, scratch } from '../support/files.js';

test.each([[['--help']], [['init', '--help']], [['--version']]])(
  'the built command is executable, and answers %j as the program does',
  async (args) => {
    const built = execFileSync(join(ROOT, 'lib/cli/main.js'), args, { encoding: 'utf8' });
    expect(built).toBe((await airframe(args)).stdout);
  },
);

test.each(['stdout', 'stderr'] as const)('a reader of %s that leaves early is no failure', async (stream) => {
  // It prints resources, and a warning that nothing is observed.
  const args = ['render', 'examples/requests/database.yaml', '--observed', '-'];
  const child = spawn(join(ROOT, 'lib/cli/main.js'), args, { cwd: ROOT });
  child[stream].destroy();
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('output that cannot be written is an error without a stack trace', () => {
  const readOnly = openSync(join(ROOT, 'package.json'), 'r');
  const { status, stderr } = spawnSync(join(ROOT, 'lib/cli/main.js'), ['--version'], {
    stdio: ['ignore', readOnly, 'pipe'],
    encoding: 'utf8',
  });
  closeSync(readOnly);
  expect(stderr).toMatch(/^The output cannot be written: EBADF.*\n {2}fix: .*\n$/);
  expect(status).toBe(2);
});

test('the bundle answers as the program does, also from its kept bytecode', async () => {
  const args = ['render', 'examples/requests/database.yaml'];
  const { stdout } = await airframe(args);
  const built = () => execFileSync(join(ROOT, 'lib/cli/main.js'), args, { cwd: ROOT, encoding: 'utf8' });
  expect([built(), built()]).toEqual([stdout, stdout]);
});

test('damaged bytecode is not run, and is replaced', () => {
  // A copy, because other tests run the built command meanwhile.
  const copy = scratch({ 'package.json': readFileSync(join(ROOT, 'package.json'), 'utf8') });
  cpSync(join(ROOT, 'lib/cli'), join(copy, 'lib/cli'), { recursive: true });
  const [main, folder] = [join(copy, 'lib/cli/main.js'), join(copy, 'node_modules/.cache/airframe')];
  symlinkSync(join(ROOT, 'schemas'), join(copy, 'schemas'));
  const render = () => execFileSync(main, ['render', 'examples/requests/bucket.yaml'], { cwd: ROOT, encoding: 'utf8' });
  const expected = render();
  const file = join(folder, readdirSync(folder)[0]!);
  const zeros = Buffer.alloc(100_000);
  writeFileSync(file, readFileSync(file).fill(0, 100_000, 200_000));
  expect(render()).toBe(expected);
  expect(readFileSync(file).includes(zeros)).toBe(false);
});
