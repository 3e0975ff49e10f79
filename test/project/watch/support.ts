import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { ROOT, scratch } from '../../support/files.js';

/** Starts the built `airframe check --watch --format json`, with a folder of its own for temporary files. */
export function startWatch(cwd: string, ...args: string[]) {
  const TMPDIR = scratch();
  const child = spawn(process.execPath, [join(ROOT, 'lib/cli/main.js'), 'check', '--watch', '--format=json', ...args], {
    cwd,
    env: { ...process.env, TMPDIR },
  });
  const ended = once(child, 'close');
  onTestFinished(async () => {
    child.kill('SIGTERM');
    await ended;
  });
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const next = async (): Promise<any> => {
    const { value, done } = await lines.next();
    if (done) throw new Error(`The watch has ended:\n${stderr}`);
    return JSON.parse(value);
  };
  return {
    child,
    ended,
    TMPDIR,
    next,
    stderr: () => stderr,
    /** The first verdict that holds this text. Under load, the files of one edit can come as several changes. */
    async until(text: string): Promise<any> {
      for (;;) {
        const verdict = await next();
        if (JSON.stringify(verdict).includes(text)) return verdict;
      }
    },
  };
}

export const statusOf = ({ steps }: any): string[] => steps.map(({ status }: any) => status);

export function plainCheck(cwd: string): string {
  const args = [join(ROOT, 'lib/cli/main.js'), 'check', '--base=HEAD', '--format=json'];
  return spawnSync(process.execPath, args, { cwd, encoding: 'utf8' }).stdout;
}
