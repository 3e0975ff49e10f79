// What a variant needs to say the same as a Composition of patches.
import { App } from 'cdk8s';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import * as a from 'cdk8s-airframe';
import { evaluate, refusals, run } from './evaluate.js';
import { converged, desired, load, NAMES, request, start } from './support.js';

const spec = z.object({ note: z.string().optional(), size: z.enum(['small', 'large']).default('small') });
const contract = a.defineContract({ ...NAMES, spec, status: z.object({ id: z.string().optional() }) });
const legacy = a.defineContract({
  ...NAMES,
  scope: 'LegacyCluster',
  spec,
  xrd: { connectionSecretKeys: ['id', 'never'] },
});
type Own = a.Variant<typeof contract>;
type Reported = { status: { atProvider: { id: string } } };

function platformOf(build: (variant: Own) => unknown, props: a.VariantProps = {}, own: a.AnyContract = contract) {
  const app = new App();
  const product = new a.Product(new a.Platform(app, 'platform'), 'thing', {
    contract: own as typeof contract,
    compositionDefaults: false,
  });
  const variant = new a.Variant(product, 'main', { conventions: 'crossplane', ...props });
  variant.ignore(variant.spec, 'each test reads what it needs');
  build(variant);
  return load(app.synthYaml());
}

const simulate = (build: (variant: Own) => unknown, stated = {}) => start(platformOf(build), request(stated));
const part = (variant: a.Variant<a.AnyContract>, id: string, fields: object = {}, metadata = {}) =>
  new a.PlainResource<Reported>(variant, id, {
    apiVersion: 'cloud.example.org/v1',
    kind: 'Part',
    metadata,
    spec: { forProvider: fields },
  });
const fieldsOf = (simulation: ReturnType<typeof simulate>, key: string) => desired(simulation)[key]?.spec.forProvider;

describe('functions', () => {
  it.each<[string, Parameters<typeof evaluate>[0], unknown]>([
    ['match with a default', (s) => [a.match(s.word, { Maps: 1 }, 2), a.match(s.size, { large: 1 }, 2)], [1, 2]],
    ['match of an absent value', (s) => a.match(s.maybe.word, { a: 1 }, 2), undefined],
    ['extract of the leftmost match', (s) => a.extract(a.text`x\n${s.word}-Mops`, 'M(.)(p)s', 1), 'a'],
    [
      'extract of a whole match, and of none',
      (s) => [a.extract(s.word, 'a.'), a.extract(s.word, '^a', 0, 'no')],
      ['ap', 'no'],
    ],
    ['extract with an anchor and an unused group', (s) => a.extract(s.word, '^(x)?M|s$', 1), ''],
    ['format', (s) => a.format('%03d %q %[1]v', s.whole, s.word), '007 "Maps" 7'],
    ['toBoolean', (s) => [a.toBoolean('T'), a.toBoolean('0'), a.toBoolean(s.maybe.word)], [true, false]],
    ['omitEmpty', (s) => a.omitEmpty({ a: { b: [s.maybe.word] }, c: {}, d: [s.word] }), { c: {}, d: ['Maps'] }],
    ['omitEmpty of nothing', (s) => a.omitEmpty({ a: { b: [s.maybe.word] } }), undefined],
    ['byPosition', (s) => a.byPosition([s.maybe.word, s.word, s.maybe.word]), [null, 'Maps']],
    ['byPosition of nothing', (s) => a.byPosition([s.maybe.word, s.maybe.word]), undefined],
  ])('%s', (_, value, expected) => expect(evaluate(value)).toEqual(expected));

  it.each<[string, Parameters<typeof run>[0]]>([
    ['No small ones.', (s) => a.match(s.size, { small: a.fail('No small ones.'), large: 1 })],
    ['A text does not match ^a.', (s) => a.extract(s.word, '^a')],
    ['No case matches', (s) => a.toBoolean(s.word)],
  ])('fails with "%s"', (message, value) => expect(run(value).reconcile().fatal?.message).toContain(message));

  it('refuses a pattern that Go cannot compile, or that lacks the group', () => {
    expect(refusals((s) => a.matches(s.word, '(?=a)'))[0]?.message).toContain("no regular expression in Go's syntax");
    expect(refusals((s) => a.extract(s.word, '(a)', 2))[0]?.message).toBe('"(a)" has no group 2.');
  });
});

describe("Crossplane's conventions", () => {
  it('add no name, annotation or condition, and keep an empty map and a null', () => {
    const simulation = converged(
      simulate((v) => v.readyWhen(part(v, 'one', { tags: { note: v.spec.note }, gone: null }), true)),
    );
    const { metadata, spec: fields } = desired(simulation).one;
    expect(metadata.name).toMatch(/^one-[0-9a-f]{12}$/);
    expect(Object.keys(metadata.annotations)).toEqual(['crossplane.io/composition-resource-name']);
    expect(fields.forProvider).toEqual({ tags: {}, gone: null });
    expect(simulation.last!.conditions.map(({ type }) => type).sort()).toEqual(['Ready', 'Synced']);
  });

  it('take only the Ready condition for readiness', () => {
    const simulation = converged(simulate((v) => part(v, 'one')));
    expect(simulation.fork().fail('one').reconcile().ready).toBe(true);
    expect(simulation.fork().unready('one').reconcile().ready).toBe(false);
  });

  it('keep the labels of the Composition, and leave the XRD without defaults', () => {
    const props = { labels: { provider: 'aws' }, annotations: { owner: 'data' }, connectionSecretNamespace: 'secrets' };
    const { xrds, compositions } = platformOf((v) => part(v, 'one'), props, legacy);
    expect(compositions[0]).toMatchObject({
      metadata: { labels: { provider: 'aws', 'airframe/variant': 'main' }, annotations: { owner: 'data' } },
      spec: { writeConnectionSecretsToNamespace: 'secrets' },
    });
    expect(Object.keys(xrds[0]!.spec).filter((key) => key.startsWith('defaultComposition'))).toEqual([]);
    expect(() => platformOf((v) => part(v, 'one'), { channel: 'canary' })).toThrow('would reach every request');
  });

  it('know no name in advance', () => {
    expect(() => platformOf((v) => part(v, 'two', { other: part(v, 'one').name }))).toThrow(
      'is not known before it exists',
    );
  });

  it('leave out the template of a variant that has only steps', () => {
    const step = { functionName: 'own.function', position: 'after', credentials: [{ name: 'key' }] } as const;
    expect(platformOf((v) => v.addStep('own', step)).compositions[0]!.spec.pipeline).toEqual([
      { step: 'own', functionRef: { name: 'own.function' }, credentials: [{ name: 'key' }] },
    ]);
  });
});

describe('reads', () => {
  it('of current(resource) neither wait nor order', () => {
    const simulation = simulate((v) => {
      const { id } = a.current(part(v, 'one')).status.atProvider;
      part(v, 'two', { id });
      v.setStatus({ id });
    });
    simulation.reconcile();
    expect(fieldsOf(simulation, 'two')).toEqual({});
    expect(Object.keys(desired(converged(simulation)))).toEqual(['one', 'two']);
    expect(fieldsOf(simulation, 'two')).toEqual({ id: expect.any(String) });
    expect(simulation.request.status).toMatchObject(fieldsOf(simulation, 'two'));
  });

  it('of waitFor(resource) wait, and the request is not ready meanwhile', () => {
    const simulation = simulate((v) => {
      const one = part(v, 'one');
      v.readyWhen(one, true);
      part(v, 'two', { owner: a.waitFor(one).metadata.uid });
    });
    expect([simulation.reconcile().ready, Object.keys(desired(simulation))]).toEqual([false, ['one']]);
    expect(Object.keys(desired(converged(simulation)))).toEqual(['one', 'two', 'usage:two:one']);
  });

  it('of the whole request and of the context', () => {
    const template =
      '{"apiVersion":"meta.gotemplating.fn.crossplane.io/v1alpha1","kind":"Context","data":{"a/b":{"c":1}}}';
    const input = {
      apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
      kind: 'GoTemplate',
      source: 'Inline',
      inline: { template },
    };
    const simulation = simulate((v) => {
      v.addStep('first', { functionName: 'function-go-templating', position: 'before', input });
      const context = v.context<{ c: number; d?: number }>('a/b');
      part(v, 'one', { uid: v.composite.metadata.uid, c: context.c, d: context.d, last: v.composite.status.id });
    });
    expect(fieldsOf(converged(simulation), 'one')).toEqual({ uid: (simulation.request.metadata as any).uid, c: 1 });
  });

  it.each<[string, (variant: Own) => a.Ref<unknown>]>([
    ['another resource', (v) => a.current(part(v, 'one')).status.atProvider.id],
    ["the request's status", (v) => v.composite.status.id],
    ['a pending value', (v) => a.coalesce(v.spec.note, a.pending('a note'))],
  ])('of %s cannot decide what exists', (_, value) => {
    const build = (v: Own) => part(new a.When(v, 'if', a.isPresent(value(v))) as never, 'two');
    expect(() => platformOf(build)).toThrow(/decides here what exists/);
  });
});

describe.each<[string, (variant: Own) => unknown, object]>([
  ['createWhen', (v) => v.createWhen(part(v, 'one', { note: v.spec.note }), a.isPresent(v.spec.note)), {}],
  ['pending', (v) => part(v, 'one', { note: a.coalesce(v.spec.note, a.pending('a note')) }), { note: 'a' }],
  [
    'pending in a text',
    (v) => part(v, 'one', { note: a.coalesce(v.spec.note, a.text`${a.pending('a note')}`) }),
    { note: 'a' },
  ],
])('%s', (_, build, afterwards) => {
  it('withholds a resource only until it exists', () => {
    const simulation = converged(simulate(build));
    expect([simulation.ready, desired(simulation)]).toEqual([false, {}]);
    expect(fieldsOf(converged(simulation.update(request({ note: 'a' }))), 'one')).toEqual({ note: 'a' });
    expect(fieldsOf(converged(simulation.update(request({}))), 'one')).toEqual(afterwards);
  });
});

it('publishes the connection details that there are', () => {
  const build = (v: Own) =>
    v.setLegacyConnection({ id: a.current(part(v, 'one')).status.atProvider.id, note: v.spec.note });
  const stated = {
    ...request({ writeConnectionSecretToRef: { name: 'out', namespace: 'team' } }),
    metadata: { name: 'one' },
  };
  const simulation = converged(start(platformOf(build, {}, legacy), stated));
  expect([Object.keys(simulation.connectionDetails!), Object.keys(desired(simulation))]).toEqual([['id'], ['one']]);
  expect(() => platformOf(build)).toThrow('only for a LegacyCluster request');
});
