import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { parse } from 'yaml';
import { describe, expect, it } from 'vitest';
import { airframe } from '../../support/cli.js';
import { docBlocks, docExample } from '../../support/docs.js';
import { ROOT, scratch, writeFiles } from '../../support/files.js';
import { catalog, distFiles, filesOf, xrd } from './fixtures.js';

const queue = xrd({});
const topic = xrd({}, { kind: 'Topic' });
const run = (cwd: string, ...flags: string[]) => airframe(['catalog', '--output', 'out', ...flags], { cwd });

describe('airframe catalog', () => {
  it('runs as the docs show', async () => {
    const cwd = scratch(distFiles(queue));
    const outputs: string[] = [];
    for (const line of docExample('operate/catalog.md', 'catalog').trim().split('\n')) {
      outputs.push((await airframe(line.split(' ').slice(1), { cwd })).stdout);
    }
    expect(outputs).toEqual(['docs/catalog: 1 product, 4 files changed.\n', 'docs/catalog: 1 product, up to date.\n']);
  });

  it('reports missing, changed and left-over files with --check, and writes nothing', async () => {
    const { cwd } = await catalog(queue, topic);
    rmSync(join(cwd, 'dist/1.json'));
    rmSync(join(cwd, 'out/queue.md'));
    const before = filesOf(join(cwd, 'out'));
    const { exitCode, stdout } = await run(cwd, '--check', '--format', 'json');
    expect(exitCode).toBe(1);
    expect(JSON.parse(stdout).findings.map(({ file }) => file)).toEqual(
      ['queue.md', 'README.md', 'platform/topic.md', 'schemas/topic.schema.json', 'topic.md'].map(
        (name) => `out/${name}`,
      ),
    );
    expect(filesOf(join(cwd, 'out'))).toEqual(before);
  });

  it("removes the pages of a product that is gone, and keeps the user's files", async () => {
    const { cwd } = await catalog(queue, topic);
    rmSync(join(cwd, 'dist/1.json'));
    writeFiles(cwd, { 'out/notes.md': 'mine' });
    await run(cwd);
    expect(Object.keys(filesOf(join(cwd, 'out')))).toEqual([
      'README.md',
      'notes.md',
      'platform/queue.md',
      'queue.md',
      'schemas/queue.schema.json',
    ]);
  });

  it('never overwrites a file that it did not write', async () => {
    const cwd = scratch({ ...distFiles(queue), 'out/README.md': 'mine' });
    expect(await run(cwd)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('out/README.md') });
    expect(filesOf(join(cwd, 'out'))).toEqual({ 'README.md': 'mine' });
  });

  it.each([
    ['no folder', {}, 'no such folder'],
    ['no XRD', { 'dist/a.yaml': '' }, 'no XRD here'],
    ['a broken annotation', distFiles(xrd({}, { annotations: { 'airframe/protected-when': '{' } })), 'cannot be read'],
  ])('stops at %s', async (_, files, message) => {
    expect(await run(scratch(files))).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  });

  it('keeps apart two products of one kind', async () => {
    const { files } = await catalog(queue, xrd({}, { group: 'mail.example.org' }));
    expect(files['queue.shop.example.org.md']).toContain('apiVersion: shop.example.org/v1');
    expect(files['queue.mail.example.org.md']).toContain('apiVersion: mail.example.org/v1');
  });
});

describe('our own catalogue', () => {
  const files = filesOf(join(ROOT, 'docs/catalog'));
  const products = Object.keys(files).flatMap((name) => /^schemas\/(.+)\.schema\.json$/.exec(name)?.[1] ?? []);

  it('is up to date, and every variant in it was simulated', async () => {
    const { stdout } = await airframe(['catalog', '--output', 'docs/catalog', '--check']);
    expect(stdout).toMatch(/^docs\/catalog: \d+ products?, up to date\.\n$/);
  });

  it.each(products)('has an example of %s that validates, and no provider on its page', async (name) => {
    const { text } = docBlocks(`catalog/${name}.md`)[0]!;
    expect(await airframe(['validate', '-'], { stdin: text })).toMatchObject({ exitCode: 0 });
    const schema = JSON.parse(files[`schemas/${name}.schema.json`]!);
    expect(new Ajv({ strictTypes: false, validateFormats: false }).validate(schema, parse(text))).toBe(true);
    expect(files[`${name}.md`]).not.toMatch(/upbound|forProvider|atProvider|mermaid/);
  });
});
