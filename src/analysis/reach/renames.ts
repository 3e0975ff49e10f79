// Most guesses of a search only give a request another name, and most of those change nothing in its templates.
import type { Manifest } from '../../core/model/objects.js';
import { Simulation, type LoadedPlatform } from '../../simulator/index.js';
import { Reach } from './branches.js';

/** The ways through the pipeline that one request has taken under several names. */
export class Renames {
  readonly #reach = new Reach();
  readonly #known = new Set<string>();
  readonly #platform: LoadedPlatform;

  /** `settled` is the request under one of its names. */
  constructor(
    platform: LoadedPlatform,
    private readonly variant: string,
    private readonly settled: Simulation,
  ) {
    this.#platform = this.#reach.watching(platform);
  }

  /** Whether it takes other branches than under each earlier name: while nothing exists, or once everything does. */
  takesNewWay(admitted: Manifest): boolean {
    if (this.#known.size === 0) this.#known.add(this.#wayOf(this.settled.stated));
    const way = this.#wayOf(admitted);
    return !this.#known.has(way) && this.#known.add(way).size > 0;
  }

  #wayOf(admitted: Manifest): string {
    const start = new Simulation(this.#platform, admitted, { variant: this.variant, admitted: true });
    return [start, start.fork().inherit(this.settled)]
      .map((simulation) => {
        simulation.reconcile();
        return this.#reach.lap();
      })
      .join(' ');
  }
}
