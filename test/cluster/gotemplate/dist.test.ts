import { expect, test } from 'vitest';
import { casesOf } from '../../../src/apiserver/cases/index.js';
import { variantName } from '../../../src/core/manifests/index.js';
import { Simulation, type Reconcile } from '../../../src/simulator/index.js';
import { loadPlatform } from '../../../src/simulator/platform/load.js';
import { ROOT } from '../../support/files.js';
import { expectSameAsFunction } from '../support/real-function.js';
import { SCALE } from '../../support/random.js';

const platform = loadPlatform({ cwd: ROOT });
const VARIANTS = platform.xrds.flatMap((xrd) =>
  platform.compositionsOf(xrd).map((composition) => ({ xrd, composition, name: composition.metadata.name })),
);

function* withNested(simulation: Simulation, steps: readonly Reconcile[]): Generator<Reconcile> {
  yield* steps;
  for (const nested of simulation.nested.values()) yield* withNested(nested, nested.last ? [nested.last] : []);
}

/** From the first reconcile to convergence, and then with each resource in trouble. */
function* life(simulation: Simulation, withFaults: boolean): Generator<Reconcile> {
  yield* withNested(simulation, simulation.converge().steps);
  for (const key of withFaults ? simulation.resources.keys() : []) {
    yield simulation
      .fork()
      .fail(key, `refused <"é">${'😀'.repeat(200)}`)
      .reconcile();
    yield simulation.fork().lose(key, ['status']).reconcile();
    yield simulation.fork().lose(key, ['connectionDetails']).reconcile();
    yield simulation.fork().vanish(key).reconcile();
  }
}

/** The first, the last and some in between. */
function spread<T>(items: readonly T[], count: number): T[] {
  const picks = Array.from({ length: count }, (_, at) => Math.round((at * (items.length - 1)) / (count - 1)));
  return [...new Set(picks)].map((at) => items[at]!);
}

test('dist/ has templates to compare', () => expect(VARIANTS.length).toBeGreaterThanOrEqual(3));

test.each(VARIANTS)('the real function gives the same in each reconcile of $name', ({ xrd, composition }) => {
  const cases = spread(casesOf(xrd).cases, 12 * SCALE);
  const steps = cases.flatMap(({ request }, at) => {
    const simulation = new Simulation(platform, request, { variant: variantName(composition) });
    return [...life(simulation, at === 0 || at === cases.length - 1)];
  });
  expect(steps.filter(({ fatal }) => !fatal).length).toBeGreaterThan(cases.length);
  expectSameAsFunction(steps);
});
