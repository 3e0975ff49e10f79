// Compares our function-patch-and-transform with the real one.
import { afterAll, expect, test } from 'vitest';
import { Fatal } from '../../../src/simulator/reconcile/result.js';
import { SCALE, SEED } from '../../support/random.js';
import { serveFunction } from '../support/function.js';
import { Inputs } from './patch-inputs.js';
import { ours, theirs } from './patch-results.js';

const CASES = 400 * SCALE;
const real = await serveFunction('function-patch-and-transform');
afterAll(() => real.stop());

test.each(['transformCall', 'mergeCall', 'stepCall', 'mistakenCall'] as const)('gives the same result: %s', (sort) => {
  const counts = { succeeded: 0, failed: 0, unsupported: 0 };
  for (let seed = SEED; seed < SEED + CASES; seed++) {
    const call = new Inputs(seed)[sort]();
    const [simulated, actual] = [ours(structuredClone(call)), theirs(real, call)];
    const outcome = simulated instanceof Fatal ? 'failed' : 'succeeded';
    if (simulated instanceof Fatal && simulated.code === 'unsupported-function') counts.unsupported++;
    else {
      counts[outcome]++;
      if (outcome === 'succeeded' || !(actual instanceof Fatal))
        expect(simulated, `seed ${seed}: ${JSON.stringify(call)}`).toEqual(actual);
    }
  }
  // Inputs that all fail, or that Airframe declines, would compare nothing.
  expect(counts.succeeded).toBeGreaterThan(CASES / 20);
  expect(counts.failed).toBeGreaterThan(0);
  expect(counts.unsupported).toBeLessThan(CASES / 50);
});
