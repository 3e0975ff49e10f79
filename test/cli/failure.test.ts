import { expect, it } from 'vitest';
import { airframe } from '../support/cli.js';

const missing = (...args: string[]) => airframe(['verify', '--dist', 'nowhere', ...args]);

it('a command that stops says why in the format that was asked for', async () => {
  expect(await missing()).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining('nowhere') });
  expect(JSON.parse((await missing('--format', 'json')).stdout).findings).toMatchObject([{ severity: 'error' }]);
  expect((await missing('--format', 'github')).stdout).toMatch(/^::error .*nowhere.*\n$/);
});

it.each([[['nonsense']], [['verify', '--nonsense']], [['render']], [[]]])(
  'wrong usage %j exits with 2',
  async (args) => {
    expect(await airframe(args)).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringMatching(/usage/i) });
  },
);
