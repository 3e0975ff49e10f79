import { expect, it } from 'vitest';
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
