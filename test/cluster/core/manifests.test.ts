import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { parseDocuments, printYaml } from '../../../src/core/manifests/index.js';
import { WORDS } from '../../core/manifests/words.js';
import { program } from '../support/index.js';

const HEAD = 'apiVersion: example.org/v1\nkind: Thing\nmetadata: {name: a}\n';

/** What kubectl reads, without a server. Nothing if it refuses. */
function byKubectl(input: string | Uint8Array): unknown {
  const { status, stdout } = spawnSync(program('kubectl'), ['label', '--local', '-f', '-', 'a=b', '-o', 'json'], {
    input,
    encoding: 'utf8',
  });
  return status === 0 ? JSON.parse(stdout).spec : undefined;
}

function byUs(input: string | Uint8Array): unknown {
  try {
    return (parseDocuments(input, 'f')[0]?.value as { spec: unknown } | undefined)?.spec;
  } catch {
    return undefined;
  }
}

it.each([
  `\n${WORDS.map((word) => `  - ${word}\n`).join('')}`,
  '{ on: 1, 012: 2, 1.50: 3, "no": 4, 0x10: 5 }',
  '{ a: &a {x: 1, z: 1}, b: {x: 2, <<: *a}, c: {<<: [{x: 3}, *a], z: 4}, d: {"<<": 1} }',
  '[!!str 1, !!int "2", !!float 3, !!bool "yes", !!null "", !!binary aGk=, !custom 4, ! 5]',
  '\n  a: [\n  1,\n  2\n]\n  b: "one\ntwo"\n  c: {\n  d: 1\n  }',
  "\n  a: |+\n    x\n\n  b: >-\n    x\n    y\n\n     z\n  c: \"\\e\\_\\u00e9\\x41\"\n  d: 'it''s'\n  e: a#b #c\n  f:\tg",
  '{ a: 1, a: 2 }',
  '.inf',
  '{ [a]: 1 }',
  '{ ~: 1 }',
  '*nothing',
  '!!int x',
])('kubectl reads %j as we do', (spec) => {
  const text = `${HEAD}spec: ${spec}\n`;
  expect(byUs(text)).toEqual(byKubectl(text));
});

it('kubectl reads UTF-16 with CRLF as we do', () => {
  const bytes = Buffer.from(`\uFEFF${HEAD}spec: |\n  café\n  two\n`.replaceAll('\n', '\r\n'), 'utf16le');
  expect([byUs(bytes), byKubectl(bytes)]).toEqual(['café\ntwo\n', 'café\ntwo\n']);
});

it('kubectl reads back what we print', () => {
  const texts = [...WORDS, '\u0085', '\u2028', '\x7f', 'a\n---\nb\n\n', '😀'];
  const spec = [texts, Object.fromEntries(texts.map((text) => [text, 1])), 1e21, 1e-7];
  expect(byKubectl(HEAD + printYaml([{ spec }]))).toEqual(spec);
});
