import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readRecord } from '../../../src/project/importer/record.js';
import { recordedSource } from '../../../src/project/importer/sources/source.js';
import { ROOT } from '../../support/files.js';

it("this repository's imports can be repeated from any clone: each source is a package or a URL", () => {
  const folder = join(ROOT, 'imports');
  const sources = [...readRecord(folder, 'imports').sources.keys()];
  expect(new Set(sources.map((source) => recordedSource(source, ROOT, folder).type))).toEqual(
    new Set(['package', 'url']),
  );
});
