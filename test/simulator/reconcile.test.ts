import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { Simulation } from '../../src/simulator/index.js';
import { FUNCTION_CASES } from './function-cases.js';
import { AUTO_READY, composition, converged, doc, META, objectOf, platformOf, READY } from './support.js';
import { request, simulate, statusDoc, statusOf, step, usage, xrd } from './support.js';

const SPEC = '.observed.composite.resource.spec';
const condition = (type: string) =>
  `\n---\n{ apiVersion: ${META}, kind: ClaimConditions, conditions: [{ type: ${type}, status: "True", reason: Fine }] }\n`;
const readyDoc = (ready: string) =>
  `\n---\n{ apiVersion: example.org/v1, kind: App, metadata: { annotations: { ${READY}: "${ready}" } } }\n`;

describe('the function', () => {
  test('sees no observed resources at first, and then each by its key', () => {
    const simulation = simulate(doc('a'));
    expect(Object.keys(simulation.reconcile().runs[0].input.observed)).toEqual(['composite']);
    expect(simulation.reconcile().runs[0].input).toMatchObject({
      observed: { resources: { a: { resource: { kind: 'ConfigMap' } } } },
    });
  });

  test.each(FUNCTION_CASES)('is given %s', (_, steps, fatal?) => {
    expect(simulate(steps).reconcile().fatal?.message).toEqual(fatal && expect.stringContaining(fatal));
  });

  test.each([
    ['an invalid name', doc('a', 'v1 Secret', '', 'name: No_Good'), 'invalid name "No_Good"'],
    [
      'a cluster-scoped kind',
      doc('a', 'rbac.authorization.k8s.io/v1 ClusterRole'),
      '"a" is a ClusterRole, which is cluster-scoped',
    ],
  ])('fails on %s', (_, template, message) => {
    expect(simulate(template).reconcile().fatal?.message).toContain(message);
  });

  test('joins a list of templates', () => {
    const joined = simulate([step('', 'render', { inline: { templates: [doc('a'), doc('b')] } })]);
    expect(joined.reconcile().created).toEqual(['a', 'b']);
  });

  test.each([
    ['duplicate-key', doc('a') + doc('a')],
    ['duplicate-name', doc('a', 'v1 Secret', '', 'name: x') + doc('b', 'v1 Secret', '', 'name: x')],
    ['labels-dropped', doc('a', 'v1 Secret', '', 'labels: { team: x, size: 3 }')],
    ['namespace-overridden', doc('a', 'v1 Secret', '', 'namespace: other')],
    ['wrong-scope', doc('a', 'v1 Namespace', '', 'namespace: maps')],
  ])('lets %s pass, with a warning', (code, template) => {
    const { warnings, desired } = simulate(template).reconcile();
    expect(warnings.map((warning) => warning.code)).toEqual([code]);
    const { namespace, labels } = desired.get('a').manifest.metadata as any;
    expect([namespace, labels]).toEqual(['maps', { 'crossplane.io/composite': 'places' }]);
  });

  test('takes keys such as __proto__ as text', () => {
    const simulation = converged(
      simulate(doc('__proto__') + doc('constructor') + statusDoc('{ value: {{ len .observed }} }')),
    );
    expect(Object.keys((simulation.last.runs[0].input.observed as any).resources)).toEqual([
      '__proto__',
      'constructor',
    ]);
    expect(simulation.ready).toBe(true);
  });

  test('hands context, desired resources and status to a later step', () => {
    const first = `${doc('a')}${statusDoc('{ value: { one: 1 } }')}\n---\n{ apiVersion: ${META}, kind: Context, data: { note: hello } }`;
    const second = statusDoc(
      '{ value: { note: {{ .context.note }}, kind: {{ .desired.resources.a.resource.kind }} } }',
    );
    const { status, created } = simulate([step(first), step(second, 'more')]).reconcile();
    expect([status, created]).toEqual([{ value: { one: 1, note: 'hello', kind: 'ConfigMap' } }, ['a']]);
  });

  test('gets required and extra resources, and an empty entry for a missing one', () => {
    const type = { apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'EnvironmentConfig' };
    const config = (name: string) => ({ ...type, metadata: { name, labels: { tier: 'a' } }, data: { name } });
    const template = `{ apiVersion: ${META}, kind: ExtraResources, requirements: { all: { apiVersion: ${type.apiVersion}, kind: ${type.kind}, matchLabels: { tier: a } } } }`;
    const requiredResources = ['west', 'gone'].map((name) => ({ ...type, requirementName: name, name }));
    const pipeline = [{ ...step(template), requirements: { requiredResources } }];
    const { runs } = new Simulation(
      platformOf(xrd(), composition(pipeline), config('west'), config('east')),
      request(),
    ).reconcile();
    const west = { items: [{ resource: config('west') }] };
    expect(runs.map(({ input }) => input.requiredResources)).toEqual([
      { west, gone: {} },
      { west, gone: {}, all: { items: [{ resource: config('east') }, { resource: config('west') }] } },
    ]);
  });

  test('can be another engine', () => {
    const engine = ({ input }: any) => doc(input.observed.composite.resource.metadata.name);
    expect(simulate('unused', {}, { engine }).reconcile().created).toEqual(['places']);
  });

  test('tells which observed object lacks a key that was read', () => {
    const reads: unknown[] = [];
    const template = `${doc('a')}# {{ ${SPEC}.tuning.teir }} {{ .observed.resources.a.resource.status.x }}`;
    const simulation = simulate(template, {}, { onMissingKey: ({ key, path }) => reads.push([key, path.join('.')]) });
    simulation.reconcile();
    simulation.reconcile();
    expect(reads).toEqual(
      expect.arrayContaining([
        ['', 'spec.tuning.teir'],
        ['a', 'status.x'],
      ]),
    );
  });
});

describe('Crossplane', () => {
  test('generates a name from the UID and the key, within 63 characters', () => {
    const simulation = new Simulation(
      platformOf(xrd(), composition(doc('a'))),
      request({}, 'App', { name: 'n'.repeat(63), uid: 'u' }),
    );
    simulation.reconcile();
    const hash = createHash('sha256').update('ua').digest('hex').slice(0, 12);
    expect(objectOf(simulation, 'a').metadata.name).toBe(`${'n'.repeat(50)}-${hash}`);
  });

  test('keeps the name of what exists, and the very manifest of what is unchanged', () => {
    const simulation = converged(simulate(doc('a', 'v1 Secret', '', `name: {{ ${SPEC}.name }}`), { name: 'old' }));
    const { desired } = simulation.resources.get('a');
    expect(
      simulation
        .update(request({ name: 'new' }))
        .reconcile()
        .desired.get('a').manifest,
    ).toBe(desired);
  });

  test('deletes what is left out at once, and abandons a key that changes its kind', () => {
    const template = `{{ if ${SPEC}.old }}${doc('a')}${doc('b')}{{ else }}${doc('b', 'v1 Secret')}{{ end }}`;
    const simulation = converged(simulate(template, { old: true })).update(request());
    expect(simulation.reconcile()).toMatchObject({ deleted: ['a'], abandoned: ['b'], created: ['b'] });
  });

  test('cannot delete what a remaining Usage protects', () => {
    const types: [string, string] = ['v1 Secret', 'v1 Secret'];
    const template = `{{ if ${SPEC}.a }}${doc('a', types[0], '', 'name: a')}{{ end }}${doc('b', types[0], '', 'name: b')}${usage('a', 'b', types)}`;
    const simulation = converged(simulate(template, { a: true })).update(request());
    expect(simulation.reconcile().fatal.code).toBe('resource-in-use');
    expect(simulation.resources.has('a')).toBe(true);
  });

  test('changes nothing on a fatal result, and stays Ready', () => {
    const template = `{{ if ${SPEC}.broken }}{{ fail "bad" }}{{ end }}${doc('a')}${statusDoc('{ value: 1 }')}${condition('Custom')}`;
    const simulation = converged(simulate(template));
    const { resources } = simulation;
    const { conditions } = simulation.update(request({ broken: true })).reconcile();
    expect(simulation.resources).toBe(resources);
    expect(statusOf(simulation).value).toBe(1);
    expect(conditions.map(({ type, status }) => `${type}=${status}`)).toEqual([
      'Synced=False',
      'Ready=True',
      'Custom=Unknown',
    ]);
  });

  test('drops a status field that is no longer emitted, but keeps a condition', () => {
    const simulation = converged(
      simulate(`{{ if ${SPEC}.a }}${statusDoc('{ value: 1 }')}${condition('Custom')}{{ end }}`, { a: true }),
    );
    const { conditions } = simulation.update(request()).reconcile();
    expect([statusOf(simulation).value, conditions.at(-1).type]).toEqual([undefined, 'Custom']);
  });

  test.each([
    ['nothing is composed', [step(' ')], true],
    ['no step marks a resource', [step(doc('a'))], false],
    ['function-auto-ready does', [step(doc('a')), AUTO_READY], true],
    ['the kind has nothing to read', [step(doc('a', 'aws.m.upbound.io/v1beta1 ProviderConfig')), AUTO_READY], false],
    ['the template says True', [step(doc('a') + readyDoc('True'))], true],
    ['the template says False', [step(doc('a') + readyDoc('False')), AUTO_READY], false],
    ['a later template resets that', [step(readyDoc('False')), step(' ', 'more')], true],
  ])('decides readiness when %s', (_, pipeline, ready) => {
    expect(converged(simulate(pipeline)).ready).toBe(ready);
  });

  test('lets a cluster-scoped request compose in any scope, given a namespace where one is needed', () => {
    const run = (template: string) =>
      new Simulation(platformOf(xrd({ scope: 'Cluster' }), composition(template)), request()).reconcile();
    const both = run(
      doc('a', 'rbac.authorization.k8s.io/v1 ClusterRole', '', 'name: "a:b"') +
        doc('b', 'v1 Secret', '', 'namespace: other'),
    );
    expect([both.created, both.warnings]).toEqual([['a', 'b'], []]);
    expect(run(doc('b')).fatal.code).toBe('wrong-scope');
  });

  test('leaves a paused request alone', () => {
    const simulation = converged(simulate(`{{ if ${SPEC}.a }}${doc('a')}{{ end }}`, { a: true }));
    simulation.update(request({}, 'App', { annotations: { 'crossplane.io/paused': 'true' } })).converge();
    expect([...simulation.resources.keys()]).toEqual(['a']);
  });

  test('runs the template again when it reads its own request’s status, and only then', () => {
    const own = '.observed.composite.resource.status';
    const counting = converged(simulate(statusDoc(`{ value: {{ min 5 (add1 ${own}.value) }} }`)));
    expect(statusOf(counting).value).toBe(5);
    const plain = converged(simulate(doc('a')));
    const { last } = plain;
    expect(plain.step()).toBe(last);
    expect(plain.vanish('a').step().created).toEqual(['a']);
  });

  test('never settles on output that is random or timed', () => {
    for (const value of ['randAlphaNum 8', 'now | unixEpoch']) {
      expect(simulate(doc('a', 'v1 ConfigMap', `data: { a: "{{ ${value} }}" }`)).converge().stable).toBe(false);
    }
  });
});
