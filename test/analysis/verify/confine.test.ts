import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { confine, withinTime } from '../../../src/analysis/verify/confine.js';
import { ROOT, scratch } from '../../support/files.js';

const culprit = () => ({ message: 'It' });

it('an endless loop is ended, even if it catches everything', () => {
  const endless = () => {
    for (;;) {
      try {
        for (;;);
      } catch {
        // Goes on.
      }
    }
  };
  expect(() => confine(endless, 0.05, culprit)).toThrow('It did not end within 0.05 seconds');
  expect(confine(() => 'next', 60, culprit)).toBe('next');
});

it('so is an endless wait', async () => {
  await expect(withinTime(new Promise(() => {}), 0.01, culprit)).rejects.toThrow('did not end');
});

describe('the built command', () => {
  function verify(check: string, top = '') {
    const text = `import { policy } from ${JSON.stringify(join(ROOT, 'lib/policy.js'))};
      ${top}; export const rule = policy({ name: 'Rule', check() { ${check} } });`;
    const file = join(scratch({ 'policies.mjs': text }), 'policies.mjs');
    const args = ['verify', '--product', 'cache', '--variant', 'gcp', '--max-cases', '1', '--policies', file];
    return spawnSync(join(ROOT, 'lib/cli/main.js'), args, { cwd: ROOT, encoding: 'utf8', timeout: 100_000 });
  }

  it.each([
    ['in a check that catches it', 'try { process.exit(0) } catch {} return true', '', 'The policy "Rule" calls'],
    ['as its file loads', 'return true', 'process.exit(0)', 'Loading this file calls'],
    ['after an await', 'return true', 'await null; process.exit(0)', 'ended early'],
  ])('fails when a policy exits %s', (_, check, top, message) => {
    expect(verify(check, top)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });

  it('sends what a policy prints to stderr', () => {
    const { stdout, stderr } = verify(
      "console.log('in a check'); return true",
      "await null; console.log('on loading')",
    );
    expect(stdout).not.toMatch(/in a check|on loading/);
    expect(stderr).toMatch(/on loading[^]*in a check/);
  });

  it('ends with its own exit code, whatever a policy leaves behind', () => {
    const top = "setInterval(() => {}, 1000); process.on('exit', () => (process.exitCode = 0))";
    expect(verify('return false', top).status).toBe(1);
  });
});
