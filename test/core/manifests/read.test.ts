import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import {
  distFromTexts,
  isManifestPath,
  LIMITS,
  listFiles,
  parseDocuments,
  readDocuments,
  readFiles,
} from '../../../src/core/manifests/index.js';
import { docExample } from '../../support/docs.js';
import { scratch } from '../../support/files.js';

const values = (content: string | Uint8Array) => parseDocuments(content, 'f.yaml').map(({ value }) => value);
const CLEAN = 'kind: A\nspec:\n  note: |\n    café\n    two\n  list: [1, 2]\n---\nkind: B\n';
const EXPECTED = [{ kind: 'A', spec: { note: 'café\ntwo\n', list: [1, 2] } }, { kind: 'B' }];

describe('a file as people save it', () => {
  it.each<[string, string | Uint8Array]>([
    ['clean', CLEAN],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['a BOM on each document', Buffer.from(`\uFEFF${CLEAN.replace('---', '\uFEFF---')}`)],
    ['UTF-16 LE', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
    ['UTF-16 BE', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
    ['a replacement character', Buffer.from(`# \uFFFD\n${CLEAN}`)],
    ['comments and empty documents', `# top\n---\n---\n${CLEAN.replace('---', '--- # next\n...\n---')}---\n# end`],
    ['a directive', `%YAML 1.1\n---\n${CLEAN}`],
    ['brackets that close at the margin', CLEAN.replace('[1, 2]', '[\n  1,\n  2\n]')],
    ['a List', JSON.stringify({ kind: 'List', items: EXPECTED }, null, '\t')],
    ['a JSON stream', EXPECTED.map((value) => JSON.stringify(value)).join('')],
  ])('%s', (_, content) => {
    expect(values(content)).toEqual(EXPECTED);
  });
});

describe('values', () => {
  it('are what the manual says', () => {
    const [pairs] = values(docExample('reference/compatibility.md', 'words')) as [unknown[][]];
    expect(pairs.map(([word]) => word)).toEqual([false, 10, 31, 1000, 1000, 1.1, null, '1:30', '2031-04-05']);
    for (const [word, meaning] of pairs) expect(word).toBe(meaning);
  });

  it('of aliases are copies, and a merge overwrites the keys above it', () => {
    const [document] = parseDocuments('a: &a {x: 1, z: [1]}\nb: {x: 2, <<: *a}\nc: {<<: [{x: 3}, *a], z: 4}', 'f');
    const { a, b, c } = document!.value as any;
    expect([b, c, document?.findings]).toEqual([{ x: 1, z: [1] }, { x: 3, z: 4 }, []]);
    expect(b.z).not.toBe(a.z);
  });

  it('keep __proto__ as a key', () => {
    const [value] = values('__proto__: &p {__proto__: {a: 1}}\n<<: *p\non: 1');
    expect(JSON.stringify(value)).toBe('{"__proto__":{"a":1},"true":1}');
    expect(Object.getPrototypeOf(value)).toBe(Object.prototype);
  });
});

describe('places', () => {
  it('lead to a field, or to its nearest ancestor, also in a List', () => {
    const [, second] = parseDocuments(
      'a: 1\r\n---\r\nkind: List\r\nitems:\r\n  - spec:\r\n      ports:\r\n        - 80\r\n        - 81\r\n',
      'f',
    );
    expect(second?.locate(['spec', 'ports', 1])).toEqual({ file: 'f', line: 8, column: 11 });
    expect(second?.locate(['spec', 'missing', 'below'])).toMatchObject({ line: 5 });
  });

  it('of duplicate keys go with their document', () => {
    const [first, second] = parseDocuments('kind: List\nitems:\n- {a: 1}\n- a: 1\n  "a": 2', 'f');
    expect([first?.findings, second?.value]).toEqual([[], { a: 2 }]);
    expect(second?.findings).toMatchObject([{ code: 'duplicate-key', line: 5 }]);
    expect(() => values('kind: List\nitems: [{a: 1}]\nitems: []')).toThrow('"items" is given twice');
  });
});

describe('bad input is refused', () => {
  const bomb = Array.from(
    { length: 12 },
    (_, at) =>
      `a${at}: &a${at} [${Array(9)
        .fill(at ? `*a${at - 1}` : 'x')
        .join()}]`,
  );
  const chain = Array.from({ length: 300 }, (_, at) => `a${at}: &a${at} [${at ? `*a${at - 1}` : 'x'}]`);

  it.each<[string, string | Uint8Array, RegExp]>([
    ['a tab', 'a: 1\n---\nb:\n\tc: 1', /f\.yaml:4:1\n.*tab/],
    ['an open quote', 'a: 1\nb: "x\nc: 2\nd: 3\n', /f\.yaml:2:\d+\n.*never closed/],
    ['an open bracket', 'a: [1,\n  2\n', /not valid YAML/],
    ['Latin-1', Buffer.from('a: 1\nb: café', 'latin1'), /f\.yaml:2\n.*UTF-8/],
    ['UTF-16 without a BOM', Buffer.from('a: 1', 'utf16le'), /f\.yaml:1\n.*UTF-8/],
    ['infinity', 'a: .inf', /JSON cannot hold/],
    ['a template', 'a: {{ x }}', /A key must be text/],
    ['an alias inside its anchor', 'a: &a [*a]', /no anchor/],
    ['an alias bomb', bomb.join('\n'), /aliases of this file expand/],
    ['a long text, often', `a: &a ${'x'.repeat(1e6)}\nb: [${'*a,'.repeat(20)}]`, /aliases of this file expand/],
    ['deep nesting', '['.repeat(100_000), /200 levels/],
    ['deep nesting by aliases', chain.join('\n'), /200 levels/],
    ['a huge document', `a: ${'x'.repeat(LIMITS.documentCharacters)}`, /16 MiB/],
  ])('%s', (_, content, message) => {
    expect(() => values(content)).toThrow(message);
  });

  it('a huge file, and endless input', async () => {
    const cwd = scratch({ 'big.yaml': '' });
    truncateSync(join(cwd, 'big.yaml'), LIMITS.fileBytes + 1);
    expect(() => readFiles(['big.yaml'], cwd)).toThrow('64 MiB');
    const block = Buffer.alloc(1 << 20);
    const stdin = new Readable({ read: () => void stdin.push(block) });
    await expect(readDocuments(['-'], { cwd, stdin })).rejects.toThrow('64 MiB');
  });

  it('a dist with a broken or repeated XRD', () => {
    const xrd =
      'apiVersion: apiextensions.crossplane.io/v2\nkind: CompositeResourceDefinition\nmetadata: {name: a}\nspec:\n  group: g\n  names: {kind: A, plural: as}\n  versions: []\n';
    expect(distFromTexts([['a', `${xrd}---\nkind: Other`]])).toMatchObject({
      xrds: [{}],
      compositions: [],
      others: [{}],
    });
    expect(() => distFromTexts([['a', xrd.replace('[]', 'v1')]])).toThrow(
      /a:7:3 › spec\.versions.*found: text.*expected: a list/s,
    );
    expect(() =>
      distFromTexts([
        ['a', xrd],
        ['b', xrd],
      ]),
    ).toThrow('also defined at a:1');
  });
});

describe('folders', () => {
  it('are read in order, each file once, without hidden folders', () => {
    const names = ['r/b.yml', 'r/a/z.JSON', 'r/notes.md', 'r/.git/x.yaml', 'r/node_modules/x.yaml'];
    const cwd = scratch(Object.fromEntries(names.map((name) => [name, ''])));
    symlinkSync(join(cwd, 'r'), join(cwd, 'r/a/loop'));
    symlinkSync('nowhere', join(cwd, 'r/broken'));
    expect(listFiles(['r', 'r/b.yml'], cwd)).toEqual(['r/a/z.JSON', 'r/b.yml']);
    expect(names.filter((path) => isManifestPath(path))).toEqual(['r/b.yml', 'r/a/z.JSON']);
    symlinkSync('nowhere', join(cwd, 'r/gone.yaml'));
    expect(() => listFiles(['r'], cwd)).toThrow(/r\/gone\.yaml\n.*no such file/);
  });
});
