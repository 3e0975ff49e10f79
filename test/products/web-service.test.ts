import { expect, it } from 'vitest';
import { example, inOrder, platform, progress } from './remote-platform.js';

const simulate = (spec = {}) => platform.simulate(example('web-service', spec));

it("hands every key of its Database's Secret to the pods, before the request's own variables", () => {
  const result = platform.render(example('web-service', { env: { URL: 'postgres://$(PGHOST)' } }));
  const database = result.nested('database');
  const { env } = (result.resources.deployment as any).spec.template.spec.containers[0];
  const { name } = database.resources.connection!.metadata;
  expect(env.pop()).toEqual({ name: 'URL', value: 'postgres://$(PGHOST)' });
  expect(env).toContainEqual({ name: 'PGPASSWORD', valueFrom: { secretKeyRef: { name, key: 'password' } } });
  expect(env.map(({ valueFrom }) => valueFrom.secretKeyRef.key).sort()).toEqual(
    Object.keys(database.connection!).sort(),
  );
  expect(JSON.stringify(result.resources)).not.toContain(database.connection!.password);
  expect(result.status).toMatchObject({ databaseHost: database.status.host, availableReplicas: 2 });
});

it('starts no pod before its Database is Ready', () => {
  const simulation = simulate();
  while (!simulation.step().resources.deployment) expect(simulation.ready).toBe(false);
  expect(simulation.nested('database').ready).toBe(true);
});

it("shows its Database's failure, and keeps its pods", () => {
  const simulation = simulate().converge().fail(['database', 'server'], 'storage is full').converge();
  expect(progress(simulation)).toEqual({
    ready: false,
    reason: 'Failed',
    message: 'database: server: storage is full',
  });
  expect(simulation.deleted).toEqual([]);
});

it('counts no replica while none is available', () => {
  const { status, ready } = simulate().converge().unready('deployment').converge();
  expect([status.availableReplicas, ready]).toEqual([0, false]);
});

it('goes before its Database, whose data production keeps', () => {
  const teardown = simulate({ availability: 'production' }).converge().teardown();
  const order = inOrder(teardown);
  expect(order.slice(0, 2)).toEqual(['deployment', 'service']);
  expect([teardown.orphaned.includes('database/server'), teardown.stuck]).toEqual([true, []]);
});

it('refuses what its Database would', () => {
  expect(() => simulate({ size: 'large' }).converge().update({ size: 'small' })).toThrow(/can only grow/);
  expect(() => simulate({ env: { PGHOST: 'elsewhere' } })).toThrow(/come from the Database/);
  expect(() => simulate({ env: { '1A': '' } })).toThrow(/start with no digit/);
});
