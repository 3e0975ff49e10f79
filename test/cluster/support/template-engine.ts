import type { SimulationOptions } from '../../../src/simulator/index.js';
import { buildGoEngine, runGoEngineOnce } from './go-engine.js';

/** The real Go engine, in the form that a simulation takes in place of our interpreter. */
export async function goTemplateEngine(): Promise<NonNullable<SimulationOptions['engine']>> {
  const program = await buildGoEngine();
  return ({ template, options, input }) => {
    const { output, error } = runGoEngineOnce(program, { template, options, request: input });
    if (error !== undefined) throw new Error(error);
    return output ?? '';
  };
}
