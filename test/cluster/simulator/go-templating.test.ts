import { expect, test } from 'vitest';
import { Simulation } from '../../../src/simulator/index.js';
import { FUNCTION_CASES } from '../../simulator/function-cases.js';
import { STREAMS } from '../../simulator/output-streams.js';
import { request, simulate, step, storePlatform } from '../../simulator/support.js';
import { expectSameAsFunction } from '../support/real-function.js';

test.each(STREAMS)('the real function reads %s as we do', (_, output) => {
  expectSameAsFunction([simulate([step('{{ .observed.composite.resource.spec.output }}')], { output }).reconcile()]);
});

test.each(FUNCTION_CASES)('the real function does the same with %s', (_, steps) => {
  expectSameAsFunction([simulate(steps).reconcile()]);
});

test.each(['aws', 'acme'])('a life on %s is the same under the real function', (variant) => {
  const simulation = new Simulation(storePlatform(), request({}, 'Store'), { variant });
  const steps = [
    ...simulation.converge().steps,
    ...simulation.update(request({ storage: 21600000 }, 'Store')).converge().steps,
    simulation.lose('server', ['status']).reconcile(),
  ];
  expect(expectSameAsFunction(steps)).toBeGreaterThan(4);
});
