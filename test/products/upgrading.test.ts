// Requests that were created under the released dist/, and that then get today's.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadPlatform } from '../../src/simulator/platform/load.js';
import { Simulation } from '../../src/simulator/index.js';
import { ROOT } from '../support/files.js';
import { request } from './support.js';

const released = loadPlatform({ cwd: ROOT, dist: join(ROOT, 'test/fixtures/released/dist') });
const today = loadPlatform({ cwd: ROOT });

function created(kind: string, variant: string, spec: object = {}): Simulation {
  const simulation = new Simulation(released, request(kind, { size: 'small', ...spec }), { variant });
  simulation.converge();
  return simulation;
}

function undergo(simulation: Simulation, name: string): void {
  const { apiVersion, kind } = simulation.resources.get('server')!.stored;
  simulation
    .undergo(
      'server',
      today.factsOf(apiVersion, kind).cloudEvents!.find((event) => event.name === name)!,
    )
    .converge();
}

const disagreementsOf = ({ resources }: Simulation) =>
  [...resources.values()].flatMap(({ report }) => report?.disagreements ?? []);
const identitiesOf = ({ cloud }: Simulation) =>
  cloud.resources.map(({ kind, name, id, password }) => [kind, name, id, password]);

describe('a live request with a fault of the released dist/', () => {
  const update = (simulation: Simulation, spec: object) =>
    simulation.update(request('Database', { size: 'small', ...spec })).converge();

  it.each<[string, string, string, object, (simulation: Simulation) => unknown]>([
    ['rewrites its encryption', 'Bucket', 'aws', {}, () => {}],
    ['lacks its standby', 'Database', 'azure', {}, (it) => update(it, { availability: 'production' })],
    ['has failed over', 'Database', 'azure', { availability: 'production' }, (it) => undergo(it, 'a failover')],
    ['was upgraded', 'Database', 'aws', { postgresVersion: '16' }, (it) => update(it, { postgresVersion: '17' })],
    ['was maintained', 'Cache', 'gcp', {}, (it) => undergo(it, "Google's maintenance")],
  ])('is mended in place, with its names and passwords, if it %s', (_, kind, variant, spec, harm) => {
    const simulation = created(kind, variant, spec);
    harm(simulation);
    expect(disagreementsOf(simulation)).toHaveLength(1);
    const before = identitiesOf(simulation);
    simulation.usePlatform(today).converge();
    expect(disagreementsOf(simulation)).toEqual([]);
    expect(simulation).toMatchObject({ ready: true, deleted: [] });
    expect(identitiesOf(simulation)).toEqual(before);
  });
});

it('gives a live Azure Database a password of our own at its next rotation', () => {
  const simulation = created('Database', 'azure').usePlatform(today);
  simulation.update(request('Database', { size: 'small', passwordVersion: 2 })).converge();
  const { password } = simulation.cloud.resources.find(({ kind }) => kind === 'FlexibleServer')!;
  expect(password).toMatch(/^[A-Za-z\d]{29}Aa1$/);
  expect((simulation.resources.get('connection')!.stored as any).data.password).toBe(btoa(password!));
});
