import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { parseDocuments, printYaml, writeFolder } from '../../../src/core/manifests/index.js';
import { scratch } from '../../support/files.js';
import { WORDS } from './words.js';

function expectRoundTrip(value: unknown): void {
  const documents = JSON.parse(JSON.stringify([{ value }, { next: 1 }]));
  const text = printYaml(documents);
  expect(parseDocuments(text, 'f').map((document) => document.value)).toEqual(documents);
  for (const version of ['1.1', '1.2'] as const) {
    expect(parseAllDocuments(text, { version }).map((document) => document.toJS())).toEqual(documents);
  }
}

describe('printed YAML reads back the same', () => {
  it('for words that look like other types, as values and as keys', () => {
    const texts = [
      ...WORDS,
      '<<',
      '',
      ' a',
      'a\n\n',
      '---',
      'a\n---\nb',
      '\u0085',
      '\u2028',
      '\x7f',
      '\uFEFFa',
      'a\r\nb',
      '.inf',
    ];
    expectRoundTrip([texts, Object.fromEntries(texts.map((text) => [text, text])), 1e21, 1e-7, 0.5, 21600000]);
  });

  it('for any JSON', () => {
    const text = fc.string({ unit: fc.constantFrom(...Array.from('a1 \n\t:#-"\'\\{,.é😀')) });
    fc.assert(fc.property(fc.oneof(fc.jsonValue(), fc.dictionary(text, text)), expectRoundTrip), {
      seed: 1,
      numRuns: 300,
    });
  });

  it('and has no anchors', () => {
    const shared = { a: 1 };
    expect(printYaml([{ x: shared, z: shared, gone: undefined }])).toBe('x:\n  a: 1\nz:\n  a: 1\n');
  });
});

describe('writing a folder', () => {
  const BEFORE = { 'same.txt': 'a\r\n', 'edit.txt': 'old', 'old/stale.txt': 'ours', 'theirs.txt': 'keep' };
  const AFTER = new Map(Object.entries({ 'same.txt': 'a\n', 'edit.txt': 'new', 'new/file.txt': 'x' }));
  const owns = (_: string, read: () => string): boolean => read() === 'ours';
  const contents = (folder: string) =>
    Object.fromEntries(
      (readdirSync(folder, { recursive: true }) as string[])
        .filter((name) => name.includes('.'))
        .map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
    );

  it('reports what changes, and removes only its own files', () => {
    const folder = scratch(BEFORE);
    const changes = { added: ['new/file.txt'], changed: ['edit.txt'], removed: ['old/stale.txt'] };
    expect(writeFolder(folder, AFTER, { owns, dryRun: true })).toEqual(changes);
    expect(contents(folder)).toEqual(BEFORE);
    expect(writeFolder(folder, AFTER, { owns })).toEqual(changes);
    expect(contents(folder)).toEqual({
      'same.txt': 'a\r\n',
      'edit.txt': 'new',
      'new/file.txt': 'x',
      'theirs.txt': 'keep',
    });
    expect(existsSync(join(folder, 'old'))).toBe(false);
  });

  it('leaves everything as it was when the last file cannot be written', () => {
    const folder = scratch(BEFORE);
    expect(() => writeFolder(folder, new Map([...AFTER, ['theirs.txt/below.txt', 'x']]), { owns })).toThrow(
      'left as it was',
    );
    expect(contents(folder)).toEqual(BEFORE);
    expect(existsSync(join(folder, 'new'))).toBe(false);
  });

  it('refuses a name that leads out of it', () => {
    expect(() => writeFolder(join(scratch(), 'in'), new Map([['../out.txt', '']]))).toThrow('leads out of the folder');
  });
});
