import { join } from 'node:path';
import { expect, test } from 'vitest';
import { airframe } from '../../support/cli.js';
import { scratch } from '../../support/files.js';
import { crd, filesOf, object, yaml } from './support.js';

async function warnings(code: string, cwd: string, ...sources: string[]) {
  const { stdout, exitCode } = await airframe(['import', ...sources, '--format', 'json'], { cwd });
  expect(exitCode).toBe(0);
  return JSON.parse(stdout).findings.filter((finding) => finding.code === code);
}

test('a keyword of the wrong type is named and left out, and a field of its name is not', async () => {
  const days = { type: 'integer', maximum: '3650', minimum: 1 };
  const spec = object({ days, maximum: { type: 'array', items: { type: 'string', maxLength: 1.5, nullable: 'no' } } });
  const cwd = scratch({ 'a.yaml': yaml(crd('Widget', { spec })) });
  expect(await warnings('invalid-keyword', cwd, 'a.yaml')).toMatchObject([
    { file: 'a.yaml', line: expect.any(Number), field: expect.stringMatching(/days\.maximum$/), found: '"3650"' },
    { expected: 'a whole number' },
    { expected: 'true or false' },
  ]);
  const [version] = JSON.parse(filesOf(cwd)['imports/schemas/widgets.example.org.json']!).spec.versions;
  expect(version.schema.openAPIV3Schema.properties.spec.properties).toEqual({
    days: { type: 'integer', minimum: 1 },
    maximum: { type: 'array', items: { type: 'string' } },
  });
});

test('a recorded source outside the repository is named, also by a repeat', async () => {
  const code = 'source-outside-repository';
  const top = scratch({
    'repo/.git/HEAD': '',
    'repo/platform/package.json': '{}',
    'repo/..crds/a.yaml': yaml(crd('Widget')),
    'repo-crds/b.yaml': yaml(crd('Gadget')),
  });
  const cwd = join(top, 'repo/platform');
  expect(await warnings(code, cwd, '../..crds')).toEqual([]);
  expect(await warnings(code, cwd, '../../repo-crds')).toMatchObject([{ file: '../../repo-crds' }]);
  expect(await warnings(code, cwd)).toMatchObject([{ file: '../../repo-crds' }]);
});
