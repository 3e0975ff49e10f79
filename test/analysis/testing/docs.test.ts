import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as testing from 'cdk8s-airframe/testing';
import { describe, expect, test } from 'vitest';
import { airframe } from '../../support/cli.js';
import { docBlocks, docExample } from '../../support/docs.js';
import { ROOT, scratch } from '../../support/files.js';

describe('docs/check/unit-tests.md', () => {
  // The examples are tests themselves. They hold no types, so they run as they are once the imports are given.
  const source = docBlocks('check/unit-tests.md').map(({ text }) => text.replace(/^import .*$/gm, ''));
  // oxlint-disable-next-line typescript/no-implied-eval
  new Function('loadPlatform', 'expect', 'test', source.join('\n'))(testing.loadPlatform, expect, test);
});

test('the commands of docs/check/render.md run', async () => {
  const cwd = scratch({ 'places.yaml': docExample('check/render.md', 'request') });
  for (const folder of ['dist', 'examples', 'imports/schemas'])
    cpSync(join(ROOT, folder), join(cwd, folder), { recursive: true });
  const outputs: string[] = [];
  for (const line of ['render', 'steps', 'observed'].flatMap((name) =>
    docExample('check/render.md', name).trim().split('\n'),
  )) {
    const [command, target] = line.split(' > ');
    const { exitCode, stdout, stderr } = await airframe(command.split(' ').slice(1), { cwd });
    expect([line, exitCode, stderr]).toEqual([line, 0, '']);
    if (target) writeFileSync(join(cwd, target), stdout);
    outputs.push(stdout);
  }
  const [resources, steps, , again] = outputs;
  expect(steps).toMatch(/wait +server +Instance +until .*firewall reports status.atProvider.id/);
  expect(readFileSync(join(cwd, 'live.yaml'), 'utf8')).toContain('atProvider');
  expect(again.endsWith(resources)).toBe(true);
});
