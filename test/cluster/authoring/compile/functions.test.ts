import { execFileSync } from 'node:child_process';
import { expect, it, onTestFinished } from 'vitest';
import { cidrSubnet } from 'cdk8s-airframe';
import { evaluate, run } from '../../../authoring/compile/evaluate.js';
import { AWS, manualProject, requestFor } from '../../../authoring/compile/manual-products.js';
import { converged, desired, load, start, useEngine } from '../../../authoring/compile/support.js';
import { scratch } from '../../../support/files.js';
import { Simulation } from '../../../../src/simulator/index.js';
import { crdsFor, program, startApiServer } from '../../support/index.js';
import { expectSameAsFunction, realFunction } from '../../support/real-function.js';

useEngine(realFunction.engine);

it("cidrSubnet gives what OpenTofu's cidrsubnet gives, and fails where that fails", () => {
  const cases = Array.from({ length: 33 }, (_, length) => length).flatMap((length) =>
    [...new Set([0, 1, 5, 32 - length])].flatMap((bits) =>
      [0, 1, 2 ** bits - 1].map((number) => [`203.0.113.${7 * length}/${length}`, bits, number] as const),
    ),
  );
  const calls = cases.map(([block, bits, number]) => `try(cidrsubnet("${block}", ${bits}, ${number}), "")`);
  const input = `jsonencode([${calls.join(', ')}])`;
  const printed = execFileSync(program('tofu'), ['console'], { cwd: scratch(), input, encoding: 'utf8' });
  const theirs: string[] = JSON.parse(JSON.parse(printed));

  const valid = cases.filter((_, at) => theirs[at] !== '');
  const invalid = cases.filter((_, at) => theirs[at] === '');
  expect(Math.min(valid.length, invalid.length)).toBeGreaterThan(30);
  expect(evaluate(() => valid.map((each) => cidrSubnet(...each)))).toEqual(theirs.filter((subnet) => subnet !== ''));
  // Each failure needs a template of its own, so a part of them stands for all.
  for (const each of invalid.filter((_, at) => at % 4 === 0)) {
    expect(run(() => cidrSubnet(...each)).reconcile().fatal?.message, each.join()).toMatch(/has no subnet|bits longer/);
  }
});

it("the simulator and the real function agree on the manual's loops and Helm values", async () => {
  const { loops, helm } = await manualProject();
  const firewall = requestFor('Firewall', { cidr: '10.0.0.0/16', zones: 3 });
  expectSameAsFunction(new Simulation(load(loops, [AWS]), firewall).converge().steps);
  expectSameAsFunction(
    new Simulation(load(helm), requestFor('Dashboard', { availability: 'production' })).converge().steps,
  );
});

it('server-side apply carries null in Helm values, and turns an emptied map into null once', async () => {
  const server = await startApiServer();
  onTestFinished(() => server.stop());
  const platform = load((await manualProject()).helm);
  const releaseOf = (availability: string) => {
    const { release } = desired(converged(start(platform, requestFor('Dashboard', { availability }))));
    return { ...release, metadata: { name: 'one', namespace: 'default' } };
  };
  const stored = async (release) => {
    const { message, body } = await server.apply(release);
    expect(message).toBe('');
    return body.spec.forProvider.values;
  };
  const [development, production] = [releaseOf('development'), releaseOf('production')];
  await server.installCrds(crdsFor([development]));

  const limits: unknown[] = [];
  for (const release of [development, production, development])
    limits.push((await stored(release)).resources.limits.cpu);
  expect(limits).toEqual(['500m', null, '500m']);

  development.spec.forProvider.values.resources = {};
  expect([(await stored(development)).resources, (await stored(development)).resources]).toEqual([null, {}]);
});
