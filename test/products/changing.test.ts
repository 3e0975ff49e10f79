// The recipes of docs/operate/safe-changes.md: each example is synthesised, simulated and given to `airframe diff`.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { docBlocks, docExample } from '../support/docs.js';
import { ROOT, scratchProject } from '../support/files.js';
import { diff, docYaml, fields, keysOf, parse, platformWith, request, withSpec } from './support.js';

const example = (name: string) => docExample('operate/safe-changes.md', name);
const BEFORE = example('before');
const CHANGED = BEFORE.replace("'eu-west-1'", "'eu-west-1', tags: { team: 'maps' }");
const ONE_VERSION = example('versions').replace(/^ *versions:.*\n/m, '');

async function synth(body: string, { start = "super(product, 'aws');", contract = ONE_VERSION } = {}): Promise<string> {
  const source = `
    import { App } from 'cdk8s';
    import { at, defineContract, Environment, Platform, Product, text, Variant } from 'cdk8s-airframe';
    import { Construct } from 'constructs';
    import { z } from 'zod';
    import * as s3 from ${JSON.stringify(join(ROOT, 'imports/s3.aws.m.upbound.io.ts'))};
    ${contract}
    class Example extends Variant<typeof contract> {
      constructor(product: Product<typeof contract>) {
        ${start}
        ${body}
      }
    }
    const app = new App();
    new Example(new Product(new Platform(app, 'platform'), 'archive', { contract }));
    export default app.synthYaml();`;
  return (await import(join(scratchProject({ 'app.ts': source }), 'app.ts'))).default;
}

const archive = (name: string) => request('Archive', {}, { name });
const requests = [archive('places')];
const load = (dist: string, environment: any[] = []) => platformWith(environment, parse(dist));
const start = (dist: string, stated = requests[0]) => load(dist).simulate(stated).converge();
const compare = (base: string, dist: string) => diff({ dist: base, requests }, { dist });

it('runs every example of the page', () => {
  expect(docBlocks('operate/safe-changes.md').map(({ name }) => name)).toEqual([
    'before',
    'rename',
    'retire',
    'adopt',
    'legacy',
    'versions',
    'channel',
    'canary',
  ]);
});

it('a pinned key survives a rename and a move', async () => {
  const [before, renamed] = [await synth(BEFORE), await synth(example('rename'))];
  expect(await compare(before, renamed)).toMatchObject({ lines: [], exitCode: 0 });
  const live = start(before);
  const { resources } = live;
  expect(live.upgrade(load(renamed)).converge()).toMatchObject({ resources, deleted: [] });

  const unpinned = await synth(example('rename').replace(/^this\.pinKey.*/m, ''));
  expect(await compare(before, unpinned)).toMatchObject({
    lines: expect.arrayContaining(['deleted logs ×1']),
    exitCode: 1,
  });
});

it('a variant is renamed under its old Composition name', async () => {
  const named = (props: string) => synth(BEFORE, { start: `super(product, 'amazon', { ${props} });` });
  const before = await synth(BEFORE);
  expect((await compare(before, await named("compositionName: 'aws.archives.platform.example.org'"))).exitCode).toBe(0);
  expect((await compare(before, await named(''))).lines).toEqual(['stranded ×1']);
});

it('a retired resource stays in the cloud, unless the first step is skipped', async () => {
  const [before, retired, removed] = [await synth(BEFORE), await synth(example('retire')), await synth('')];
  expect((await compare(before, retired)).exitCode).toBe(0);
  const live = start(before);
  const skipping = live.fork();
  live.upgrade(load(retired)).converge().upgrade(load(removed)).converge();
  expect([keysOf(live), live.cloud.resources.length]).toEqual([[], 1]);
  expect(keysOf(start(retired))).toEqual([]);
  expect(await compare(retired, removed)).toMatchObject({ findings: [], exitCode: 0 });

  expect(skipping.upgrade(load(removed)).converge().cloud.resources).toEqual([]);
  expect(await compare(before, removed)).toMatchObject({ lines: ['deleted logs ×1'], exitCode: 1 });
});

it('an existing resource is adopted by its external name', async () => {
  const legacy = docYaml('operate/safe-changes.md', 'legacy');
  const environment = [legacy];
  const byHand = BEFORE.replace("'eu-west-1'", "'eu-west-1', forceDestroy: true");
  const foreign = await synth(byHand.replace('{ spec', "{ metadata: { externalName: 'example-history-logs' }, spec"));
  const { cloud } = start(foreign);
  const dist = await synth(example('adopt'));
  const adopted = load(dist, environment).render(archive('history'), { cloud });
  expect(adopted.cloud.resources).toMatchObject([{ name: 'example-history-logs', parameters: { forceDestroy: true } }]);

  expect(await diff({ dist: await synth(BEFORE), requests }, { dist, environment })).toMatchObject({
    lines: [],
    exitCode: 0,
  });
  const repointed = [{ ...legacy, data: { buckets: { 'maps/places': 'example-history-logs' } } }];
  expect(await diff({ dist, environment, requests }, { environment: repointed })).toMatchObject({
    lines: [expect.stringMatching(/^replaced logs/)],
    exitCode: 1,
  });
});

it('requests move to a second version without an effect', async () => {
  const [before, dist] = [await synth(BEFORE), await synth(BEFORE, { contract: example('versions') })];
  expect(parse(dist)[0].spec.versions).toContainEqual(
    expect.objectContaining({
      name: 'v1alpha1',
      deprecated: true,
      deprecationWarning: expect.stringContaining('use v1'),
    }),
  );
  expect(await compare(before, dist)).toMatchObject({ lines: [], exitCode: 0 });
  const moved = [{ ...requests[0], apiVersion: 'platform.example.org/v1' }];
  expect(await diff({ dist, requests }, { requests: moved })).toMatchObject({ lines: [], exitCode: 0 });

  const contract = example('versions').replace("['v1',", "[{ name: 'v1', spec: z.object({ days: z.int() }) },");
  await expect(synth(BEFORE, { contract })).rejects.toThrow(/days/);
});

describe('a canary', () => {
  const { spec: CANARY } = docYaml('operate/safe-changes.md', 'canary');
  const STABLE = JSON.parse(JSON.stringify(CANARY).replace('canary', 'stable'));
  const hasChange = (live) => fields(live.converge(), 'logs').tags?.team === 'maps';
  const stages = async () =>
    [await synth(BEFORE), await synth(CHANGED, { start: example('channel') }), await synth(CHANGED)] as const;

  it('reaches the requests that select it, and the others once it is promoted', async () => {
    const [before, canary, promoted] = await stages();
    const early = start(before).upgrade(load(canary));
    const other = early.fork();
    expect([hasChange(early.update(CANARY)), hasChange(other)]).toEqual([true, false]);
    expect(hasChange(other.upgrade(load(promoted)))).toBe(true);

    const [first, second] = [archive('first'), archive('second')];
    expect(
      await diff(
        { dist: before, requests: [first, second] },
        { dist: canary, requests: [withSpec(first, CANARY), second] },
      ),
    ).toMatchObject({
      effects: [{ grade: 'updated', requests: ['maps/first'] }],
      heldBack: [{ requests: ['maps/second'] }],
      exitCode: 0,
    });
  });

  it('holds its requests until they select stable, also when it is abandoned', async () => {
    const [before, canary] = await stages();
    const early = start(before).upgrade(load(canary)).update(CANARY).converge();
    expect(hasChange(early.upgrade(load(before)))).toBe(true);
    expect(hasChange(early.update(STABLE))).toBe(false);
  });

  it('reaches a request whose selector was removed', async () => {
    const [before, canary] = await stages();
    const live = start(before)
      .update(CANARY)
      .update({ crossplane: { compositionRevisionSelector: null } });
    expect(hasChange(live.upgrade(load(canary)))).toBe(true);
  });

  it('reaches the first reconcile of a new request, unless that has `crossplane: {}`', async () => {
    const [before, canary] = await stages();
    const first = (stated) =>
      fields(load(before).simulate(stated).upgrade(load(canary)).reconcile(), 'logs').tags?.team;
    expect([first(requests[0]), first(withSpec(requests[0], { crossplane: {} }))]).toEqual(['maps', undefined]);
  });
});
