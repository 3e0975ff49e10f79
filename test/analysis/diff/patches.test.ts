import { describe, expect, it } from 'vitest';
import { byFunction, byResources, format, HOST, storeXrd, mapped, patch, server, TO_COMPOSITE } from '../patches.js';
import { compositionWith, patchStep, REQUIRED } from '../patches.js';
import { diffOf, request } from './support.js';

/** With requests that are derived from the contract. */
const change = (before: object, after: object) =>
  diffOf({ dist: [storeXrd(), before] }, { dist: [storeXrd(), after] }, ['--base', 'old']);
const grades = ({ effects }: any) =>
  effects.map(({ grade, key, field }: any) => [grade, key, field].filter(Boolean).join(' '));
const isQuiet = (report: any) =>
  report.effects.length + report.findings.length + report.exitCode === 0 &&
  !/No compared|created anew/.test(report.stdout);

const tier = (map: object) => patch('spec.tier', 'spec.forProvider.class', mapped(map));
const size = (map: object) => patch('spec.size', 'spec.forProvider.class', mapped(map));

describe.each(Object.entries({ byFunction, byResources }))('%s', (_, composition) => {
  it('finds a request for a changed entry of a map', async () => {
    const [before, after] = ['s', 'x'].map((silver) => composition([server([tier({ gold: 'g', silver })])]));
    expect(grades(await change(before, after))).toEqual(['updated server spec.forProvider.class']);
  });

  it('blocks the removal of an entry', async () => {
    const report = await change(
      composition([server([size({ small: 's', large: 'l' })])]),
      composition([server([size({ small: 's' })])]),
    );
    expect(report.exitCode).toBe(1);
    expect(report.stdout).toContain('the map has no key');
  });

  it('names a changed patch that no request reaches', async () => {
    const [before, after] = ['note', 'class'].map((to) =>
      composition([server([patch('metadata.deletionTimestamp', `spec.forProvider.${to}`)])]),
    );
    expect((await change(before, after)).stdout).toMatch(
      /No compared request reaches.*from metadata\.deletionTimestamp/,
    );
  });

  it('shows a renamed resource as a deletion', async () => {
    const report = await change(composition([server([])]), composition([server([], { name: 'main' })]));
    expect(grades(report)).toEqual(['deleted server', 'created main']);
  });

  it('says that it cannot judge a new readiness check', async () => {
    const readinessChecks = [{ type: 'MatchString', fieldPath: 'status.atProvider.address', matchString: 'up' }];
    const report = await change(composition([server([])]), composition([server([], { readinessChecks })]));
    expect(report.codes).toEqual(['partial-coverage']);
  });
});

describe('a move from mode Resources to the function', () => {
  const move = (resources: object[]) => change(byResources(resources), byFunction(resources));

  it('has no effect if both do the same', async () => {
    const unreached = patch('metadata.deletionTimestamp', 'spec.forProvider.note');
    expect(await move([server([HOST, size({ small: 's', large: 'l', huge: 'h' }), unreached])])).toSatisfy(isQuiet);
  });

  it('only warns of a derived value that a map lacks on both sides', async () => {
    const report = await move([server([HOST, tier({ gold: 'g' })])]);
    expect([report.exitCode, report.codes, report.objects[0].grade]).toEqual([0, ['not-compared'], 'simulated']);
  });

  it('shows a number that is now formatted as a float', async () => {
    const report = await move([server([patch('spec.storage', 'spec.forProvider.note', format('%dGi'))])]);
    expect(report.stdout).toContain('%!d(float64=20)Gi');
  });

  it('shows that a new request loses what went through a label', async () => {
    const label = 'metadata.labels[example.org/region]';
    const report = await move([
      server([patch('spec.forProvider.region', label, TO_COMPOSITE), patch(label, 'spec.forProvider.note')]),
    ]);
    expect(report.stdout).toContain('created anew differs in server');
  });

  it('blocks while the resources have no names, which they can be given without effect', async () => {
    const [unnamed, named] = [byResources([server([HOST], { name: undefined })]), byResources([server([HOST])])];
    const report = await change(unnamed, byFunction([server([HOST], { name: 'resource 1' })]));
    expect([report.exitCode, report.codes]).toEqual([1, ['unnamed-resources']]);
    expect(await change(unnamed, named)).toSatisfy(isQuiet);
  });
});

describe('mode Resources', () => {
  it('says that a removed field stays on live resources', async () => {
    const report = await change(byResources([server([size({ small: 's', large: 'l' })])]), byResources([server([])]));
    expect([grades(report), report.stdout]).toEqual([[], expect.stringContaining('created anew differs in server')]);
  });

  it('shows that a new name leaves the old object behind', async () => {
    const [before, after] = ['%s-a', '%s-b'].map((fmt) =>
      byResources([server([patch('metadata.name', 'metadata.name', format(fmt))])]),
    );
    expect(grades(await change(before, after))).toEqual(['orphaned server', 'created server']);
  });
});

describe('edits that leave the compared requests as they are', () => {
  const text = (string: object) => ({ transforms: [{ type: 'string', string }] });
  const note = (more?: object) => patch('spec.tier', 'spec.forProvider.note', more);
  const TRIM = text({ type: 'TrimSuffix', trim: '.0' });
  const unjudged = ({ objects }: any) =>
    objects.flatMap(({ grade, message }: any) => (grade === 'not-judged' ? [message] : [])).join();

  it.each([TRIM, text({ type: 'Convert', convert: 'ToLower' }), { policy: { toFieldPath: 'ForceMergeObjects' } }])(
    'names a patch that gets %j',
    async (more) => {
      const report = await change(byFunction([server([note()])]), byFunction([server([note(more)])]));
      expect(unjudged(report)).toContain('the patch of "server" from spec.tier to spec.forProvider.note');
    },
  );

  it('names it beside the effect of another patch, but not for an effect of its own', async () => {
    const before = byFunction([server([note(), size({ small: 's', large: 'l' })])]);
    const [hidden, shown] = [TRIM, format('%s-x')].map((more) =>
      byFunction([server([note(more), size({ small: 'x', large: 'l' })])]),
    );
    expect(unjudged(await change(before, hidden))).toContain('from spec.tier');
    expect(unjudged(await change(before, shown))).toBe('');
  });

  it('names another order of two transforms, or of two patches to one field', async () => {
    const fallback = {
      type: 'match',
      match: { patterns: [{ type: 'literal', literal: '13', result: '13.9' }], fallbackTo: 'Input' },
    };
    const transforms = [...TRIM.transforms, fallback];
    const [first, second] = [transforms, transforms.toReversed()].map((it) => note({ transforms: it }));
    expect(unjudged(await change(byFunction([server([first!])]), byFunction([server([second!])])))).toContain('order');
    const swapped = async (field: string) => {
      const label = patch('metadata.labels[note]', `spec.forProvider.${field}`);
      return change(byFunction([server([note(), label])]), byFunction([server([label, note()])]));
    };
    expect(unjudged(await swapped('note'))).toContain('order');
    expect(await swapped('class')).toSatisfy(isQuiet);
  });

  it('warns of a readiness check that goes, beside another effect', async () => {
    const readinessChecks = [{ type: 'NonEmpty', fieldPath: 'status.atProvider.address' }];
    const after = byFunction([server([patch('metadata.name', 'spec.forProvider.note')])]);
    expect((await change(byFunction([server([], { readinessChecks })]), after)).stdout).toContain('Ready sooner');
  });

  it('blocks an annotation of the request that overrules the name in the cloud', async () => {
    const external = 'metadata.annotations[crossplane.io/external-name]';
    const named = patch('metadata.name', external);
    const report = await change(
      byFunction([server([named])]),
      byFunction([server([named, patch(external, external)])]),
    );
    expect(report.exitCode).toBe(1);
  });

  it('says what only a live request keeps, beside another effect', async () => {
    const [old, next] = [size({ small: 's', large: 'l' }), size({ small: 'x', large: 'y' })];
    const kept = await change(
      byResources([server([old, patch('metadata.name', 'spec.forProvider.note')])]),
      byResources([server([next])]),
    );
    expect(unjudged(kept)).toContain('created anew lacks: server (spec.forProvider.note)');
    const waiting = await change(byFunction([server([old, note()])]), byFunction([server([next, note(REQUIRED)])]));
    expect(unjudged(waiting)).toMatch(/created anew lacks: .*server/);
  });

  const config = (data: object) => ({
    apiVersion: 'apiextensions.crossplane.io/v1beta1',
    kind: 'EnvironmentConfig',
    metadata: { name: 'shared' },
    data,
  });
  const selecting = (more?: object) =>
    byResources([server([patch('note', 'spec.forProvider.note', { type: 'FromEnvironmentFieldPath' })])], {
      environment: { environmentConfigs: [{ type: 'Reference', ref: { name: 'shared' } }], ...more },
    });
  const between = (before: object[], after: object[]) =>
    diffOf({ dist: [storeXrd(), ...before] }, { dist: [storeXrd(), ...after] }, ['--base', 'old']);

  it('says that new requests lose a value that leaves the environment', async () => {
    const report = await between([selecting(), config({ note: 'a' })], [selecting(), config({ other: 'a' })]);
    expect(report.codes).toEqual(['new-requests-differ']);
    expect(report.stdout).not.toContain('No effect');
  });

  it('names another way to select EnvironmentConfigs', async () => {
    const shared = config({ note: 'a' });
    const report = await between([selecting(), shared], [selecting({ policy: { resolution: 'Optional' } }), shared]);
    expect(unjudged(report)).toContain('selects EnvironmentConfigs in another way');
  });

  it('judges a functionRef by the Functions of the folder', async () => {
    const calling = (name: string) =>
      compositionWith({ pipeline: [{ ...patchStep([server([])]), functionRef: { name } }] });
    const installed = ['first', 'second'].map((name) => ({
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'Function',
      metadata: { name },
      spec: { package: 'example.org/function-patch-and-transform:v1' },
    }));
    const from = (name: string) => between([calling('first'), ...installed], [calling(name), ...installed]);
    expect(await from('second')).toSatisfy(isQuiet);
    expect(await from('frist')).toMatchObject({ exitCode: 1, objects: [{ grade: 'refused' }, {}] });
    expect(unjudged(await change(calling('first'), calling('frist')))).toContain('"frist" in place of "first"');
  });

  it('names a label that goes, and blocks if a request selects by it', async () => {
    const [before, after] = ['aws', 'amazon'].map((provider) => ({
      ...byFunction([server([])]),
      metadata: { name: 'store-one', labels: { provider } },
    }));
    expect(unjudged(await change(before, after))).toContain('selects by this label');
    const requests = [request('orders', { crossplane: { compositionSelector: { matchLabels: { provider: 'aws' } } } })];
    const report = await diffOf({ dist: [storeXrd(), before], requests }, { dist: [storeXrd(), after], requests });
    expect([report.exitCode, grades(report)]).toEqual([1, ['ignored']]);
  });
});
