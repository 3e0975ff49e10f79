import { expect, test } from 'vitest';
import { casesOf } from '../../../src/apiserver/cases/index.js';
import { variantName } from '../../../src/core/manifests/index.js';
import { Simulation } from '../../../src/simulator/index.js';
import { loadPlatform } from '../../../src/simulator/platform/load.js';
import { ROOT } from '../../support/files.js';
import { expectSameAsGo, go } from './compare.js';
import { SCALE } from '../../support/random.js';
import { parseTemplate, type Template } from '../../../src/gotemplate/index.js';

const platform = loadPlatform({ cwd: ROOT });
const VARIANTS = platform.xrds.flatMap((xrd) =>
  platform.compositionsOf(xrd).map((composition) => ({ xrd, composition, name: composition.metadata.name })),
);

/** From the first reconcile to convergence, and then with each resource in trouble. */
function life(simulation: Simulation, withFaults: boolean): void {
  simulation.converge();
  for (const key of withFaults ? simulation.resources.keys() : []) {
    simulation
      .fork()
      .fail(key, `refused <"é">${'😀'.repeat(200)}`)
      .reconcile();
    simulation.fork().lose(key, ['status']).reconcile();
    simulation.fork().lose(key, ['connectionDetails']).reconcile();
    simulation.fork().vanish(key).reconcile();
  }
}

/** The first, the last and some in between. */
function spread<T>(items: readonly T[], count: number): T[] {
  const picks = Array.from({ length: count }, (_, at) => Math.round((at * (items.length - 1)) / (count - 1)));
  return [...new Set(picks)].map((at) => items[at]!);
}

test('dist/ has templates to compare', () => expect(VARIANTS.length).toBeGreaterThanOrEqual(3));

test.each(VARIANTS)('both engines print the same in each reconcile of $name', async ({ xrd, composition }) => {
  const cases = spread(casesOf(xrd).cases, 12 * SCALE);
  const runs: any[] = [];
  const parsed = new Map<string, Template>();
  const engine = (call: any) => {
    const run = { ...call, output: undefined };
    runs.push(run);
    if (!parsed.has(call.template)) parsed.set(call.template, parseTemplate(call.template, call));
    return (run.output = parsed.get(call.template)!.execute(call.input));
  };
  for (const [at, { request }] of cases.entries()) {
    const simulation = new Simulation(platform, request, { variant: variantName(composition), engine });
    life(simulation, at === 0 || at === cases.length - 1);
  }
  expect(runs.filter((run) => run.output).length).toBeGreaterThan(cases.length);

  for (const { template, options, delims, input, output } of runs) {
    const theirs = await go.run({ template, options, delims, request: input });
    expect(theirs.decodeError).toBeUndefined();
    if (theirs.output === output) continue;
    // Only a new password may differ, so with that call made constant nothing may.
    const job = { template: template.replaceAll('randAlphaNum ', 'print '), options, delims, request: input };
    expect(job.template, theirs.error).not.toBe(template);
    expect(theirs.output?.length).toBe(output?.length);
    expect(await expectSameAsGo([job])).toMatchObject({ printed: 1 });
  }
});
