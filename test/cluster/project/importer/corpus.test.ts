import { expect, test } from 'vitest';
import { kindsOf, tsc } from '../../../project/importer/support.js';
import { airframe } from '../../../support/cli.js';
import { scratchProject } from '../../../support/files.js';
import { providerCrds } from '../../support/index.js';

test('the CRDs of the providers, Crossplane and Argo CD import in one run, and the result type-checks', async () => {
  const crds = providerCrds();
  const cwd = scratchProject();
  const stdin = crds.map((crd) => JSON.stringify(crd)).join('\n');
  expect((await airframe(['import', '-'], { cwd, stdin })).exitCode).toBe(0);
  expect(kindsOf(cwd)).toEqual(crds.map((crd) => crd.metadata.name).sort());
  expect(tsc(cwd)).toBe('');
});
