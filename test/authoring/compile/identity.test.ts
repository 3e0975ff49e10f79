import { ApiObject, JsonPatch, Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-29';
import { Construct } from 'constructs';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import * as a from 'cdk8s-airframe';
import { ConfigMap, Deployment } from 'cdk8s-airframe/kubernetes';
import * as rds from '../../../imports/rds.aws.m.upbound.io.js';
import * as s3 from '../../../imports/s3.aws.m.upbound.io.js';
import * as storage from '../../../imports/storage.azure.m.upbound.io.js';
import { converged, desired, load, NAMES, request, simulate, start, synthesise, thing } from './support.js';

const empty = thing(z.object({}));
const bucket = (scope, id: string, spec = {}) =>
  new s3.Bucket(scope, id, { spec: { forProvider: { region: 'eu-west-1' }, ...spec } });

describe('names', () => {
  const platform = load(
    synthesise(empty, (variant) => {
      const data = {
        rds: variant.cloudName(rds.Instance),
        account: variant.cloudName(storage.Account, { cluster: 'prod', suffix: 'Logs' }),
        short: variant.cloudName({ maxLength: 20, alphabet: 'hyphenated' }),
      };
      new ConfigMap(variant, 'names', { data: a.merge(data, variant.tags) });
    }),
  );
  const namesOf = (metadata: object, cluster?: string) =>
    desired(converged(start(platform, request({}, metadata), { cluster }))).names;

  // Live resources carry these. If this test fails, an upgrade would rename them: change the code, not the test.
  it('never change', () => {
    const { metadata, data } = namesOf({});
    expect({ name: metadata.name, ...data }).toMatchInlineSnapshot(`
      {
        "account": "afteamoneloge27539c5c290",
        "managed-by": "airframe",
        "name": "one-names-61e2fa9a0573",
        "namespace": "team",
        "product": "thing",
        "rds": "af-team-one-a762ee66639b",
        "request": "one",
        "short": "af-team-a762ee66639b",
      }
    `);
    expect(platform.compositions[0]!.metadata.name).toBe('main.things.example.org');
  });

  it('can be built from the name of a resource that comes later', () => {
    const { first, 'early/second': second } = desired(
      converged(
        simulate(empty, (variant) => {
          const early = new Construct(variant, 'early');
          new ConfigMap(early, 'second', { metadata: { name: `${new ConfigMap(variant, 'first', {}).name}-x` } });
        }),
      ),
    );
    expect(second.metadata.name).toBe(`${first.metadata.name}-x`);
  });

  it('are the same in another cluster, where UIDs differ', () => {
    expect(namesOf({}, 'restored')).toEqual(namesOf({}));
  });

  it('fit their limits and differ, whatever the request is called', () => {
    const long = 'x'.repeat(62);
    const all = [
      { name: `${long}a` },
      { name: `${long}b` },
      { name: 'b-c', namespace: 'a' },
      { name: 'c', namespace: 'a-b' },
      { name: '1.2', namespace: '3--d' },
      { name: '42' },
    ].map((each) => namesOf(each));
    for (const { metadata, data } of all) {
      expect(metadata.name).toMatch(/^(?=.{1,52}$)[a-z](-?[a-z0-9])*$/);
      expect(data.rds).toMatch(/^(?=.{1,63}$)[a-z](-?[a-z0-9])*$/);
      expect(data.short).toMatch(/^(?=.{1,20}$)[a-z](-?[a-z0-9])*$/);
      expect(data.account).toMatch(/^[a-z][a-z0-9]{2,23}$/);
      expect(data.request).toMatch(/^[a-z0-9_-]{1,63}$/);
    }
    expect(new Set(all.flatMap(({ metadata, data }) => [metadata.name, data.rds, data.short, data.account])).size).toBe(
      all.length * 4,
    );
  });
});

describe('keys', () => {
  const listed = thing(
    z.object({ clients: z.array(z.object({ name: z.string(), logs: z.boolean().default(false) })).optional() }),
  );
  const perClient = (spec: object) =>
    simulate(
      listed,
      (variant) => {
        const shared = bucket(variant, 'shared');
        new a.Each(
          variant,
          'clients',
          variant.spec.clients,
          ({ name }) => name,
          (scope, client) => {
            const own = bucket(scope, 'bucket').dependsOn(shared);
            new ConfigMap(new a.When(scope, 'logs', client.logs), 'config', {
              data: { client: client.name, arn: own.status.atProvider.arn },
            });
          },
        );
      },
      spec,
    );
  const keysOf = (simulation) =>
    Object.keys(desired(converged(simulation)))
      .filter((key) => !key.startsWith('usage:'))
      .sort();

  it('come from the items of an Each, so that removing one touches no other', () => {
    const simulation = perClient({ clients: [{ name: 'x' }, { name: 'y', logs: true }] });
    expect(keysOf(simulation)).toEqual(['clients/x/bucket', 'clients/y/bucket', 'clients/y/logs/config', 'shared']);
    simulation.update(request({ clients: [{ name: 'y', logs: true }] }));
    expect(simulation.reconcile()).toMatchObject({
      created: [],
      updated: [],
      deleted: ['clients/x/bucket', 'usage:clients/x/bucket:shared'],
    });
    expect(keysOf(perClient({}))).toEqual(['shared']);
  });

  it('fail the render when two items share one', () => {
    const { fatal } = perClient({ clients: [{ name: 'a' }, { name: 'b' }, { name: 'a' }] }).reconcile();
    expect(fatal?.message).toContain('Two resources have the key "clients/a/bucket"');
  });

  it('survive a move with pinKey, and so do names and selectors', () => {
    const web = (scope, id) => new kplus.Deployment(scope, id, { containers: [{ image: 'i' }] });
    const before = load(
      synthesise(empty, (variant) => [bucket(new Construct(variant, 'data'), 'logs'), web(variant, 'web')]),
    );
    const after = load(
      synthesise(empty, (variant) => {
        const group = new Construct(new Construct(variant, 'storage'), 'buckets');
        variant.pinKey(group, 'data');
        bucket(group, 'logs');
        variant.pinKey(web(variant, 'frontend'), 'web');
      }),
    );
    expect(keysOf(start(before, request()))).toEqual(['data/logs', 'web']);
    expect(converged(start(before, request())).usePlatform(after).reconcile()).toMatchObject({
      created: [],
      updated: [],
      deleted: [],
    });
  });
});

describe('cdk8s-plus', () => {
  const contract = a.defineContract({
    ...NAMES,
    spec: z.object({ image: z.string(), replicas: z.int(), port: z.int(), args: z.array(z.string()) }),
    status: z.object({ replicas: z.int() }),
  });
  const platform = load(
    synthesise(contract, (variant) => {
      const { image, replicas, port, args } = variant.spec;
      const config = new kplus.ConfigMap(variant, 'config', { data: { image: a.token(image) } });
      const web = new kplus.Deployment(variant, 'web', { replicas: a.token(replicas) });
      const memory = { limit: Size.mebibytes(a.token(a.mul(replicas, 64))) };
      const container = web.addContainer({ image: a.token(image), portNumber: a.token(port), resources: { memory } });
      container.mount('/config', kplus.Volume.fromConfigMap(variant, 'volume', config));
      web.exposeViaService();
      ApiObject.of(web).addJsonPatch(JsonPatch.add('/spec/template/spec/containers/0/args', args));
      variant.setStatus({ replicas: variant.statusOf(web, Deployment).availableReplicas });
    }),
  );
  const spec = { image: 'web:1', replicas: 2, port: 8080, args: ['-v'] };
  const [one, two] = ['one', 'two'].map((name) => converged(start(platform, request(spec, { name }))));

  it('takes expressions as tokens and in patches, and gives its status back', () => {
    const { web, config } = desired(one!);
    expect(web.spec.replicas).toBe(2);
    expect(web.spec.template.spec.containers[0]).toMatchObject({
      image: 'web:1',
      args: ['-v'],
      ports: [{ containerPort: 8080 }],
      resources: { limits: { memory: '128Mi' } },
    });
    expect(web.spec.template.spec.volumes).toEqual([
      { name: `configmap-${config.metadata.name}`, configMap: { name: config.metadata.name } },
    ]);
    expect(one!.last!.status).toEqual({ replicas: 2 });
  });

  it("selects no other request's pods", () => {
    const [mine, theirs] = [desired(one!), desired(two!)];
    expect(mine['web/Service'].spec.selector).toEqual(mine.web.spec.template.metadata.labels);
    expect(mine.web.spec.selector.matchLabels).toEqual(mine.web.spec.template.metadata.labels);
    expect(mine.web.spec.selector).not.toEqual(theirs.web.spec.selector);
    expect(mine.web.metadata.name).not.toBe(theirs.web.metadata.name);
  });
});

describe('retention', () => {
  const kept = thing(z.object({ keep: z.boolean(), policies: z.array(z.enum(['*', 'Observe', 'Delete'])).optional() }));
  const build = (variant: a.Variant<typeof kept>) => {
    bucket(variant, 'plain');
    bucket(variant, 'own', { managementPolicies: ['Observe', 'Create', 'Delete'] });
    bucket(variant, 'computed', { managementPolicies: variant.spec.policies });
    variant.retainWhen(variant.spec.keep);
  };

  it.each([undefined, ['*'], ['Observe', 'Delete']])('covers every managed resource (policies %j)', (policies) => {
    const teardown = (keep: boolean) => converged(simulate(kept, build, { keep, policies })).teardown();
    expect(teardown(true).orphaned.toSorted()).toEqual(['computed', 'own', 'plain']);
    expect(teardown(false).orphaned).toEqual([]);
  });

  it('respects the policies of a spec that is computed as a whole, also while that is held', () => {
    const contract = thing(z.object({ keep: z.boolean(), adopt: z.boolean() }));
    const policies = (spec: object, next: object) => {
      const simulation = simulate(
        contract,
        (variant) => {
          const forProvider = { region: bucket(variant, 'first').status.atProvider.arn };
          new s3.Bucket(variant, 'whole', {
            spec: a.when(variant.spec.adopt, { managementPolicies: ['Observe'], forProvider }, { forProvider }),
          });
          variant.retainWhen(variant.spec.keep);
        },
        spec,
      );
      converged(simulation)
        .lose('first', ['status'])
        .update(request({ ...spec, ...next }))
        .reconcile();
      return desired(simulation).whole.spec.managementPolicies;
    };
    expect(policies({ adopt: true, keep: false }, {})).toEqual(['Observe']);
    expect(policies({ adopt: false, keep: false }, { keep: true })).toEqual([
      'Observe',
      'Create',
      'Update',
      'LateInitialize',
    ]);
  });

  it('keeps LateInitialize only where it was on', () => {
    const { plain, own } = desired(converged(simulate(kept, build, { keep: true })));
    expect(plain.spec.managementPolicies).toEqual(['Observe', 'Create', 'Update', 'LateInitialize']);
    expect(own.spec.managementPolicies).toEqual(['Observe', 'Create']);
  });

  it('only observes a retired resource, and creates none for a new request', () => {
    const retired = load(synthesise(empty, (variant) => variant.retire(bucket(variant, 'old'))));
    const live = converged(
      converged(simulate(empty, (variant) => bucket(variant, 'old')))
        .usePlatform(retired)
        .fail('old'),
    );
    expect(desired(live).old).toMatchObject({
      metadata: { annotations: { 'airframe/retired': 'true' } },
      spec: { managementPolicies: ['Observe'] },
    });
    expect(live.ready).toBe(true);
    expect(desired(converged(start(retired, request())))).toEqual({});
  });
});

describe('a generated password', () => {
  it('is made once, repeated, and made anew for another version', () => {
    const contract = a.defineContract({ ...NAMES, spec: z.object({ version: z.int() }), connection: ['password'] });
    const simulation = simulate(
      contract,
      (variant) =>
        variant.setConnection({
          password: new a.Password(variant, 'password', { version: variant.spec.version }).value,
        }),
      { version: 1 },
    );
    simulation.reconcile();
    const first = desired(simulation).password.data.password;
    expect(atob(first)).toMatch(/^[A-Za-z0-9]{32}$/);
    expect(desired(converged(simulation)).connection.data).toEqual({ password: first });
    const { password, connection } = desired(converged(simulation.update(request({ version: 2 }))));
    expect(password.data.password).not.toBe(first);
    expect(connection.data).toEqual(password.data);
  });
});

describe('a cluster-scoped product', () => {
  it('composes cluster-scoped kinds, and namespaced ones where it says', () => {
    const contract = a.defineContract({ ...NAMES, scope: 'Cluster', spec: z.object({}), connection: ['key'] });
    const platform = load(
      synthesise(contract, (variant) => {
        new kplus.ClusterRole(variant, 'second').node.addDependency(new kplus.ClusterRole(variant, 'first'));
        const [x, y] = ['x', 'y'].map((namespace) => new ConfigMap(variant, namespace, { metadata: { namespace } }));
        y!.dependsOn(x!);
        variant.setConnection({ key: 'value' }, { namespace: 'other' });
      }),
    );
    const all = desired(converged(start(platform, { ...request(), metadata: { name: 'one' } })));
    expect(all['usage:second:first'].kind).toBe('ClusterUsage');
    expect(all['usage:y:x']).toMatchObject({
      kind: 'Usage',
      metadata: { namespace: 'y' },
      spec: { of: { resourceRef: { namespace: 'x' } } },
    });
    expect(all.connection.metadata.namespace).toBe('other');
  });
});
