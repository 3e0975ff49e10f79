import { describe, expect, test } from 'vitest';
import { simulationFindings, Simulation } from '../../src/simulator/index.js';
import {
  composition,
  converged,
  doc,
  KEY,
  objectOf,
  platformOf,
  request,
  simulate,
  statusDoc,
  statusOf,
  storePlatform,
  usage,
  xrd,
} from './support.js';

const platform = storePlatform();

describe('an update', () => {
  const live = () => converged(new Simulation(platform, request({ note: 'old' }, 'Store')));

  test('removes what the author no longer states, and keeps identity, defaults and the bound Composition', () => {
    const before = live();
    const { metadata, spec } = before.fork().update(request({ storage: 30 }, 'Store')).request as any;
    expect(metadata).toMatchObject({ uid: (before.request.metadata as any).uid, generation: 2 });
    expect(spec).toMatchObject({ storage: 30, login: 'owner', crossplane: { compositionRef: { name: 'store-aws' } } });
    expect(spec).not.toHaveProperty('note');
  });

  test('is held to the schema, its transition rules and its name', () => {
    expect(() => live().update(request({ storage: 'big' }, 'Store'))).toThrow('spec.storage');
    expect(() => live().update(request({ login: 'other' }, 'Store'))).toThrow('login is immutable');
    expect(() => live().update(request({}, 'Store', { name: 'other' }))).toThrow('another request');
  });
});

describe('teardown', () => {
  const [CONFIG, OBJECT] = ['ProviderConfig', 'Object'].map((kind) => `kubernetes.m.crossplane.io/v1alpha1 ${kind}`);
  const user = (name: string) =>
    doc(
      name,
      OBJECT,
      'spec: { providerConfigRef: { kind: ProviderConfig, name: config }, forProvider: { manifest: {} } }',
      `name: ${name}`,
    );
  const resources = doc('config', CONFIG, '', 'name: config') + user('a') + user('b');
  const uses = (name: string) => usage('config', name, [CONFIG, OBJECT]);

  test('takes a provider config last when each user has a Usage, and leaves nothing', () => {
    const simulation = converged(simulate(resources + uses('a') + uses('b')));
    const { order, stuck } = simulation.teardown();
    expect(order).toEqual([['a', 'b'], ['a-uses-config', 'b-uses-config'], ['config']]);
    expect([stuck, simulation.resources.size, simulation.cloud.resources]).toEqual([[], 0, []]);
  });

  test('sticks without the Usages, and on deletion protection', () => {
    expect(converged(simulate(resources)).teardown().stuck).toEqual(['a', 'b']);
    const guarded = converged(
      simulate(
        doc('a', 'rds.aws.m.upbound.io/v1beta1 Instance', 'spec: { forProvider: { deletionProtection: true } }'),
      ),
    );
    expect([guarded.teardown().stuck, guarded.cloud.resources.length]).toEqual([['a'], 1]);
  });
});

describe('the cloud', () => {
  const named = (type: string) =>
    platformOf(
      xrd(),
      composition(`apiVersion: ${type.replace(' ', '\nkind: ')}
metadata:
  annotations: { ${KEY}: a, {{ with .observed.composite.resource.spec.id }}crossplane.io/external-name: {{ . }}{{ end }} }
  name: data
spec: { forProvider: { region: eu-west-1 } }`),
    );

  test('keeps what is orphaned', () => {
    const simulation = converged(new Simulation(platform, request({ keep: true }, 'Store')));
    expect(simulation.teardown()).toMatchObject({ orphaned: ['firewall', 'server'], deleted: ['connection'] });
    expect(simulation.cloud.resources.map(({ kind }) => kind)).toEqual(['SecurityGroup', 'Instance']);
  });

  test('lets a new control plane adopt a resource by its name', () => {
    const buckets = named('s3.aws.m.upbound.io/v1beta1 Bucket');
    const lost = converged(new Simulation(buckets, request()));
    const rebuilt = converged(new Simulation(buckets, request(), { cloud: lost.cloud, cluster: 'rebuilt' }));
    expect(rebuilt.cloud.resources).toHaveLength(1);
    expect(objectOf(rebuilt, 'a').status.atProvider).toEqual(objectOf(lost, 'a').status.atProvider);
  });

  test('gets a second server where it assigns the id, unless that id is given', () => {
    const servers = named('rds.aws.m.upbound.io/v1beta1 Instance');
    const { cloud } = converged(new Simulation(servers, request()));
    const rebuilt = (spec: object) =>
      converged(new Simulation(servers, request(spec), { cloud, cluster: 'rebuilt' })).cloud.resources;
    expect([rebuilt({}).length, rebuilt({ id: cloud.resources[0].id }).length]).toEqual([2, 1]);
  });
});

describe('a nested request', () => {
  const outer = (spec = '{}') => {
    const status = statusDoc('{ value: {{ toJson .observed.resources.db.resource.status.host }} }');
    const manifests = [xrd(), composition(doc('db', 'example.org/v1 Store', `spec: ${spec}`) + status)];
    return new Simulation(platformOf(...manifests, ...platform.xrds, ...platform.compositions), request());
  };

  test('is simulated in turn, and its status and readiness reach its owner', () => {
    const simulation = converged(outer());
    const inner = simulation.nested.get('db');
    expect([simulation.ready, statusOf(simulation).value]).toEqual([true, statusOf(inner).host]);
    expect(objectOf(inner, 'server').metadata.labels).toEqual({ 'crossplane.io/composite': 'places' });
    expect(converged(simulation.fork().unready(['db', 'server'])).ready).toBe(false);
    expect(simulation.teardown().order).toEqual([['db/firewall', 'db/server', 'db/connection'], ['db']]);
  });

  test('follows its owner’s updates', () => {
    const simulation = converged(outer('{ storage: {{ .observed.composite.resource.spec.storage | default 20 }} }'));
    converged(simulation.update(request({ storage: 40 })));
    expect(objectOf(simulation.nested.get('db'), 'server').spec.forProvider.allocatedStorage).toBe(40);
  });

  test('is refused when invalid, too deep or too many', () => {
    const problems = (simulation: Simulation) =>
      simulationFindings(converged(simulation))
        .map(({ message }) => message)
        .join();
    const selves = (keys: string) =>
      simulate(
        keys
          .split('')
          .map((key) => doc(key, 'example.org/v1 App', 'spec: {}'))
          .join(''),
      );
    expect(problems(outer('{ storage: big }'))).toContain('spec.storage');
    expect(problems(selves('a'))).toContain('more than 8 deep');
    expect(problems(selves('abcd'))).toContain('More than 200 requests');
  });
});
