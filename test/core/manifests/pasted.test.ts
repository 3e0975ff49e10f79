import { expect, it } from 'vitest';
import { formatFinding } from '../../../src/core/findings/text.js';
import { parseDocuments } from '../../../src/core/manifests/index.js';

const read = (text: string) => parseDocuments(text.replaceAll('·', '\u00a0'), 'f').map(({ value }) => value);

it.each([
  ['kind: A\nspec:\n··size: small\n', 'f:3:1\n  A no-break space (U+00A0)'],
  ['spec:\n  a: 1\n ·b: 2\n', 'f:3:2\n  A no-break space'],
  ['spec:\n  size:·small\n', 'f:2:8\n  A no-break space'],
  ['spec:\n  size:·small\n  zone: a\n', 'f:2:8\n  A no-break space'],
  ['kind: A\nsize:·small\nzone: a\n', 'f:2:6\n  A no-break space'],
  ['zones:\n-·a\n', 'f:2:2\n  A no-break space'],
  ['a: 1\n·\nb: 2\n', 'f:2:1\n  A no-break space'],
  ['{\n··"kind": "A"\n}', 'f:2:1\n  A no-break space'],
  ['a: 1\n---\n\u200bkind: A\n', 'f:3:1\n  An invisible character (U+200B)'],
  ['spec:\n\u3000size: small\n', 'f:2:1\n  An invisible character (U+3000)'],
  ['```yaml\nkind: A\n```\n', 'f:1:1\n  This line is a Markdown code fence'],
  ['kind: A\nspec: {}\n```\n', 'f:3:1\n  This line is a Markdown code fence'],
  ['Here it is.\n\n```yaml\nkind: A\n```\n', 'f:3:1\n  This line is a Markdown code fence'],
  ['~~~yaml\nkind: A\n~~~\n', 'f:1:1\n  This line is a Markdown code fence'],
  ['```json\n{"kind": "A"}\n```\n', 'f:1:1\n  This line is a Markdown code fence'],
])('%j is refused by name', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

it('both are text inside a value', () => {
  expect(read('a: 10·GB\nb: |\n  ```\n  ··key:·x\n  ```\n"·c": "one\n ·two"\nd:\n  - ·x # ·\n')).toEqual([
    { a: '10\u00a0GB', b: '```\n\u00a0\u00a0key:\u00a0x\n```\n', '\u00a0c': 'one \u00a0two', d: ['\u00a0x'] },
  ]);
});

it('a finding shows a no-break space in a value', () => {
  expect(formatFinding({ code: 'x', severity: 'error', message: 'No.', found: 'small\u00a0' })).toContain(
    'small\\u00a0',
  );
});

it.each(['007F', '009B', 'FFFF'])('refuses U+%s in YAML as kubectl does, but not in JSON or when escaped', (code) => {
  const character = String.fromCharCode(parseInt(code, 16));
  expect(() => parseDocuments(`a: 1\nb: "${character}"\n`, 'f.yaml')).toThrow(`A control character (U+${code})`);
  for (const text of [`{"b": "${character}"}`, `b: "\\u${code}"`])
    expect(parseDocuments(text, 'f.yaml')[0].value).toEqual({ b: character });
});
