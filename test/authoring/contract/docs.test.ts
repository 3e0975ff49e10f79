import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toXrd } from '../../../src/authoring/contract/index.js';
import { admit, SchemaRegistry } from '../../../src/apiserver/schema/index.js';
import { typeErrors } from '../../project/adopt/support.js';
import { airframe } from '../../support/cli.js';
import { docBlocks, docExample } from '../../support/docs.js';
import { scratch, scratchProject } from '../../support/files.js';
import { requestFor } from './scenarios.js';

test('the contracts of the manual type-check and do what it says', async () => {
  const blocks = docBlocks('write/contracts.md');
  expect(blocks.map(({ name }) => name)).toEqual(['database', 'transitions', 'versions']);
  const project = scratchProject(Object.fromEntries(blocks.map(({ name, text }) => [`${name}.ts`, text])));
  expect(typeErrors(project)).toEqual([]);
  const modules = await Promise.all(blocks.map(({ name }) => import(join(project, `${name}.ts`))));
  const xrds = modules.map(({ contract }) => toXrd(contract));
  const submit = (kind: string, spec: object, old?: object) => {
    const type = new SchemaRegistry({ xrds }).find('platform.example.org/v1alpha1', kind)!;
    return admit(type, requestFor(type, spec), { old: old && requestFor(type, old) });
  };

  expect(submit('Database', { size: 'small' }).object.spec).toEqual({
    size: 'small',
    databaseName: 'app',
    backup: { days: 7 },
  });
  const user = (role: string) => ({ availability: 'standard', users: [{ name: 'a', role }] });
  expect(submit('Cache', user('writer'), user('reader')).problems).toMatchObject([{ code: 'rule-failed' }]);
  expect(submit('Queue', { size: 'small' }).problems).toEqual([]);
  expect(xrds[2]?.spec.versions).toMatchObject([{ referenceable: true }, { deprecated: true }]);
});

test('adopt writes the module that the manual shows', async () => {
  const cwd = scratch({ 'definition.yaml': docExample('operate/migrate.md', 'definition') });
  const { stderr } = await airframe(docExample('operate/migrate.md', 'command').trim().split(' ').slice(1), { cwd });
  expect(stderr).toContain('no keyword "maxlength"');
  expect(readFileSync(join(cwd, 'products/bucket/bucket.ts'), 'utf8')).toBe(docExample('operate/migrate.md', 'module'));
});
