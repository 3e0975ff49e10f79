import { describe, expect, it } from 'vitest';
import { airframe } from '../../support/cli.js';
import { API, composition, diffOf, emit, project, request, server, withTemplate, xrd } from './support.js';

const managed = (key: string, type: string, forProvider: object, rest: object = {}, metadata: object = {}) => {
  const [group, kind] = type.split('/');
  return emit(key, { apiVersion: `${group}.m.upbound.io/v1beta1`, kind, metadata, spec: { forProvider, ...rest } });
};
const change = (before: string, after: string) => diffOf(withTemplate(before), withTemplate(after));
const configMap = (key: string, data: object, metadata = {}) =>
  emit(key, { apiVersion: 'v1', kind: 'ConfigMap', metadata, data });
const withSpec = (properties: object, template: string, spec = {}) => ({
  dist: [xrd({ properties, ...spec }), composition(template)],
});

describe('losing protection', () => {
  it('blocks, and gaining it does not', async () => {
    const db = (days: number) => managed('db', 'rds.aws/Instance', { backupRetentionPeriod: days });
    const lost = await change(db(14), db(1));
    expect(lost).toMatchObject({ lines: ['weakened db spec.forProvider.backupRetentionPeriod ×1'], exitCode: 1 });
    expect(lost.effects[0]).toMatchObject({ from: 14, to: 1, id: expect.stringMatching(/^weakened-/) });
    expect(await change(db(1), db(14))).toMatchObject({ lines: [expect.stringMatching(/^updated/)], exitCode: 0 });
  });

  it.each([
    ['is paused', {}, { annotations: { 'crossplane.io/paused': 'true' } }],
    ['seems to be created', {}, { annotations: { 'crossplane.io/external-create-pending': '2099-01-01T00:00:00Z' } }],
    ['is only observed', {}, { managementPolicies: ['Observe'] }],
    ['is no longer kept', { managementPolicies: ['Observe', 'Create', 'Update'] }, {}],
  ])('blocks a resource that %s', async (_, before, after) => {
    expect(await change(server({}, before), server({}, after))).toMatchObject({
      effects: [{ grade: 'weakened' }],
      exitCode: 1,
    });
  });

  it("blocks an alarm's higher threshold, unless it only follows an edit of the request", async () => {
    const alarm = (threshold: number) =>
      managed('alarm', 'cloudwatch.aws/MetricAlarm', { comparisonOperator: 'GreaterThanThreshold', threshold });
    expect((await change(alarm(80), alarm(99))).lines).toEqual(['weakened alarm spec.forProvider.threshold ×1']);
    const bySize = `{{ if eq .observed.composite.resource.spec.size "large" }}\n${alarm(99)}\n{{ else }}\n${alarm(80)}\n{{ end }}`;
    const edit = await diffOf(
      { ...withTemplate(bySize), requests: [request('a')] },
      { requests: [request('a', { size: 'large' })] },
    );
    expect(edit).toMatchObject({ lines: [expect.stringMatching(/^updated alarm/)], exitCode: 0 });
  });

  it('blocks a Secret whose address loses TLS', async () => {
    const secret = (endpoint: string) => emit('secret', { apiVersion: 'v1', kind: 'Secret', stringData: { endpoint } });
    expect((await change(secret('https://a'), secret('http://a'))).effects).toMatchObject([{ grade: 'weakened' }]);
    expect((await change(secret('https://a'), secret('https://b'))).effects).toMatchObject([{ grade: 'updated' }]);
  });

  it.each<[object, string[]]>([
    [{ annotations: { 'argocd.argoproj.io/hook': 'PreSync' } }, ['weakened']],
    [{ annotations: { 'argocd.argoproj.io/sync-options': 'Force=true,Replace=true' } }, ['weakened']],
    [{ ownerReferences: [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'gone', uid: 'a' }] }, ['weakened']],
    [{ annotations: { 'argocd.argoproj.io/sync-options': 'Prune=false', note: 'a' } }, []],
  ])('grades a request that gains %j as %j', async (metadata, grades) => {
    const edited = { ...request('a'), metadata: { ...request('a').metadata, ...metadata } };
    const { effects } = await diffOf({ requests: [request('a')] }, { requests: [edited] });
    expect(effects.map(({ grade }: any) => grade)).toEqual(grades);
  });

  it('blocks a Secret that stops requiring TLS, and a Usage that protects something else', async () => {
    const secret = (sslmode: string) => emit('secret', { apiVersion: 'v1', kind: 'Secret', stringData: { sslmode } });
    expect((await change(secret('require'), secret('disable'))).effects).toMatchObject([
      { grade: 'weakened', to: 'disable' },
    ]);
    expect((await change(secret('require'), secret('verify-full'))).exitCode).toBe(0);
    const usage = (name: string, reason = 'It holds data.') => {
      const of = { apiVersion: 'v1', kind: 'Secret', resourceRef: { name } };
      return emit('keep', { apiVersion: 'protection.crossplane.io/v1beta1', kind: 'Usage', spec: { of, reason } });
    };
    expect((await change(usage('a'), usage('b'))).lines).toEqual(['weakened keep spec.of.resourceRef.name ×1']);
    expect((await change(usage('a'), usage('a', 'It is live.'))).exitCode).toBe(0);
  });

  it('looks into a new nested request', async () => {
    const site = (template: string, member: string) => [
      xrd({}, { kind: 'Site' }),
      composition(template, { kind: 'Site' }),
      xrd(),
      composition(managed('grant', 'storage.gcp/BucketIAMMember', { member })),
    ];
    const nested = emit('store', { apiVersion: API, kind: 'Store', spec: {} });
    const adding = (member: string) =>
      diffOf({ dist: site('', member), requests: [request('a', {}, 'Site')] }, { dist: site(nested, member) });
    expect((await adding('allUsers')).lines).toContain('weakened store/grant spec.forProvider.member ×1');
    expect((await adding('user:a@example.org')).exitCode).toBe(0);
  });

  it('looks into the manifest of a remote Object', async () => {
    const remote = (type: string) =>
      emit('remote', {
        apiVersion: 'kubernetes.m.crossplane.io/v1alpha1',
        kind: 'Object',
        spec: {
          forProvider: { manifest: { apiVersion: 'v1', kind: 'Service', metadata: { name: 'a' }, spec: { type } } },
        },
      });
    expect((await change(remote('ClusterIP'), remote('LoadBalancer'))).lines).toEqual([
      'weakened remote spec.forProvider.manifest.spec.type ×1',
    ]);
  });

  it('blocks a new resource that lets the public in, and a named party only if the request did not ask', async () => {
    const grant = (member: string) =>
      managed('grant', 'storage.gcp/BucketIAMMember', { member, role: 'roles/storage.objectViewer' });
    const asked = (member: string) =>
      diffOf(withTemplate(`${server()}{{ if eq $xr.spec.size "large" }}${grant(member)}{{ end }}`), {
        requests: [request('a', { size: 'large' })],
      });
    expect((await asked('allUsers')).lines).toContain('weakened grant spec.forProvider.member ×1');
    expect((await asked('user:a@example.org')).exitCode).toBe(0);
    expect((await change(server(), server() + grant('user:a@example.org'))).exitCode).toBe(1);
  });

  it('blocks another provider config, and another module on the same state', async () => {
    const through = (name: string) => managed('db', 'rds.aws/Instance', {}, { providerConfigRef: { name } });
    expect((await change(through('a'), through('b'))).lines).toEqual(['replaced db spec.providerConfigRef.name ×1']);
    const workspace = (module: string, size = 1) => managed('tofu', 'opentofu/Workspace', { module, varmap: { size } });
    expect(await change(workspace('a'), workspace('b'))).toMatchObject({
      lines: ['undecided tofu spec.forProvider.module ×1'],
      exitCode: 1,
    });
    expect((await change(workspace('a'), workspace('a', 2))).exitCode).toBe(0);
  });

  it('blocks a request that is paused, or leaves its protectWhen', async () => {
    const guarded = xrd();
    guarded.metadata.annotations = { 'airframe/protected-when': '{"size":["large"]}' };
    const edit = async (before: any, after: any) =>
      (await diffOf({ dist: [guarded, composition('')], requests: [before] }, { requests: [after] })).lines;
    const large = request('a', { size: 'large' });
    const annotated = (name: string) => ({
      ...large,
      metadata: { ...large.metadata, annotations: { [name]: 'true' } },
    });
    expect(await edit(large, request('a'))).toEqual(['weakened spec.size ×1']);
    expect(await edit(request('a'), large)).toEqual([]);
    for (const name of ['crossplane.io/paused', 'airframe/allow-deletion']) {
      expect(await edit(large, annotated(name))).toEqual([`weakened metadata.annotations["${name}"] ×1`]);
      expect(await edit(annotated(name), large)).toEqual([]);
    }
  });

  it.each([
    [undefined, ['breaking']],
    ['{"size":["large"]}', ['breaking']],
    ['{"size":["small","large"],"keep":[true]}', ['safe']],
    ['{"size":["large","small"]}', []],
  ])('judges the protectWhen %s', async (next, verdicts) => {
    const side = (text?: string) => {
      const definition = xrd();
      if (text) definition.metadata.annotations = { 'airframe/protected-when': text };
      return { dist: [definition, composition()] };
    };
    const { contract } = await diffOf(side('{"size":["small","large"]}'), side(next));
    expect(contract.map(({ verdict }: any) => verdict)).toEqual(verdicts);
  });
});

describe('what live objects do not follow', () => {
  const named = (name: string) => configMap('settings', {}, { name });

  it('reports a new name, and blocks once something points at it', async () => {
    expect(await change(named('old'), named('new'))).toMatchObject({
      lines: ['ignored settings metadata.name ×1'],
      exitCode: 0,
    });
    const used = (name: string) => named(name) + configMap('user', { host: `${name}.team.svc` });
    expect(await change(used('old'), used('new'))).toMatchObject({
      effects: [{ grade: 'ignored', blocking: true }, {}],
      exitCode: 1,
    });
  });

  it('says that initProvider is not applied, and does not block', async () => {
    const disk = (size: number) => managed('disk', 'a.example/Disk', {}, { initProvider: { size } });
    expect(await change(disk(1), disk(2))).toMatchObject({
      lines: ['ignored disk spec.initProvider.size ×1'],
      exitCode: 0,
    });
  });

  it('blocks a selector or reference, unless it is always resolved or finds the same resource', async () => {
    const key = (name: string, side: string) => managed(name, 'a.example/Key', {}, {}, { labels: { side } });
    const disk = (link: object, front = 'front') =>
      key('one', front) + key('two', 'back') + managed('disk', 'a.example/Disk', link);
    const selecting = (side: string, policy?: object) => ({ keyIdSelector: { matchLabels: { side }, policy } });
    expect((await change(disk(selecting('front')), disk(selecting('back')))).lines).toEqual([
      'ignored disk spec.forProvider.keyIdSelector.matchLabels.side ×1',
    ]);
    expect((await change(disk({ keyIdRef: { name: 'a' } }), disk({ keyIdRef: { name: 'b' } }))).exitCode).toBe(1);
    expect((await change(disk(selecting('front')), disk(selecting('back', { resolve: 'Always' })))).exitCode).toBe(0);
    expect((await change(disk(selecting('front')), disk(selecting('north'), 'north'))).exitCode).toBe(0);
    expect((await change(disk({ keySecretRef: { name: 'a' } }), disk({ keySecretRef: { name: 'b' } }))).exitCode).toBe(
      0,
    );
  });
});

describe('two requests', () => {
  const elsewhere = { ...request('b'), metadata: { name: 'b', namespace: 'other' } };
  const adding = (template: string, added = request('b')) =>
    diffOf(withTemplate(template), { requests: [request('a'), added] });

  it('cannot write one object, Secret or cloud resource', async () => {
    const shared = await adding(configMap('settings', {}, { name: 'fixed' }));
    expect(shared.effects[0]).toMatchObject({
      grade: 'refused',
      requests: ['team/b'],
      message: expect.stringContaining('team/a'),
    });
    expect(
      (await adding(managed('key', 'a.example/Key', {}, { writeConnectionSecretToRef: { name: 'fixed' } }))).exitCode,
    ).toBe(1);
    expect((await adding(server({ identifier: 'fixed' }), elsewhere)).exitCode).toBe(1);
  });

  it('may use one name in two namespaces, or only observe', async () => {
    expect((await adding(configMap('settings', {}, { name: 'fixed' }), elsewhere)).exitCode).toBe(0);
    expect((await adding(server({ identifier: 'fixed' }, { managementPolicies: ['Observe'] }))).exitCode).toBe(0);
  });

  it('cannot come to share a name through the Composition', async () => {
    const requests = [request('a'), request('b')];
    expect(
      (await diffOf({ requests, ...withTemplate('') }, withTemplate(configMap('settings', {}, { name: 'fixed' }))))
        .exitCode,
    ).toBe(1);
  });
});

describe('showing what changed', () => {
  const policy = (...Statement: object[]) =>
    managed('access', 's3.aws/BucketPolicy', { policy: JSON.stringify({ Version: '2012-10-17', Statement }) });
  const allow = { Effect: 'Allow', Principal: { AWS: 'app' }, Action: ['s3:GetObject', 's3:PutObject'] };

  it('goes inside JSON text', async () => {
    expect((await change(policy(allow), policy({ ...allow, Principal: '*' }))).effects).toMatchObject([
      { grade: 'weakened', field: 'spec.forProvider.policy.Statement[0].Principal', from: { AWS: 'app' }, to: '*' },
    ]);
    const settings = (text: string) => configMap('settings', { json: JSON.stringify({ level: text, token: text }) });
    expect((await change(settings('low'), settings('high'))).effects).toMatchObject([
      { field: 'data.json.level', to: 'high' },
      { field: 'data.json.token', to: '(hidden)' },
    ]);
  });

  it('takes another order of a set for no change', async () => {
    expect((await change(policy(allow), policy({ ...allow, Action: allow.Action.toReversed() }))).lines).toEqual([]);
    const policies = (...managementPolicies: string[]) => server({}, { managementPolicies });
    expect(
      (await change(policies('Observe', 'Create', 'Update'), policies('Update', 'Observe', 'Create'))).lines,
    ).toEqual([]);
    const zones = (list: string[], rule = `self.all(z, z in ${JSON.stringify(list)})`) =>
      withSpec(
        {
          zones: {
            type: 'array',
            maxItems: 3,
            items: { type: 'string', maxLength: 1 },
            'x-kubernetes-list-type': 'set',
            default: list,
            'x-kubernetes-validations': [{ rule }],
          },
        },
        '',
      );
    expect((await diffOf(zones(['a', 'b']), zones(['b', 'a']))).contract).toEqual([]);
    const indexed = (list: string) => zones(['a'], `self.all(z, z in [${list}][0])`);
    expect((await diffOf(indexed("'a', 'b'"), indexed("'b', 'a'"))).contract).toHaveLength(1);
  });

  it("shows a Secret's host, and not its password wherever that stands", async () => {
    const secret = (mark: string) =>
      emit('secret', {
        apiVersion: 'v1',
        kind: 'Secret',
        stringData: { host: `${mark}.example.org`, DB_PASS: `hunter-${mark}`, username: `hunter-${mark}` },
      });
    const { effects, stdout } = await change(secret('a'), secret('b'));
    expect(effects).toMatchObject([
      { to: '(hidden)' },
      { field: 'data.host', from: 'a.example.org', to: 'b.example.org' },
      { to: '(hidden)' },
    ]);
    expect(stdout).not.toContain('hunter');
  });

  it('hides secrets in validate too', async () => {
    const text = { type: 'string', pattern: '^x$' };
    const spec = {
      adminPassword: 'hunter-1',
      DB_PASS: 123_456_789,
      url: 'jdbc:mysql://db?password=hunter-2',
      env: [{ name: 'ENCRYPTION_KEY', value: 'hunter-3' }],
    };
    const cwd = project(
      {},
      { ...withSpec({ adminPassword: text, DB_PASS: text, url: text, env: text }, ''), requests: [request('a', spec)] },
    );
    const { stdout, stderr, exitCode } = await airframe(['validate', 'requests'], { cwd });
    expect(stdout + stderr).not.toMatch(/hunter|123456789/);
    expect([exitCode, stdout.match(/\(hidden\)/g)?.length]).toEqual([1, 4]);
  });

  it.each([
    [{ type: 'string' }, 'right'],
    [{ type: 'integer' }, 'right'],
    [{ type: 'string', pattern: '^[0-9]{12}$' }, 'right'],
    [{ type: 'string' }, 'name'],
  ])('sees a derived request read the wrong %j', async (schema, wrong) => {
    const reading = (source: string) =>
      withSpec({ left: schema, right: schema }, configMap('settings', { value: `<<$xr.${source} | toString>>` }), {
        required: ['left', 'right'],
      });
    const { lines } = await diffOf(reading('spec.left'), reading(wrong === 'name' ? 'metadata.name' : 'spec.right'), [
      '--base',
      'old',
    ]);
    expect(lines).toContainEqual(expect.stringContaining('updated settings data.value'));
  });
});
