import { afterAll, expect, test } from 'vitest';
import { compileCel } from '../../../../src/apiserver/definition/cel/estimate.js';
import { celTypeOf } from '../../../../src/apiserver/definition/cel/types.js';
import { defineContract, toXrd } from '../../../../src/authoring/contract/index.js';
import { isReportedError } from '../../../../src/core/findings/errors.js';
import { crdFromXrd } from '../../../../src/apiserver/schema/index.js';
import { BROKEN, COSTLY, randomExpression, SOUND, SUBJECT } from '../../../apiserver/definition/cel-samples.js';
import { Dice, randomContract } from '../../../authoring/contract/random.js';
import { startApiServer } from '../../support/index.js';
import { SCALE } from '../../../support/random.js';
import { TWINS, UNJUDGED, xrdWith } from '../../../apiserver/definition/hand-written.js';

const server = await startApiServer();
afterAll(() => server.stop());

const BUDGET = 10_000_000;
const self = celTypeOf(SUBJECT)!;

/** Why the server refuses a CRD in which the rule can run `times` times; empty when it accepts. */
async function refusal(rule: string, times = 1): Promise<string> {
  const values = { ...SUBJECT, 'x-kubernetes-validations': [{ rule }] };
  const spec = { type: 'object', maxProperties: times, additionalProperties: values };
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec } } };
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'probes.example.org' },
    spec: {
      group: 'example.org',
      scope: 'Cluster',
      names: { kind: 'Probe', plural: 'probes' },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  };
  return (await server.create(crd, { dryRun: true })).message;
}

test('every random contract that synth accepts gives a CRD that the API server accepts', async () => {
  const total = 300 * SCALE;
  let accepted = 0;
  for (let seed = 1; seed <= total; seed++) {
    let xrd;
    try {
      xrd = toXrd(defineContract(randomContract(seed).props));
    } catch (error) {
      if (isReportedError(error)) continue;
      throw error;
    }
    accepted++;
    const answer = await server.create(crdFromXrd(xrd), { dryRun: true });
    expect.soft(answer.message, `seed ${seed}`).toBe('');
    expect.soft(answer.warnings, `seed ${seed}`).toEqual([]);
  }
  console.log(`synth accepted ${accepted} of ${total} random contracts`);
  expect(accepted / total).toBeGreaterThan(0.5);
  expect(accepted / total).toBeLessThan(0.95);
});

test.each(SOUND)('the cost of %s is at or just above the estimate of the API server', async (rule) => {
  const { cost } = compileCel(rule, self) as { cost: number };
  expect(await refusal(rule, Math.floor(BUDGET / cost))).toBe('');
  expect(await refusal(rule, Math.ceil((1.25 * BUDGET) / cost))).toMatch(/exceeds budget/);
});

test.each(BROKEN)('the API server cannot compile %s either', async (rule) => {
  expect(await refusal(rule)).toMatch(/compilation failed|instantiation failed|must evaluate to a bool/);
});

test.each(COSTLY)('the API server finds %s too costly too', async (rule) => {
  expect(await refusal(rule)).toMatch(/exceeds budget/);
});

test('the API server accepts every random rule that synth does, at the cost that synth allows', async () => {
  const seen = new Set<string>();
  for (let seed = 1; seen.size < 300 * SCALE; seed++) {
    const dice = new Dice(seed);
    for (let turn = 0; turn < 80; turn++) {
      const expression = randomExpression(dice, 1 + dice.below(3));
      const rule = dice.chance(50) ? expression : `(${expression}) == (${expression})`;
      const compiled = compileCel(rule, self);
      if ('error' in compiled || compiled.type.name !== 'bool' || compiled.cost > BUDGET || seen.has(rule)) continue;
      seen.add(rule);
      const why = await refusal(rule, Math.floor(BUDGET / Math.max(compiled.cost, 1)));
      expect.soft(why.replace(/.*(?=compilation failed|estimated rule cost)/s, ''), rule).toBe('');
    }
  }
});

const answerTo = async (spec) => (await server.create(crdFromXrd(xrdWith(spec)), { dryRun: true })).message;

test.each(TWINS)(
  'the API server refuses the hand-written XRD with "%s", and accepts its twin',
  async (_, refused, accepted) => {
    expect(await answerTo(refused)).toMatch(/is invalid/);
    expect(await answerTo(accepted)).toBe('');
  },
);

test.each(UNJUDGED)('the API server accepts a hand-written rule that Airframe cannot type (%#)', async (spec) => {
  expect(await answerTo(spec)).toBe('');
});

test('the API server refuses every random rule that Airframe says it would', async () => {
  const seen = new Set<string>();
  for (let seed = 1; seen.size < 300 * SCALE; seed++) {
    const dice = new Dice(seed);
    for (let turn = 0; turn < 80; turn++) {
      const expression = randomExpression(dice, 1 + dice.below(2));
      const rule = `(${expression}) == (${expression})`;
      const compiled = compileCel(rule, self);
      if (!('error' in compiled) || compiled.verdict !== 'refuses' || seen.has(rule)) continue;
      seen.add(rule);
      expect.soft(await refusal(rule), `${expression} (${compiled.error})`).not.toBe('');
    }
  }
});
