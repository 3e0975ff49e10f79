import { describe, expect, test } from 'vitest';
import { checkValue } from '../../src/apiserver/schema/index.js';
import { conditionsOf, Simulation } from '../../src/simulator/index.js';
import {
  composition,
  converged,
  doc,
  objectOf,
  platformOf,
  request,
  simulate,
  statusDoc,
  statusOf,
  storePlatform,
  xrd,
} from './support.js';

const platform = storePlatform();
const store = (spec = {}, name = 'places') => converged(new Simulation(platform, request(spec, 'Store', { name })));
const truths = (object: any) => conditionsOf(object).map(({ type, status }) => `${type}=${status}`);

describe('a managed resource', () => {
  test('echoes its parameters, and gets placeholders that suit its schema and differ between resources', () => {
    const server = objectOf(store(), 'server');
    expect(server.status.atProvider).toMatchObject({
      allocatedStorage: 20,
      port: 5432,
      arn: expect.stringMatching(/^arn:aws:/),
    });
    expect(
      checkValue(platform.schemas.find(server.apiVersion, server.kind).schema.properties.status, server.status),
    ).toEqual([]);
    expect(objectOf(store(), 'server')).toEqual(server);
    expect(objectOf(store({}, 'other'), 'server').status.atProvider.address).not.toBe(server.status.atProvider.address);
  });

  test('gives no two made-up texts or numbers of one status the same value', () => {
    const { address, endpoint, domainFqdn, iops, storageThroughput } = objectOf(store(), 'server').status.atProvider;
    expect(new Set([address, endpoint, domainFqdn, iops, storageThroughput, undefined]).size).toBe(6);
  });

  test.each([
    [
      'rds.aws.m.upbound.io/v1beta1 Instance',
      '$p.engineLifecycleSupport | default "{}" | fromJson | dig "a" "zone" "none"',
    ],
    ['rds.aws.m.upbound.io/v1beta1 Instance', '(fromJson $p.engineLifecycleSupport).a.zone'],
    [
      'rds.aws.m.upbound.io/v1beta1 Instance',
      '$text := $p.timezone }}{{ $parsed := mustFromJson $text }}{{ index $parsed "zone"',
    ],
    [
      'opentofu.m.upbound.io/v1beta1 Workspace',
      '$parsed := $p.outputs.network | default "{}" | fromJson }}{{ $parsed.zone',
    ],
  ])('reports JSON in a text that the template parses: %s, %s', (type, read) => {
    const source = doc('a', type, 'spec: { forProvider: {} }');
    const copy = `{{ with (getComposedResource . "a").status }}{{ $p := .atProvider }}${statusDoc(`{ value: "{{ ${read} }}" }`)}{{ end }}`;
    expect(statusOf(converged(simulate(source + copy))).value).toMatch(/^zone-[\da-f]{8}$/);
  });

  test('publishes its known keys, and only into a Secret that it names', () => {
    const simulation = store();
    const { host, port } = simulation.resources.get('server').connectionDetails;
    expect([atob(host), atob(port)]).toEqual([statusOf(simulation).host, '5432']);
    const silent = converged(simulate(doc('a', 'rds.aws.m.upbound.io/v1beta1 Instance', 'spec: { forProvider: {} }')));
    expect(silent.resources.get('a').connectionDetails).toBeUndefined();
  });

  test('publishes the password of the Secret that it refers to, also after a rotation', () => {
    const secret = doc(
      'secret',
      'v1 Secret',
      'stringData: { pw: {{ .observed.composite.resource.spec.password }} }',
      'name: s',
    );
    const spec =
      'spec: { writeConnectionSecretToRef: { name: out }, forProvider: { passwordSecretRef: { name: s, key: pw } } }';
    const simulation = converged(
      simulate(secret + doc('a', 'rds.aws.m.upbound.io/v1beta1 Instance', spec), { password: 'one' }),
    );
    expect(objectOf(simulation, 'secret')).toMatchObject({ data: { pw: btoa('one') } });
    expect(objectOf(simulation, 'secret')).not.toHaveProperty('stringData');
    converged(simulation.update(request({ password: 'two' })));
    expect(atob(simulation.resources.get('a').connectionDetails.password)).toBe('two');
  });

  test('refuses to shrink, stays Ready, and recovers when the change is undone', () => {
    const simulation = converged(store({ storage: 50 }).update(request({ storage: 30 }, 'Store')));
    expect(truths(objectOf(simulation, 'server'))).toEqual(['Synced=False', 'Ready=True']);
    expect(objectOf(simulation, 'server').status.atProvider.allocatedStorage).toBe(50);
    converged(simulation.update(request({ storage: 60 }, 'Store')));
    expect(truths(objectOf(simulation, 'server'))).toEqual(['Synced=True', 'Ready=True']);
  });
});

describe('faults', () => {
  test('show at once, last until healed, and leave a fork alone', () => {
    const healthy = store();
    const faulty = healthy.fork().fail('server', 'quota').unready('firewall');
    expect(truths(objectOf(faulty, 'server'))).toEqual(['Synced=False', 'Ready=True']);
    expect([converged(faulty).ready, healthy.ready, converged(faulty.heal()).ready]).toEqual([false, true, true]);
  });

  test('show that a template without a latch deletes a live server', () => {
    expect(store().lose('firewall', ['status', 'atProvider', 'id']).reconcile().deleted).toEqual(['server']);
    expect(store().vanish('firewall').reconcile()).toMatchObject({ created: ['firewall'], deleted: ['server'] });
    expect(store().lose('server', ['connectionDetails', 'password']).reconcile().deleted).toEqual(['connection']);
  });

  test('wait for a resource that does not exist yet, as overrides do', () => {
    const overrides = { server: { status: { atProvider: { address: 'db.example.org' } } } };
    const simulation = converged(new Simulation(platform, request({}, 'Store'), { overrides }).unready('server'));
    expect([simulation.ready, statusOf(simulation).host]).toEqual([false, 'db.example.org']);
  });

  test.each([
    ['apps/v1 Deployment', 'spec: { replicas: 2 }'],
    ['apps/v1 StatefulSet', 'spec: {}'],
    ['apps/v1 DaemonSet', 'spec: {}'],
    ['batch/v1 Job', 'spec: {}'],
    ['v1 Service', 'spec: { type: LoadBalancer }'],
    ['v1 PersistentVolumeClaim', 'spec: {}'],
    ['networking.k8s.io/v1 Ingress', 'spec: {}'],
  ])('reach a %s, which is otherwise ready once its controller has run', (type, body) => {
    const simulation = simulate(doc('a', type, body));
    simulation.reconcile();
    expect([simulation.reconcile().ready, simulation.step().ready]).toEqual([false, true]);
    expect([simulation.fork().unready('a').reconcile().ready, simulation.fail('a').reconcile().ready]).toEqual([
      false,
      false,
    ]);
  });
});

describe('free-form status', () => {
  const WORKSPACE = doc(
    'a',
    'opentofu.m.upbound.io/v1beta1 Workspace',
    'spec: { forProvider: {}, writeConnectionSecretToRef: { name: out } }',
  );
  const A = '.observed.resources.a';

  test('has what the template reads, also through variables and fallbacks', () => {
    const template = `${WORKSPACE}{{ $outputs := ${A}.resource.status.atProvider.outputs | default dict }}{{ $details := or ${A}.connectionDetails dict }}
      {{- $network := $outputs.network }}{{ if kindIs "map" $network }}${statusDoc('{ value: [{{ $network.id }}, {{ index $details "kube-config" | b64dec }}] }')}{{ end }}`;
    const simulation = converged(simulate(template));
    expect(statusOf(simulation).value).toEqual([expect.stringMatching(/^id-/), expect.stringMatching(/^kube-config-/)]);
    expect(objectOf(simulation, 'a').status.atProvider.outputs).toEqual({
      network: { id: statusOf(simulation).value[0] },
    });
  });

  test('takes the type of the field that a value lands in, or that the template needs', () => {
    const fields = {
      nodes: { type: 'integer' },
      public: { type: 'boolean' },
      names: { type: 'array', items: { type: 'string' } },
    };
    const status = '{ nodes: {{ toJson .nodes }}, public: {{ toJson .public }}, names: {{ toJson .names }} }';
    const template = `${WORKSPACE}{{ with ${A}.resource.status.atProvider.outputs }}${statusDoc(status)}{{ range .pools }}${doc('pool')}{{ end }}{{ end }}`;
    const simulation = converged(new Simulation(platformOf(xrd({}, 'App', fields), composition(template)), request()));
    expect(statusOf(simulation)).toMatchObject({ nodes: 1, public: false, names: [expect.any(String)] });
    expect(simulation.resources.has('pool')).toBe(true);
  });

  test('is not made up where a schema says otherwise, or where a value was lost', () => {
    const read = (path: string) => statusDoc(`{ value: {{ toJson ${A}.resource.status.atProvider.${path} }} }`);
    expect(statusOf(converged(simulate(WORKSPACE + read('teir')))).value).toBeNull();
    const simulation = converged(simulate(WORKSPACE + read('outputs.x')));
    expect(statusOf(simulation).value).toMatch(/^x-/);
    expect(statusOf(converged(simulation.lose('a', ['status', 'atProvider', 'outputs', 'x']))).value).toBeNull();
  });

  test.each([
    ['{ apiVersion: apps/v1, kind: Deployment, spec: { replicas: 3 } }', 'availableReplicas', 3],
    ['{ apiVersion: cert-manager.io/v1, kind: Certificate }', 'notAfter', expect.any(String)],
  ])('comes back from a remote %s', (manifest, field, expected) => {
    const object = doc(
      'a',
      'kubernetes.m.crossplane.io/v1alpha1 Object',
      `spec: { forProvider: { manifest: ${manifest} } }`,
    );
    const status = statusDoc(`{ value: {{ toJson ${A}.resource.status.atProvider.manifest.status.${field} }} }`);
    expect(statusOf(converged(simulate(object + status))).value).toEqual(expected);
  });
});
