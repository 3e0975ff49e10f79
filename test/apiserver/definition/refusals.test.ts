import { expect, test } from 'vitest';
import { xrdRefusals } from '../../../src/apiserver/definition/refusals.js';
import { distFromTexts } from '../../../src/core/manifests/dist.js';
import { airframe } from '../../support/cli.js';
import { scratch } from '../../support/files.js';
import { TWINS, UNJUDGED, xrdWith } from './hand-written.js';

const refusalsOf = (spec) => distFromTexts([['a.json', JSON.stringify(xrdWith(spec))]]).xrds.flatMap(xrdRefusals);

test.each(TWINS)('a hand-written XRD is refused with "%s", and its twin is not', (words, refused, accepted) => {
  expect(refusalsOf(refused)).toMatchObject([
    { code: 'invalid-xrd', severity: 'error', message: expect.stringContaining(words) },
  ]);
  expect(refusalsOf(accepted)).toEqual([]);
});

test.each(UNJUDGED)('a rule that Airframe cannot type is named in a warning (%#)', (spec) => {
  expect(refusalsOf(spec)).toMatchObject([{ code: 'unchecked-xrd', severity: 'warning', field: 'spec.field' }]);
});

test.each([
  ['verify', [], 'error'],
  ['validate', ['a.json'], 'warning'],
])('%s reports a rule over the cost budget, and not a bounded one', async (command, args, severity) => {
  const request = { apiVersion: 'example.org/v1', kind: 'Rack', metadata: { name: 'a', namespace: 'b' }, spec: {} };
  const reported = async (spec) => {
    const cwd = scratch({ 'dist/a.yaml': JSON.stringify(xrdWith(spec)), 'a.json': JSON.stringify(request) });
    const { stdout } = await airframe([command, ...args, '--format', 'json'], { cwd });
    return JSON.parse(stdout).findings.filter(({ code }) => code.endsWith('-xrd'));
  };
  const [, costly, bounded] = TWINS[0];
  expect(await reported(costly)).toMatchObject([
    {
      code: 'invalid-xrd',
      severity,
      file: 'dist/a.yaml',
      field: 'spec.field',
      fix: expect.stringContaining('maxItems'),
    },
  ]);
  expect(await reported(bounded)).toEqual([]);
});
