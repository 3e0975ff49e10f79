import { describe, expect, it } from 'vitest';
import { printYaml } from '../../../src/core/manifests/index.js';
import { scratch } from '../../support/files.js';
import { API, composition, diffIn, diffOf, emit, filesOf, request, server, withTemplate, xrd } from './support.js';

const EXTERNAL_NAME = 'crossplane.io/external-name';
const ADDRESS = '((((index $seen "server").resource).status).atProvider).address';
const secret = (body: object) => emit('secret', { apiVersion: 'v1', kind: 'Secret', ...body });
const usage = (by: string, of: string) => {
  const end = (key: string) => ({
    apiVersion: 'cloud.example.org/v1',
    kind: 'Server',
    resourceRef: { name: `<<(index $seen "${key}").resource.metadata.name>>` },
  });
  const body = { apiVersion: 'protection.crossplane.io/v1beta1', kind: 'Usage', spec: { by: end(by), of: end(of) } };
  return `{{- if and (index $seen "${by}") (index $seen "${of}") }}${emit(`usage:${by}:${of}`, body)}{{- end }}`;
};
const replica = server({ identifier: 'replica' }, { key: 'replica' });

describe('a resource that stays', () => {
  it.each([
    ['a mutable field', server({ class: 't.medium' }), 'updated server spec.forProvider.class ×1', 0],
    ['more storage', server({ storage: 30 }), 'updated server spec.forProvider.storage ×1', 0],
    ['less storage', server({ storage: 10 }), 'refused server spec.forProvider.storage ×1', 1],
    ['an immutable field', server({ region: 'south' }), 'refused server spec.forProvider.region ×1', 1],
    ['a field that its CRD lacks', server({ colour: 'red' }), 'refused server spec.forProvider.colour ×1', 1],
    ['its cloud name', server({ identifier: 'other' }), 'replaced server spec.forProvider.identifier ×1', 1],
    [
      'an external name',
      server({}, { annotations: { [EXTERNAL_NAME]: 'other' } }),
      `replaced server metadata.annotations["${EXTERNAL_NAME}"] ×1`,
      1,
    ],
  ])('is graded for %s', async (_, template, line, exitCode) => {
    const result = await diffOf({}, withTemplate(template));
    expect(result).toMatchObject({ lines: [line], exitCode });
    expect(result.effects[0]).toMatchObject({ holdsData: true, kind: 'Server', requests: ['team/a'] });
  });

  it('has no effect when only the text of the template changes', async () => {
    const yaml = `
apiVersion: cloud.example.org/v1
kind: Server
metadata:
  annotations:
    {{ setResourceNameAnnotation "server" }}
    gotemplating.fn.crossplane.io/ready: "True"
spec:
  forProvider: { storage: 20, region: north, class: t.{{ $xr.spec.size }}, identifier: {{ $xr.metadata.name }} }`;
    expect(await diffOf({}, withTemplate(yaml))).toMatchObject({ lines: [], findings: [], exitCode: 0 });
  });

  it('says that protection is gained or lost', async () => {
    const [loose, kept] = [{ requests: [request('a')] }, { requests: [request('a', { keep: true })] }];
    expect((await diffOf(loose, kept)).effects[0].message).toContain('gains protection');
    expect((await diffOf(kept, loose)).effects[0].message).toContain('loses its protection');
  });

  it('grades a kind without a schema as an update, and warns', async () => {
    const thing = (value: number) =>
      withTemplate(emit('thing', { apiVersion: 'other.example.org/v1', kind: 'Thing', spec: { value } }));
    const result = await diffOf(thing(1), thing(2));
    expect(result).toMatchObject({ lines: ['updated thing spec.value ×1'], exitCode: 0 });
    expect(result.stdout).toContain('no schema for Thing');
  });

  it('names what only the cloud knows by its source, so that it groups', async () => {
    const reading = (key: string) =>
      withTemplate(
        server() +
          replica +
          server({ identifier: 'app', note: `<<${ADDRESS.replace('server', key)} | default "">>` }, { key: 'app' }),
      );
    const { effects } = await diffOf(
      { requests: [request('a'), request('b')], ...reading('server') },
      reading('replica'),
    );
    expect(effects).toMatchObject([
      {
        from: '<server status.atProvider.address>',
        to: '<replica status.atProvider.address>',
        requests: ['team/a', 'team/b'],
      },
    ]);
  });

  it('shows the real value that a provider keeps when it refuses a change', async () => {
    const spec = (region: string) => ({ forProvider: { region } });
    const bucket = (region: string) =>
      withTemplate(emit('bucket', { apiVersion: 's3.aws.m.upbound.io/v1beta1', kind: 'Bucket', spec: spec(region) }));
    const { effects } = await diffOf(bucket('eu-west-1'), bucket('eu-north-1'));
    expect(effects).toMatchObject([{ grade: 'refused', from: 'eu-west-1', to: 'eu-north-1' }]);
  });

  it('compares two copies of a project from outside both', async () => {
    const cwd = scratch({ ...filesOf({ requests: [request('a'), request('b')] }, 'old/'), ...filesOf({}, 'new/') });
    const { lines } = await diffIn(cwd, ['--base', 'old', '--dist', 'new/dist', '--requests', 'new/requests']);
    expect(lines).toEqual(['deleted server ×1']);
  });

  it('groups equal effects, and folds those that differ on every request', async () => {
    const requests = Array.from({ length: 16 }, (_, at) => request(`r${at}`, { size: at < 14 ? 'small' : 'large' }));
    const { effects } = await diffOf(
      { requests },
      withTemplate(server({ class: 't.medium', note: '<<$xr.metadata.name>>' })),
    );
    expect(effects.map(({ from, to, requests: names, varies }: any) => [from, to, names.length, varies])).toEqual([
      ['t.small', 't.medium', 14, undefined],
      ['t.large', 't.medium', 2, undefined],
      [undefined, 'r0', 16, true],
    ]);
  });
});

describe('resources that come and go', () => {
  it('takes a new key for a delete and a create', async () => {
    const result = await diffOf({}, withTemplate(server({}, { key: 'database' })));
    expect(result).toMatchObject({ lines: ['deleted server ×1', 'created database ×1'], exitCode: 1 });
    expect(result.effects[0].fix).toContain('"database"');
  });

  it('orphans the old object under a key that changes its kind', async () => {
    const result = await diffOf({}, withTemplate(server({}, { kind: 'Vault' })));
    expect(result).toMatchObject({ lines: ['orphaned server ×1', 'created server ×1'], exitCode: 1 });
  });

  it('blocks an orphan unless the live resource is retired', async () => {
    const requests = [request('a', { keep: true })];
    const retired = withTemplate(server({}, { annotations: { 'airframe/retired': 'true' } }));
    expect(await diffOf({ requests }, withTemplate(''))).toMatchObject({ lines: ['orphaned server ×1'], exitCode: 1 });
    expect(await diffOf({ requests, ...retired }, withTemplate(''))).toMatchObject({
      lines: ['orphaned server ×1'],
      exitCode: 0,
    });
    expect(await diffOf(retired, withTemplate(''))).toMatchObject({ lines: ['deleted server ×1'], exitCode: 1 });
  });

  it('shows what appears only some reconciles later', async () => {
    const late = `{{- if ((((index $seen "replica").resource).status).atProvider).address }}${server({ identifier: 'late' }, { key: 'late' })}{{- end }}`;
    expect((await diffOf({}, withTemplate(server() + replica + late))).lines).toEqual([
      'created late ×1',
      'created replica ×1',
    ]);
  });

  it('sees a live resource that is withheld for a while', async () => {
    const result = await diffOf({}, withTemplate(`${replica}{{- if index $seen "replica" }}${server()}{{- end }}`));
    expect(result).toMatchObject({ lines: ['replaced server ×1', 'created replica ×1'], exitCode: 1 });
  });

  it('leaves out a Usage that goes with its resource, and does not block on one that goes alone', async () => {
    const both = withTemplate(server() + replica + usage('replica', 'server'));
    expect((await diffOf(both, withTemplate(server()))).lines).toEqual(['deleted replica ×1']);
    expect((await diffOf({}, both)).lines).toEqual(['created replica ×1']);
    expect(await diffOf(both, withTemplate(server() + replica))).toMatchObject({
      lines: ['deleted usage:replica:server ×1'],
      exitCode: 0,
    });
  });
});

describe('request files', () => {
  it('counts added, changed and removed ones, and not moved ones', async () => {
    const base = { requests: [request('moved'), request('grown'), request('gone'), request('kept', { keep: true })] };
    const head = {
      requests: [request('grown', { size: 'large' }), request('new')],
      files: { 'requests/sub/moved.yml': printYaml([request('moved')]) },
    };
    const { effects, exitCode } = await diffOf(base, head);
    expect(effects.map(({ grade, requests, blocking }: any) => [grade, requests, blocking])).toEqual([
      ['deleted', ['team/gone'], true],
      ['orphaned', ['team/kept'], true],
      ['updated', ['team/grown'], false],
      ['created', ['team/new'], false],
    ]);
    expect(exitCode).toBe(1);
  });

  it.each([
    ['an edit that the contract refuses', { requests: [request('a', { size: 'huge' })] }, 'huge'],
    [
      'a new request of a misspelt kind',
      { requests: [request('a'), request('b', {}, 'Stoer')] },
      'Did you mean "Store"',
    ],
    ['a template that fails', withTemplate('{{ fail "no network" }}'), 'no network'],
    ['a template that does not parse', withTemplate('{{ if }}'), 'fails to render'],
    ['output that never settles', withTemplate(server({ note: '<<randAlphaNum 8>>' })), 'every reconcile'],
  ])('fails on %s', async (_, head, text) => {
    const { effects, exitCode } = await diffOf({}, head);
    expect(effects[0]).toMatchObject({ grade: 'failed', blocking: true, message: expect.stringContaining(text) });
    expect(exitCode).toBe(1);
  });

  it.each([
    ['failed-324bb19d9f222566', {}, { requests: [request('a', { size: 'huge' })] }],
    ['failed-792cc06533ff7d28', {}, withTemplate('{{ fail "no network" }}')],
    ['failed-2fc3fae0643b01cc', {}, withTemplate(server({ note: '<<randAlphaNum 8>>' }))],
    ['failed-5951721c744e8fcf', withTemplate('{{ fail "no network" }}'), withTemplate('{{ fail "no disk" }}')],
    ['failed-74fc3c8d8059d79f', {}, withTemplate(server().replace('"True"', '"False"'))],
  ])('keeps the released id %s for a failure, whatever its wording', async (id, base, head) => {
    expect((await diffOf(base, head)).effects[0]).toMatchObject({ id, message: expect.not.stringContaining('head') });
  });

  it('is undecided about a step that cannot be run, under the id that it had as a failure', async () => {
    const step = {
      functionRef: { name: 'function-kcl' },
      input: { apiVersion: 'krm.kcl.dev/v1alpha1', kind: 'KCLInput' },
    };
    const { effects, exitCode } = await diffOf({}, { dist: [xrd(), composition('', { step })] });
    expect([exitCode, effects]).toMatchObject([1, [{ grade: 'undecided', id: 'failed-b609a7fd6cfcf541' }]]);
  });

  it('names the live requests that a tighter contract refuses', async () => {
    const narrow = xrd({
      properties: {
        size: { type: 'string', enum: ['small'], default: 'small' },
        keep: { type: 'boolean', default: false },
      },
    });
    const { effects } = await diffOf(
      { requests: [request('a'), request('b', { size: 'large' })] },
      { dist: [narrow, composition()] },
    );
    expect(effects).toMatchObject([{ grade: 'failed', requests: ['team/b'] }]);
  });

  it('holds an edit to the transition rules', async () => {
    const fixed = xrd({
      'x-kubernetes-validations': [{ rule: 'self.size == oldSelf.size', message: 'size is fixed' }],
    });
    const { effects } = await diffOf({ dist: [fixed, composition()] }, { requests: [request('a', { size: 'large' })] });
    expect(effects).toMatchObject([{ grade: 'failed', message: expect.stringContaining('size is fixed') }]);
  });

  it('does not call a base that it cannot run unchanged', async () => {
    const result = await diffOf(withTemplate('{{ genPrivateKey "rsa" }}'), withTemplate(server()));
    expect(result).toMatchObject({ lines: ['undecided ×1'], exitCode: 1 });
  });

  it('shows what a changed default will do', async () => {
    const larger = xrd();
    larger.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.default = 'large';
    const requests = [request('a'), request('b', { size: 'small' })];
    expect((await diffOf({ requests }, { dist: [larger, composition()] })).effects).toMatchObject([
      { from: 't.small', to: 't.large', requests: ['team/a'], message: expect.stringContaining('new default') },
    ]);
  });

  it('fails on a request that cannot be run, once a Composition that it may use changes', async () => {
    const dist = (template: string) => [
      xrd({}, { defaultCompositionRef: undefined }),
      composition(template),
      composition('', { variant: 'two' }),
    ];
    const other = [xrd({}, { kind: 'Site' })];
    expect(await diffOf({ dist: dist(server()) }, { dist: dist('') })).toMatchObject({
      lines: ['failed ×1'],
      exitCode: 1,
    });
    expect(await diffOf({ dist: dist('') }, { dist: [...dist(''), ...other] })).toMatchObject({
      codes: ['not-compared'],
      exitCode: 0,
    });
  });

  it('lets a change mend a file that is broken in the base', async () => {
    const broken = { files: { 'requests/b.yaml': 'a: [', 'acknowledgements.yaml': '- x' } };
    const mended = { files: { 'requests/b.yaml': printYaml([request('b')]), 'acknowledgements.yaml': '' } };
    expect(await diffOf(broken, mended)).toMatchObject({
      lines: ['created server ×1'],
      codes: ['unreadable-base'],
      exitCode: 0,
    });
  });

  it.each([request('a', { size: 'huge' }), request('a', {}, 'store')])(
    'fails on an invalid request that is not new: %j',
    async (invalid) => {
      expect(await diffOf({ requests: [invalid] }, {})).toMatchObject({ lines: ['failed ×1'], exitCode: 1 });
    },
  );

  it('sees through a pause', async () => {
    const paused = request('a');
    paused.metadata.annotations = { 'crossplane.io/paused': 'true' };
    expect((await diffOf({ requests: [paused] }, withTemplate(''))).lines).toEqual(['deleted server ×1']);
  });

  it('refuses a folder without requests, and two requests of one name', async () => {
    expect(await diffOf({ requests: [] }, {})).toMatchObject({ codes: ['no-requests'], exitCode: 2 });
    expect(await diffOf({}, { requests: [request('a'), request('a')] })).toMatchObject({
      codes: ['duplicate-request'],
      exitCode: 1,
    });
  });
});

describe('the Composition of a live request', () => {
  const two = composition(server({}, { key: 'other' }), { variant: 'two' });
  const dist = [xrd(), composition(), two];
  const choosing = (crossplane: object) => ({ requests: [request('a', { crossplane })] });
  const ref = (name: string) => choosing({ compositionRef: { name } });
  const selector = (variant: string) =>
    choosing({ compositionSelector: { matchLabels: { 'airframe/variant': variant } } });
  const moved = ['deleted server ×1', 'moved Composition ×1', 'created other ×1'];

  it('stays when the default changes', async () => {
    const head = { dist: [xrd({}, { defaultCompositionRef: { name: 'store-two' } }), composition(), two] };
    expect(await diffOf({ dist }, head)).toMatchObject({
      lines: [],
      exitCode: 0,
      contract: [{ code: 'default-composition-changed' }],
    });
  });

  it('moves with an edited or removed compositionRef, and with an enforced one', async () => {
    expect(await diffOf({ dist }, ref('store-two'))).toMatchObject({ lines: moved, exitCode: 1 });
    expect((await diffOf({ dist, ...ref('store-two') }, { requests: [request('a')] })).lines).toContain(
      'moved Composition ×1',
    );
    const enforced = { dist: [xrd({}, { enforcedCompositionRef: { name: 'store-two' } }), composition(), two] };
    expect((await diffOf({ dist }, enforced)).lines).toEqual(moved);
  });

  it('stays when the selector changes, which blocks because Git then names another variant than the live one', async () => {
    expect(await diffOf({ dist, ...selector('one') }, selector('two'))).toMatchObject({
      lines: ['ignored compositionSelector ×1'],
      codes: ['ignored'],
      exitCode: 1,
    });
  });

  it('strands the request when it is renamed, and only matters while it is in use', async () => {
    expect(await diffOf({ dist }, { dist: [xrd(), two] })).toMatchObject({ lines: ['stranded ×1'], exitCode: 1 });
    expect(await diffOf({ dist }, { dist: [xrd(), composition()] })).toMatchObject({ lines: [], exitCode: 0 });
  });

  it('is deleted with the XRD', async () => {
    const result = await diffOf({}, { dist: [] });
    expect(result).toMatchObject({
      lines: ['deleted server ×1'],
      contract: [{ code: 'product-removed' }],
      exitCode: 1,
    });
  });

  it('is held back on a manual update policy', async () => {
    const result = await diffOf(choosing({ compositionUpdatePolicy: 'Manual' }), withTemplate(''));
    expect(result).toMatchObject({
      lines: [],
      heldBack: [{ requests: ['team/a'], reason: expect.stringContaining('Manual') }],
    });
  });
});

describe('secrets', () => {
  it('never reach the report', async () => {
    const side = (password: string) => {
      const copy = emit('copy', {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        data: { flags: `-p ${password}`, url: `pg://app:x${password.length}y@host` },
      });
      return withTemplate(
        server({ password }) + secret({ stringData: { password, note: `${password.toUpperCase()}` } }) + copy,
      );
    };
    const { stdout, lines } = await diffOf(side('hunter-two'), side('hunter-three'));
    expect(lines).toHaveLength(5);
    expect(stdout).not.toMatch(/hunter|aHVudGVy|SFVOVEVS|x1\dy/i);
  });

  it('are no change when they are generated once, or only spelt otherwise', async () => {
    const generated = secret({
      data: { password: '<<or (((index $seen "secret").resource).data).password (randAlphaNum 20 | b64enc)>>' },
    });
    expect((await diffOf(withTemplate(generated), withTemplate(`{{- /* again */ -}}${generated}`))).lines).toEqual([]);
    expect(
      (await diffOf(withTemplate(secret({ stringData: { a: 'b' } })), withTemplate(secret({ data: { a: 'Yg==' } }))))
        .lines,
    ).toEqual([]);
  });
});

describe('beyond one Composition', () => {
  it('follows a nested request', async () => {
    const nested = emit('store', { apiVersion: API, kind: 'Store', metadata: { name: 'inner' }, spec: {} });
    const outer = (template: string) => [xrd({}, { kind: 'Site' }), composition(template, { kind: 'Site' })];
    const base = { dist: [...outer(nested), xrd(), composition()], requests: [request('a', {}, 'Site')] };
    const shrunk = { dist: [...outer(nested), xrd(), composition(server({ storage: 10 }))] };
    expect((await diffOf(base, shrunk)).lines).toEqual(['refused store/server spec.forProvider.storage ×1']);
    expect((await diffOf(base, { dist: [...outer(''), xrd(), composition()] })).lines).toEqual([
      'deleted store/server ×1',
      'deleted store ×1',
    ]);
  });

  it('takes a changed or missing environment into account', async () => {
    const config = { apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'EnvironmentConfig' };
    const step = { requirements: { requiredResources: [{ requirementName: 'env', ...config, name: 'env' }] } };
    const guard = '{{- if not .requiredResources.env.items }}{{ fail "no environment" }}{{ end -}}';
    const dist = [
      xrd(),
      composition(guard + server({ region: '<<(index .requiredResources.env.items 0).resource.data.region>>' }), {
        step,
      }),
    ];
    const files = (region: string) => ({
      'examples/environment.yaml': printYaml([{ ...config, metadata: { name: 'env' }, data: { region } }]),
    });
    expect((await diffOf({ dist, files: files('north') }, { files: files('south') })).lines).toEqual([
      'refused server spec.forProvider.region ×1',
    ]);
    expect((await diffOf({ dist, files: files('north') }, { files: {} })).lines).toEqual(['failed ×1']);
  });

  it('shows a changed status', async () => {
    const status = (host: string) =>
      `{"apiVersion": "${API}", "kind": "Store", "status": {"host": {{ ${host} | default "" | toJson }} } }`;
    expect(
      (await diffOf(withTemplate(server() + status(ADDRESS)), withTemplate(server() + status('"fixed"')))).lines,
    ).toEqual(['updated status.host ×1']);
  });

  it('derives requests for every variant where none are given', async () => {
    const head = { dist: [xrd(), composition(server({ region: 'south' })), composition(server(), { variant: 'two' })] };
    const { effects, checked, exitCode } = await diffOf({}, head, ['--base', 'old']);
    expect(effects.map(({ grade, variant }: any) => [grade, variant])).toEqual([
      ['refused', 'one'],
      ['created', 'two'],
    ]);
    expect(effects[0].requests).toContainEqual(expect.stringContaining('size=large'));
    expect([checked.source, exitCode]).toEqual(['cases', 1]);
  });
});
