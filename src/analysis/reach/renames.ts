// Most guesses of a search only give a request another name, and most of those change nothing in its templates.
import type { Manifest } from '../../core/model/objects.js';
import { Simulation, type LoadedPlatform } from '../../simulator/index.js';

/** The ways through the pipeline that one request has taken under several names. */
export class Renames {
  readonly #numbers = new Map<object, number>();
  readonly #known = new Set<string>();
  readonly #platform: LoadedPlatform;
  #taken = new Set<number>();

  /** `settled` is the request under one of its names. */
  constructor(
    platform: LoadedPlatform,
    private readonly variant: string,
    private readonly settled: Simulation,
  ) {
    this.#platform = platform.watchedBy((id) => {
      if (!this.#numbers.has(id)) this.#numbers.set(id, this.#numbers.size);
      this.#taken.add(this.#numbers.get(id) as number);
    });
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
        this.#taken = new Set();
        simulation.reconcile();
        return [...this.#taken].join();
      })
      .join(' ');
  }
}
