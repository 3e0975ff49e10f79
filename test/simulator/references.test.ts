import { expect, it, vi } from 'vitest';
import { forgetUnused } from '../../src/core/run-memory.js';
import { Simulation, type LoadedPlatform } from '../../src/simulator/index.js';
import { joinEnvironments } from '../../src/simulator/platform/environment.js';
import { referencedObjects } from '../../src/simulator/reconcile/references.js';
import { composition, converged, META, platformOf, request, statusDoc, xrd } from './support.js';

it('joins environments by group, kind, namespace and name, in any version', () => {
  const object = (apiVersion: string) => ({ apiVersion, kind: 'Network', metadata: { name: 'main' } });
  const [ours, later, theirs] = ['example.org/v1', 'example.org/v2', 'compute.example.com/v1'].map(object);
  expect(joinEnvironments([ours!], [later!, theirs!])).toEqual([ours, theirs]);
});

it('simulates a made-up request once for all who watch a platform, and anew for another platform', () => {
  const target = '{ apiVersion: example.org/v1, kind: Network, namespace: maps, matchName: main }';
  const platform = platformOf(
    xrd(),
    composition(`apiVersion: ${META}\nkind: ExtraResources\nrequirements: { "airframe:network": ${target} }`),
    xrd({}, 'Network'),
    composition(statusDoc('{ value: 1 }', 'Network'), { name: 'network', kind: 'Network' }),
  );
  const read = (on: LoadedPlatform) => referencedObjects(converged(new Simulation(on, request())).last!)[0];
  const taken = new Set<object>();
  const first = read(platform.watchedBy((id) => taken.add(id)));
  expect(first).toMatchObject({ status: { value: 1 } });
  // Only the reader's own template.
  expect(taken.size).toBe(1);
  expect(read(platform.watchedBy(() => {}))).toBe(first);
  expect(read(platform.with({ environment: [] }))).not.toBe(first);
});

// The last test of this file, because a thread that has begun to remember goes on.
it('keeps a made-up request for the next run of a watch, unless its product has changed', () => {
  const target = '{ apiVersion: example.org/v1, kind: Network, namespace: maps, matchName: main }';
  const reader = `apiVersion: ${META}\nkind: ExtraResources\nrequirements: { "airframe:network": ${target} }`;
  const run = (edit: string, value: number) => {
    forgetUnused();
    const network = composition(statusDoc(`{ value: ${value} }`, 'Network'), { name: 'network', kind: 'Network' });
    const platform = platformOf(xrd(), composition(`${reader} # ${edit}`), xrd({}, 'Network'), network);
    return referencedObjects(converged(new Simulation(platform, request())).last!)[0];
  };
  const simulations = vi.spyOn(Simulation.prototype, 'converge');
  const first = run('one', 1);
  expect(simulations).toHaveBeenCalledTimes(2);
  expect(run('two', 1)).toEqual(first);
  expect(simulations).toHaveBeenCalledTimes(3);
  expect(run('two', 2)).toMatchObject({ status: { value: 2 } });
});
