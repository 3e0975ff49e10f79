// Patches in a running request. test/cluster compares single calls with the real function.
import { describe, expect, it } from 'vitest';
import { formatFieldPath, parseFieldPath } from '../../src/core/model/field-path.js';
import { Simulation, simulationFindings } from '../../src/simulator/index.js';
import { API } from '../analysis/diff/support.js';
import { byFunction, byResources, compositionWith, format, HOST, legacyXrd, mapped } from '../analysis/patches.js';
import { patch, patchStep, REQUIRED, server, SERVER, storeXrd, TO_COMPOSITE } from '../analysis/patches.js';
import { converged, doc, objectOf, platformOf, statusOf, step } from './support.js';

const OPEN = { tags: { type: 'object', additionalProperties: { type: 'string' } } };
const store = (spec: object = {}): any => ({ apiVersion: API, kind: 'Store', metadata: { name: 'shop' }, spec });
const run = (composition: object, spec?: object, ...more: object[]) =>
  converged(new Simulation(platformOf(legacyXrd(OPEN), composition, ...more), store(spec)));
const parameters = (simulation: Simulation, key = 'server') => objectOf(simulation, key)?.spec.forProvider;
const codes = (simulation: Simulation) => simulationFindings(simulation).map(({ code }) => code);
const client = (more?: object) => server([patch('status.host', 'spec.forProvider.note', more)], { name: 'client' });
const BOTH = Object.entries({ byFunction, byResources });

it('parses field paths as Crossplane does', () => {
  expect(parseFieldPath('a.0[1]["b.c"][*]')).toEqual(['a', '0', 1, 'b.c', '*']);
  expect(formatFieldPath(['a', 1, 'b.c', '*', 'd'])).toBe('a[1][b.c][*].d');
  expect(parseFieldPath('a..b')).toEqual({ problem: "unexpected '.' at position 2" });
});

describe.each(BOTH)('%s', (_, composition) => {
  it('hands a value from one resource to another, which waits for it', () => {
    const simulation = new Simulation(
      platformOf(legacyXrd(), composition([server([HOST]), client(REQUIRED)])),
      store(),
    );
    const { steps } = simulation.converge();
    expect(steps[0]?.created).toEqual(['server']);
    expect(steps.findIndex(({ ready }) => ready)).toBeGreaterThan(
      steps.findIndex(({ desired }) => desired.has('client')),
    );
    expect(parameters(simulation, 'client').note).toMatch(/example\.com$/);
    expect(simulationFindings(simulation, steps)).toEqual([]);
  });

  it('says what a resource waits for in vain', () => {
    const simulation = run(composition([server([patch('spec.tier', 'spec.forProvider.class', REQUIRED)])]));
    expect([simulation.ready, simulation.resources.size, codes(simulation)]).toEqual([false, 0, ['patch-waiting']]);
  });

  it('gets made-up statuses that its transforms and readiness checks accept', () => {
    const regexp = { type: 'Regexp', regexp: { match: '^projects/(.+)/zones/\\d+$', group: 1 } };
    const patches = [
      patch('status.atProvider.id', 'status.host', {
        ...TO_COMPOSITE,
        transforms: [{ type: 'string', string: regexp }],
      }),
      patch('status.atProvider.nodes[1].address', 'metadata.annotations.second', { ...TO_COMPOSITE, ...REQUIRED }),
    ];
    const readinessChecks = [
      { type: 'MatchString', fieldPath: 'status.atProvider.state', matchString: 'ACTIVE' },
      { type: 'MatchCondition', matchCondition: { type: 'Healthy', status: 'True' } },
    ];
    const simulation = run(composition([server(patches, { readinessChecks })]));
    expect([simulation.ready, codes(simulation)]).toEqual([true, []]);
    expect(statusOf(simulation).host).toMatch(/^id/);
    expect(objectOf(simulation, 'server').status.atProvider.nodes[1].address).toMatch(/example\.com$/);
  });

  it('publishes connection details', () => {
    const connectionDetails = [{ name: 'port', type: 'FromValue', value: '5432' }];
    const spec = { writeConnectionSecretToRef: { name: 'shop', namespace: 'team' } };
    expect(run(composition([server([], { connectionDetails })]), spec).connectionDetails).toEqual({ port: 'NTQzMg==' });
  });
});

describe('the function', () => {
  it('patches the resource of a template, and composes a Secret for a composite resource of v2', () => {
    const connectionDetails = [{ name: 'port', type: 'FromValue', value: '5432' }];
    const patched = { name: 'server', patches: [patch('spec.size', 'spec.forProvider.class')], connectionDetails };
    const pipeline = [
      step(doc('server', 'cloud.example.org/v1 Server', 'spec: { forProvider: {} }')),
      patchStep([patched]),
    ];
    const simulation = converged(new Simulation(platformOf(storeXrd(), compositionWith({ pipeline })), store()));
    expect(parameters(simulation)).toEqual({ class: 'small' });
    expect(objectOf(simulation, 'shop-connection-secret')).toMatchObject({ data: { port: 'NTQzMg==' } });
    expect([simulation.ready, codes(simulation)]).toEqual([true, []]);
  });

  it('takes a field from a live resource when its required source is gone', () => {
    const simulation = run(byFunction([server([HOST]), client(REQUIRED)]));
    converged(simulation.lose('server', ['status', 'atProvider', 'address']));
    expect(parameters(simulation, 'client')).toEqual({ region: 'north' });
  });
});

describe('mode Resources', () => {
  it('has whole numbers, defaults and a plain Join', () => {
    const patches = [
      patch('spec.storage', 'spec.forProvider.note', { transforms: [{ type: 'string', string: { fmt: '%dGi' } }] }),
      patch('spec.storage', 'spec.forProvider.storage', { transforms: [{ type: 'math', math: { multiply: 2 } }] }),
      patch('spec.size', 'spec.forProvider.class', {
        transforms: [
          ...mapped({ small: ['a', 'b'] }).transforms,
          { type: 'string', string: { type: 'Join', join: { separator: ', ' } } },
        ],
      }),
    ];
    expect(parameters(run(byResources([server(patches)])))).toMatchObject({ note: '20Gi', storage: 40, class: 'a, b' });
    const floats = run(byFunction([server([patch('spec.storage', 'spec.forProvider.note', format('%dGi'))])]));
    expect([parameters(floats).note, codes(floats)]).toEqual(['%!d(float64=20)Gi', ['bad-format']]);
  });

  it('keeps a field that is no longer rendered, and a status whose source is gone', () => {
    const simulation = run(byResources([server([HOST, patch('spec.tier', 'spec.forProvider.class')])]), {
      tier: 'gold',
    });
    const { host } = statusOf(simulation);
    converged(simulation.update(store()).lose('server', ['status', 'atProvider', 'address']));
    expect([parameters(simulation).class, statusOf(simulation).host]).toEqual(['gold', host]);
  });

  it('merges with the live resource', () => {
    const policy = { mergeOptions: { keepMapValues: true } };
    const simulation = run(byResources([server([patch('spec.tags', 'spec.forProvider.tags', { policy })])]), {
      tags: { a: '1' },
    });
    converged(simulation.update(store({ tags: { a: '2', b: '2' } })));
    expect(parameters(simulation).tags).toEqual({ a: '1', b: '2' });
  });

  it('hands a value over in a label of the composite resource', () => {
    const label = 'metadata.labels[example.org/server]';
    const reader = server([patch(label, 'spec.forProvider.note')], { name: 'client' });
    const simulation = run(byResources([server([patch('metadata.name', label, TO_COMPOSITE)]), reader]));
    expect(parameters(simulation, 'client').note).toBe(objectOf(simulation, 'server').metadata.name);
  });

  it('leaves a live resource alone when its patch fails, and goes on with the others', () => {
    const failing = server([patch('spec.size', 'spec.forProvider.class', mapped({ small: 's' }))]);
    const other = server([patch('spec.size', 'spec.forProvider.class')], { name: 'other' });
    const simulation = converged(run(byResources([failing, other])).update(store({ size: 'large' })));
    expect([parameters(simulation).class, parameters(simulation, 'other').class]).toEqual(['s', 'large']);
    expect([simulation.ready, simulation.deleted, codes(simulation)]).toEqual([false, [], ['patch-failed']]);
  });

  it('takes a name only from a patch, and makes a new object for a new one', () => {
    const base = { ...SERVER, metadata: { name: 'ignored' } };
    const simulation = run(byResources([server([patch('spec.tier', 'metadata.name')], { base })]));
    expect(objectOf(simulation, 'server').metadata.name).toMatch(/^shop-/);
    expect(simulation.update(store({ tier: 'gold' })).reconcile()).toMatchObject({
      abandoned: ['server'],
      created: ['server'],
    });
    expect(objectOf(simulation, 'server').metadata.name).toBe('gold');
  });

  it('knows unnamed resources by position, and refuses another kind there', () => {
    const [first, vault] = [{ base: SERVER }, { base: { ...SERVER, kind: 'Vault' } }];
    const simulation = run(byResources([first]));
    expect([...simulation.resources.keys()]).toEqual(['resource 1']);
    simulation.usePlatform(platformOf(legacyXrd(), byResources([vault, first])));
    expect(simulation.reconcile().fatal?.message).toContain('from Server to Vault');
  });

  it('has an environment', () => {
    const config = {
      apiVersion: 'apiextensions.crossplane.io/v1alpha1',
      kind: 'EnvironmentConfig',
      metadata: { name: 'shared' },
    };
    const environment = {
      defaultData: { region: 'south', class: 'default' },
      environmentConfigs: [{ ref: { name: 'shared' } }],
      patches: [patch('spec.size', 'note')],
    };
    const patches = ['region', 'class', 'note'].map((name) =>
      patch(name, `spec.forProvider.${name}`, { type: 'FromEnvironmentFieldPath' }),
    );
    const simulation = run(
      byResources([server(patches)], { environment }),
      {},
      { ...config, data: { region: 'west' } },
    );
    expect(parameters(simulation)).toEqual({ region: 'west', class: 'default', note: 'small' });
  });
});
