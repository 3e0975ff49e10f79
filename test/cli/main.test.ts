import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { airframe } from '../support/cli.js';
import { ROOT } from '../support/files.js';

test.each([[['--help']], [['init', '--help']], [['--version']]])(
  'the built command is executable, and answers %j as the program does',
  async (args) => {
    const built = execFileSync(join(ROOT, 'lib/cli/main.js'), args, { encoding: 'utf8' });
    expect(built).toBe((await airframe(args)).stdout);
  },
);
