import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { describePublicApi, findBreaks } from '../scripts/public-api.js';
import { ROOT } from './support/files.js';

it('every recorded export, type and flag is still there, unchanged', () => {
  const current = describePublicApi();
  const breaks = readdirSync(join(ROOT, 'api')).flatMap((name) =>
    findBreaks(readFileSync(join(ROOT, 'api', name), 'utf8'), current.get(name) ?? '').map(
      (line) => `${name}: ${line}`,
    ),
  );
  expect(breaks).toEqual([]);
});

const RECORD = 'export interface A {\n    readonly x: string;\n}\n\nexport interface B {\n    readonly x: string;\n}\n';

it('an addition is no break', () => {
  expect(findBreaks(RECORD, `export const c: 1;\n${RECORD.replace('{\n', '{\n    y?: number;\n')}`)).toEqual([]);
});

it('a member that changes is a break, even where another declaration has the same line', () => {
  expect(findBreaks(RECORD, RECORD.replace('string', 'number'))).toEqual([
    'export interface A { › readonly x: string;',
  ]);
});
