import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { toXrd } from '../../../../src/authoring/contract/index.js';
import { parseDocuments, printYaml } from '../../../../src/core/manifests/index.js';
import { crdFromXrd } from '../../../../src/apiserver/schema/index.js';
import { CONVERTED, FAULTY, LEGACY } from '../../../project/adopt/fixtures.js';
import { normalised, typeErrors } from '../../../project/adopt/support.js';
import { airframe } from '../../../support/cli.js';
import { scratch, scratchProject, CORPUS } from '../../../support/files.js';
import { startApiServer } from '../../support/index.js';

const folder = CORPUS && join(CORPUS, 'xrds');
const originals = folder
  ? readdirSync(folder)
      .filter((name) => name.endsWith('.yaml'))
      .map((name) => readFileSync(join(folder, name), 'utf8'))
  : [LEGACY, FAULTY, CONVERTED];
console.log(`Adopting ${originals.length} XRDs from ${folder ?? "the tests' own fixtures"}`);

const server = await startApiServer();
afterAll(() => server.stop());

test('every XRD is adopted as a module that type-checks and is the same API', async () => {
  const cwd = scratchProject();
  for (const [at, stdin] of originals.entries()) {
    const adopted = await airframe(['adopt', '-', '--output', `m${at}`, '--format', 'json'], { cwd, stdin });
    const { findings, modules } = JSON.parse(adopted.stdout);
    const { contract } = await import(join(cwd, modules[0].file));
    const xrd = toXrd(contract);
    expect.soft(normalised(xrd), xrd.metadata.name).toEqual(normalised(parseDocuments(stdin, 'xrd.yaml')[0]?.value));

    const sides = scratch({ 'before/xrd.yaml': stdin, 'after/xrd.yaml': printYaml([xrd]) });
    const diff = await airframe(['diff', '--base', 'before', '--dist', 'after', '--format', 'json'], { cwd: sides });
    expect.soft([diff.exitCode, JSON.parse(diff.stdout).contract], xrd.metadata.name).toEqual([0, []]);

    // What the API server refuses must have been a warning.
    const { message } = await server.create(crdFromXrd(xrd), { dryRun: true });
    expect.soft(findings.length > 0 || message, xrd.metadata.name).toBeOneOf([true, '']);
  }
  expect(typeErrors(cwd)).toEqual([]);
});
