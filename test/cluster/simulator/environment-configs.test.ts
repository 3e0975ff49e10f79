// Runs random steps of function-environment-configs through a reconcile twice: with our function, and with the real one.
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Simulation } from '../../../src/simulator/index.js';
import { composition, environmentConfig, environmentStep, platformOf, request } from '../../simulator/support.js';
import { SHOW_ENVIRONMENT, xrd } from '../../simulator/support.js';
import { SCALE, SEED } from '../../support/random.js';
import { serveFunction } from '../support/function.js';

let real: Awaited<ReturnType<typeof serveFunction>>;
beforeAll(async () => void (real = await serveFunction('function-environment-configs')));
afterAll(() => real.stop());

const one = fc.constantFrom;
/** Mostly `usual`, as a step with many faults only ever shows its first. */
const mostly = <T, U>(usual: fc.Arbitrary<T>, ...odd: U[]) =>
  fc.oneof({ weight: 14, arbitrary: usual }, { weight: 1, arbitrary: one(...odd) });
const some = <T extends Record<string, fc.Arbitrary<unknown>>>(fields: T, ...requiredKeys: (keyof T & string)[]) =>
  fc.record<any>(fields as any, { requiredKeys, noNullPrototype: true });

const word = one('a', 'b');
const data = some({
  pick: mostly(word, 1, null),
  rank: mostly(fc.integer({ min: -2, max: 12 }), '3', true, null),
  title: one('Z', 'a', 'é', '😀', '～', ''),
  net: mostly(some({ cidr: word, dns: fc.array(word, { maxLength: 2 }) }), 'flat', null),
  kind: mostly(fc.constant(undefined), 'Own'),
});
const configs = fc
  .array(fc.tuple(mostly(data, undefined), some({ role: word, zone: word }, 'role')), { minLength: 2, maxLength: 4 })
  .map((all) => all.map(([values, labels], at) => environmentConfig(`c${at}`, values, labels)));

const key = one('role', 'role', 'zone');
const fromFieldPathPolicy = one('Optional', 'Optional', 'Required');
const label = fc.oneof(
  some({ type: mostly(one('Value'), 'Other'), key, value: word }, 'type', 'key', 'value'),
  some(
    {
      type: one('FromCompositeFieldPath'),
      key,
      valueFromFieldPath: mostly(
        one('spec.role', 'spec.list[1]', 'metadata.labels[x.y/z]'),
        'spec.none',
        'spec.list',
        'spec..role',
      ),
      fromFieldPathPolicy,
    },
    'key',
    'valueFromFieldPath',
  ),
  some(
    { type: one('FromEnvironmentFieldPath'), key, valueFromFieldPath: one('pick', 'net.cidr'), fromFieldPathPolicy },
    'type',
    'key',
    'valueFromFieldPath',
    'fromFieldPathPolicy',
  ),
);
const selector = some(
  {
    mode: mostly(one('Multiple', 'Multiple', 'Multiple', 'Single', undefined), 'All'),
    matchLabels: fc.array(label, { maxLength: 2 }),
    minMatch: one(0, 1, 1, 2),
    maxMatch: one(0, 1, 2),
    sortByFieldPath: one(
      'data.rank',
      'data.rank',
      'data.title',
      'data.net.cidr',
      'data.net',
      'data.net.dns[0]',
      'data.none',
    ),
  },
  'mode',
  'matchLabels',
);
const toFieldPath = mostly(one(undefined, undefined, 'site', 'x.y', 'list[1].z', '[a.b]'), 'net', '[0]', 'a..b');
const ref = some({ name: mostly(one('c0', 'c1'), 'absent') }, 'name');
const source = fc.oneof(
  some({ type: mostly(one('Reference'), 'Other'), ref, toFieldPath }, 'ref'),
  some({ type: one('Selector'), selector, toFieldPath }, 'type', 'selector'),
);
const spec = some(
  {
    environmentConfigs: mostly(fc.array(source, { maxLength: 3 }), undefined),
    defaultData: data,
    policy: mostly(some({ resolution: one('Optional', 'Required') }), { resolve: 'Always' }),
  },
  'environmentConfigs',
);
const REQUEST = request({ role: 'a', list: ['a', 'b'] }, 'App', { labels: { 'x.y/z': 'b' } });

test('the environment is the same, and so is whether the step fails', () => {
  const base = platformOf(xrd());
  const running = [{ name: 'function-environment-configs', address: real.address }];
  const seen = { merged: 0, failed: 0 };
  const property = fc.property(fc.array(spec, { minLength: 1, maxLength: 2 }), configs, (specs, objects) => {
    const steps = [...specs.map((it, at) => environmentStep(it, `step${at}`)), SHOW_ENVIRONMENT];
    const platform = base.with(
      JSON.parse(JSON.stringify({ compositions: [composition(steps)], environment: objects })),
    );
    const ours = new Simulation(platform, REQUEST).reconcile();
    // The real result is then random.
    fc.pre(!ours.warnings.some(({ code }) => code === 'unstable-environment'));
    const theirs = new Simulation(platform.with({ running }), REQUEST).reconcile();
    const outcome = ({ fatal, status, runs }: typeof ours) => ({ failed: fatal && runs.at(-1)?.step.step, status });
    expect(outcome(ours), `${ours.fatal?.message} / ${theirs.fatal?.message}`).toEqual(outcome(theirs));
    if (ours.fatal) seen.failed++;
    else if (ours.status?.value) seen.merged++;
  });
  fc.assert(property, { seed: SEED, numRuns: 600 * SCALE });
  expect(Math.min(seen.merged, seen.failed)).toBeGreaterThan(100);
});
