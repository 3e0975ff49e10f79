import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { airframe } from '../support/cli.js';
import { docExample } from '../support/docs.js';
import { ROOT, scratchProject, writeFiles } from '../support/files.js';

const example = (name: string) => docExample('operate/migrate.md', name);
const IMPORTS = ['imports/s3.aws.m.upbound.io.ts', 'imports/schemas/buckets.s3.aws.m.upbound.io.json'];

it('a rewrite of a hand-written template shows no difference, until it changes a key', async () => {
  const cwd = scratchProject({
    ...Object.fromEntries(IMPORTS.map((name) => [name, readFileSync(join(ROOT, name))])),
    'apis/archive.yaml': example('original'),
    'products/main.ts': example('variant'),
    'cdk8s.yaml': 'app: tsx products/main.ts\n',
  });
  const run = async (script: string) => {
    const results = [];
    for (const line of script.trim().split('\n')) results.push(await airframe(line.split(' ').slice(1), { cwd }));
    return results;
  };
  const done = await run(example('adopt') + example('compare'));
  expect(
    done.map(({ exitCode }) => exitCode),
    JSON.stringify(done),
  ).toEqual([0, 0, 0]);
  expect(done[2]!.stdout).toMatch(/The simulation of \d+ derived requests shows no difference/);
  expect(done[2]!.stdout.match(/^ +not judged .*\n.*?:/gm)).toEqual([
    expect.stringMatching(/Composition archive-s3: changed\s+No compared request reaches these changed branches/),
  ]);

  writeFiles(cwd, { 'products/main.ts': example('variant').replace("'bucket'", "'store'") });
  expect((await run(example('compare')))[1]).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('deleted') });
});
