import { afterAll, beforeAll, expect, test } from 'vitest';
import { Simulation } from '../../../src/simulator/index.js';
import { decodeOutput } from '../../../src/simulator/functions/go-templating/output-stream.js';
import { STREAMS } from '../../simulator/output-streams.js';
import { request, storePlatform } from '../../simulator/support.js';
import { buildGoEngine, runGoEngineOnce, startGoEngine, type GoEngine } from '../support/go-engine.js';

let go: GoEngine;
beforeAll(async () => void (go = await startGoEngine()));
afterAll(() => go.stop());

test.each(STREAMS)('the real decoder reads %s as we do', async (_, output, kinds) => {
  const { documents = [], decodeError } = await go.decode(output);
  expect(decodeError === undefined ? documents.map(({ kind }) => kind) : undefined).toEqual(kinds);
  if (kinds) expect(decodeOutput(output, [])).toEqual(documents);
});

test.each(['aws', 'acme'])('a life on %s is the same under the real engine', async (variant) => {
  const program = await buildGoEngine();
  let runs = 0;
  const real = ({ template, options, input }: any) => {
    runs++;
    const { output, error } = runGoEngineOnce(program, { template, options, request: input });
    if (error !== undefined) throw new Error(error);
    return output ?? '';
  };
  const life = (engine?: typeof real) => {
    const simulation = new Simulation(storePlatform(), request({}, 'Store'), { variant, engine });
    const steps = [
      ...simulation.converge().steps,
      ...simulation.update(request({ storage: 21600000 }, 'Store')).converge().steps,
      simulation.lose('server', ['status']).reconcile(),
    ];
    return steps.map(({ desired, deleted, request: stored }) => ({ desired, deleted, stored }));
  };
  expect(life(real)).toEqual(life());
  expect(runs).toBeGreaterThan(4);
});
