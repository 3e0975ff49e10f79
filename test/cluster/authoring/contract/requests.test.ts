import { afterAll, expect, test } from 'vitest';
import { z } from 'zod';
import { defineContract, toXrd } from '../../../../src/authoring/contract/index.js';
import { crdFromXrd } from '../../../../src/apiserver/schema/index.js';
import {
  CHANGES,
  changing,
  CHOICES,
  choosing,
  DEFAULTED_SPECS,
  defaulting,
  IMPLIED,
  implied,
  requestFor,
} from '../../../authoring/contract/scenarios.js';
import { startApiServer } from '../../support/index.js';

const older = z.object({ size: z.enum(['small']) });
const versioned = defineContract({
  group: 'scenario.example.org',
  kind: 'Versioned',
  version: 'v1',
  spec: z.object({ size: z.enum(['small', 'large']), days: z.int().default(7) }),
  versions: [{ name: 'v1alpha1', spec: older, deprecated: 'Use v1.' }],
});

const server = await startApiServer();
afterAll(() => server.stop());
await server.installCrds(
  [defaulting, implied, choosing, changing, versioned].map((contract) => crdFromXrd(toXrd(contract))),
);

const dryRun = true;

test.each(DEFAULTED_SPECS)('zod and the API server default %j alike', async (spec) => {
  const { body } = await server.create(requestFor(defaulting, spec), { dryRun });
  expect(body.spec).toEqual(defaulting.spec.parse(spec));
});

test('an object that can be left out gets the defaults of its fields', async () => {
  const { body } = await server.create(requestFor(implied, IMPLIED.written), { dryRun });
  expect(body.spec).toEqual(IMPLIED.stored);
});

test.each(CHOICES)('exactly one of two: %j is allowed: %s', async (spec, isAllowed) => {
  const { message } = await server.create(requestFor(choosing, spec), { dryRun });
  expect(message).toMatch(isAllowed ? /^$/ : /exactly one/);
});

let requests = 0;

test.each(CHANGES)('%j → %j: %s', async (from, to, refusal) => {
  const { body } = await server.create(requestFor(changing, from, `change-${requests++}`));
  const { message } = await server.update({ ...body, spec: to });
  expect(message).toEqual(refusal === '' ? '' : expect.stringContaining(refusal));
});

test('a deprecated version warns, and its requests are read in the stored one', async () => {
  const created = await server.create(
    requestFor({ ...versioned, apiVersion: 'scenario.example.org/v1alpha1' }, { size: 'small' }),
  );
  expect(created.warnings.join()).toContain('Use v1.');
  const { body, warnings } = await server.get(requestFor(versioned, {}));
  expect([body.spec, warnings]).toEqual([{ size: 'small', days: 7 }, []]);
});
