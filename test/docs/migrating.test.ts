import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { airframe } from '../support/cli.js';
import { docExample } from '../support/docs.js';
import { ROOT, scratchProject, writeFiles } from '../support/files.js';

const example = (name: string) => docExample('operate/migrate.md', name);
const IMPORTS = [
  'imports.json',
  's3.aws.m.upbound.io.ts',
  'schemas/buckets.s3.aws.m.upbound.io.json',
  'schemas/bucketversionings.s3.aws.m.upbound.io.json',
].map((name) => `imports/${name}`);
const VARIANT = 'products/archive/aws.ts';

it('the guide checks, converts, proves and improves a Composition', async () => {
  const cwd = scratchProject({
    ...Object.fromEntries(IMPORTS.map((name) => [name, readFileSync(join(ROOT, name))])),
    'apis/archive.yaml': example('original'),
    'requests/logs.yaml':
      '{ apiVersion: storage.example.org/v1, kind: Archive, metadata: { name: logs, namespace: maps }, spec: {} }',
    'cdk8s.yaml': 'app: node --import tsx products/main.ts\n',
  });
  const run = async (name: string) => {
    let result = { stdout: '', stderr: '', exitCode: 0 };
    for (const line of example(name).trim().split('\n')) result = await airframe(line.split(' ').slice(1), { cwd });
    return result;
  };
  // The name in the cloud comes from a UID, and the patch loses its value with the status.
  expect((await run('check')).stdout).toMatch(/\d+ errors?/);

  const adopted = await run('adopt');
  expect(adopted).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(example('report')) });
  expect(adopted.stdout).not.toContain('not judged');
  expect(readFileSync(join(cwd, VARIANT), 'utf8')).toBe(example('variant'));
  expect(await run('compare')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('1 effect on 1 of 1 request'),
  });

  const improved = example('variant').replace(", conventions: 'crossplane'", '');
  writeFiles(cwd, { [VARIANT]: improved });
  expect(await run('compare')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('1 effect on 1 of 1 request'),
  });
  writeFiles(cwd, { [VARIANT]: improved.replace("'bucket'", "'store'") });
  expect(await run('compare')).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('deleted') });
}, 180_000);
