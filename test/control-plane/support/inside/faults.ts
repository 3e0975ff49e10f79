import type { ApiClient } from '../../../cluster/support/client.js';
import type { InjectedFault } from '../../../../src/simulator/reconcile/live.js';
import { idOf } from '../layout.js';

/** The faults that tests have set, and the controllers of the fakes, which answer again when a fault changes. */
export class Faults {
  readonly #faults = new Map<string, InjectedFault>();
  readonly #listeners: ((id: string) => void)[] = [];

  set(id: string, fault: InjectedFault | undefined): void {
    if (fault) this.#faults.set(id, fault);
    else this.#faults.delete(id);
    for (const listener of this.#listeners) listener(id);
  }

  /**
   * Calls `reconcile` after each change of an object of this kind or of its fault, one call at a time for each object,
   * and again after an error. Returns a function that asks for a call for each object that matches.
   */
  async control(
    api: ApiClient,
    type: { apiVersion: string; kind: string },
    reconcile: (object: any, fault: InjectedFault | undefined) => Promise<void>,
  ): Promise<(matches: (object: any) => boolean) => void> {
    const objects = new Map<string, any>();
    const [waiting, running] = [new Set<string>(), new Set<string>()];
    const enqueue = async (id: string) => {
      waiting.add(id);
      if (running.has(id)) return;
      running.add(id);
      while (waiting.delete(id) && objects.has(id)) {
        await reconcile(objects.get(id), this.#faults.get(id)).catch((error: Error) => {
          console.error(`${new Date().toISOString()} ${id}: ${error.message}`);
          setTimeout(() => void enqueue(id), 1000);
        });
      }
      running.delete(id);
    };
    this.#listeners.push((id) => void enqueue(id));
    await api.watch(type, (object, event) => {
      if (event === 'DELETED') return void objects.delete(idOf(object));
      objects.set(idOf(object), object);
      void enqueue(idOf(object));
    });
    return (matches) => {
      for (const [id, object] of objects) if (matches(object)) void enqueue(id);
    };
  }
}
