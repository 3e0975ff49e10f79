import { it } from 'vitest';
import { Simulation } from '../../../../src/simulator/index.js';
import { reader, readNetwork } from '../../../authoring/compile/network.js';
import { load, request, synthesise, useEngine } from '../../../authoring/compile/support.js';
import { expectSameAsFunction, realFunction } from '../../support/real-function.js';

useEngine(realFunction.engine);

// The compiler's own suites, with every template run by the real function.
await import('../../../authoring/compile/expressions.test.js');
await import('../../../authoring/compile/waiting.test.js');
await import('../../../authoring/compile/loops.test.js');
await import('../../../authoring/compile/functions.test.js');
await import('../../../authoring/compile/conventions.test.js');
await import('../../../authoring/compile/raw.test.js');
await import('../../../authoring/compile/identity.test.js');
await import('../../../authoring/compile/references.test.js');
await import('../../../authoring/compile/retention.test.js');
await import('../../../authoring/compile/environment.test.js');
await import('../../../authoring/compile/output.test.js');
await import('../../../authoring/compile/legacy.test.js');
await import('../../../authoring/compile/random-trees.test.js');
await import('../../../authoring/providers/opentofu.test.js');
await import('../../../authoring/providers/remote.test.js');

it("a reader gets the real function's whole response, with its requirements", () => {
  const platform = load(synthesise(reader, readNetwork));
  const simulation = new Simulation(platform, request({ network: 'main' }));
  expectSameAsFunction(simulation.converge().steps);
  expectSameAsFunction(simulation.loseReferences('object').converge().steps);
});
