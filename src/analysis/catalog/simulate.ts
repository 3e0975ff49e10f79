import { isReportedError } from '../../core/findings/errors.js';
import type { Composition, Manifest } from '../../core/model/objects.js';
import { isUsage, Simulation, type LoadedPlatform } from '../../simulator/index.js';
import { usageEdges, type Edge } from './request-graph.js';

export interface Composed {
  readonly manifest: Manifest;
  /** 1 for what the first reconcile creates, 2 for what waits for that, and so on. */
  readonly round: number;
}

/** What one request has become once nothing changes any more. */
export interface Simulated {
  /** By key, without Usages. */
  readonly resources: ReadonlyMap<string, Composed>;
  readonly edges: readonly Edge[];
  /** Why there are no resources to show. */
  readonly failure?: string;
}

export function simulate(platform: LoadedPlatform, composition: Composition, request: Manifest): Simulated {
  const failed = (failure: string): Simulated => ({ resources: new Map(), edges: [], failure });
  let simulation: Simulation;
  try {
    simulation = new Simulation(platform, request, { variant: composition.metadata.name });
  } catch (error) {
    if (!isReportedError(error)) throw error;
    return failed(error.findings.map(({ message }) => message).join(' '));
  }
  const { stable, steps, last } = simulation.converge();
  if (last.fatal) return failed(last.fatal.message);
  // Such output is random or holds the time, and would make every catalogue stale.
  if (!stable) return failed('Its output changes on every reconcile.');
  const shown = [...simulation.resources].filter(([, { desired }]) => !isUsage(desired));
  const rounds = steps.filter(({ created }) => shown.some(([key]) => created.includes(key)));
  return {
    resources: new Map(
      shown.map(([key, { desired }]) => [
        key,
        { manifest: desired, round: rounds.findIndex(({ created }) => created.includes(key)) + 1 },
      ]),
    ),
    edges: usageEdges(simulation),
  };
}
