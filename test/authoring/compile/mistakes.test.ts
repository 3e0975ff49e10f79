import { ApiObject, App, Chart, Duration, Yaml, YamlOutputType } from 'cdk8s';
import * as kplus from 'cdk8s-plus-29';
import { Construct } from 'constructs';
import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import * as a from 'cdk8s-airframe';
import { ConfigMap, Namespace, Secret } from 'cdk8s-airframe/kubernetes';
import * as s3 from '../../../imports/s3.aws.m.upbound.io.js';
import { formatFindings } from '../../../src/core/findings/text.js';
import { mistakes, NAMES, thing } from './support.js';

// Everything here is untyped on purpose: synth has to find these when the type checker did not run.
const contract = thing(
  z.object({ size: z.enum(['small', 'large']), flag: z.boolean(), count: z.int(), names: z.array(z.string()) }),
);
const any = (value: unknown): any => value;
const fn = any(a);

const bucket = (scope, id = 'bucket', forProvider = {}): any =>
  new s3.Bucket(scope, id, {
    spec: { forProvider: { region: 'r', ...forProvider }, writeConnectionSecretToRef: { name: id } },
  });
const config = (scope, value, id = 'config') => new ConfigMap(scope, id, { data: { value } });
const cloudBucket = (scope, id, externalName) =>
  new s3.Bucket(scope, id, { metadata: { externalName }, spec: { forProvider: { region: 'r' } } });
const arnOf = (resource) => resource.status.atProvider.arn;

function report(build: (variant: any, spec: any) => unknown): string {
  return formatFindings(
    mistakes(contract, (variant) => {
      variant.ignore(variant.spec, 'each test reads what it needs');
      build(variant, variant.spec);
    }),
  );
}

describe('synth refuses', () => {
  it('nothing in a sound variant', () => {
    expect(report((v, s) => config(v, a.text`${arnOf(bucket(v))}${s.count}`))).toBe('');
  });

  it.each<[string, (variant: any, spec: any) => unknown, string]>([
    [
      'a misspelt provider field',
      (v) => bucket(v, 'b', { forceDestory: true }),
      'thing/main › b › spec.forProvider.forceDestory\n  Bucket has no field "forceDestory". Did you mean "forceDestroy"?',
    ],
    [
      'a misspelt field in a branch',
      (v, s) => new s3.Bucket(v, 'b', { spec: { forProvider: fn.when(s.flag, { region: 'r', tag: {} }) } }),
      'Did you mean "tags"?',
    ],
    ['a misspelt top-level field', (v) => new ConfigMap(v, 'c', any({ date: {} })), 'Did you mean "data"?'],
    [
      'a misspelt metadata field',
      (v) => new ConfigMap(v, 'c', any({ metadata: { lables: { a: 'b' } } })),
      'Did you mean "labels"?',
    ],
    [
      'a field that a cdk8s class would drop',
      (v) => new kplus.k8s.KubeService(v, 's', any({ spec: { prots: [] } })),
      'has no field spec.prots',
    ],
    [
      'a map that a cdk8s class would garble',
      (v) => new kplus.k8s.KubeConfigMap(v, 's', { data: v.tags }),
      'cannot carry an expression in data',
    ],
    ['a misspelt spec field', (v, s) => config(v, s.sise), 'The request has no field "sise". Did you mean "size"?'],
    [
      'a misspelt status field',
      (v) => config(v, bucket(v).status.atProvider.anr),
      'Bucket has no field "anr". Did you mean "arn"?',
    ],
    [
      'a misspelt connection key',
      (v) => new Secret(v, 's', { stringData: { a: bucket(v).connection('anr') } }),
      'publishes no connection key "anr"',
    ],
    [
      'a misspelt column',
      (v, s) => fn.match(s.size, { small: { cpu: 1 }, large: { cpu: 2 } }).cup,
      'Did you mean "cpu"?',
    ],
    [
      'a missing required field',
      (v) => new s3.Bucket(v, 'b', any({ spec: { forProvider: {} } })),
      'Bucket requires the field "region"',
    ],
    ['a wrong type', (v, s) => bucket(v, 'b', { forceDestroy: s.size }), 'Bucket takes a boolean here.\n  found: text'],
    [
      'a wrong type in a table',
      (v, s) => config(v, fn.match(s.size, { small: 'a', large: 2 })),
      'ConfigMap takes text here',
    ],
    [
      'a value outside an enum',
      (v) => new s3.Bucket(v, 'b', any({ spec: { managementPolicies: ['Obsreve'], forProvider: { region: 'r' } } })),
      'Did you mean "Observe"?',
    ],
    [
      'a comparison that never holds',
      (v, s) => config(v, a.when(fn.eq(s.size, 'smal'), 'a')),
      'never "smal". Did you mean "small"?',
    ],
    ['a function on the wrong type', (v, s) => config(v, fn.text`${fn.add(s.size, 1)}`), 'add cannot take text'],
    [
      'a list as a label',
      (v, s) => new ConfigMap(v, 'c', { metadata: { labels: { ok: 'x', names: s.names } } }),
      'c › metadata.labels.names',
    ],
    ['a missing match case', (v, s) => config(v, fn.match(s.size, { small: 'a' })), 'match has no case for "large"'],
    ['arithmetic', (_, s) => s.count + 1, 'cannot be used with an operator'],
    ['a comparison', (_, s) => s.count > 1, 'cannot be used with an operator'],
    ['a template literal', (_, s) => `${s.size}`, 'Use text`…`'],
    ['a string method', (_, s) => s.size.toUpperCase(), 'toUpperCase() cannot be called'],
    ['a list method', (_, s) => s.names.map(String), 'map() cannot be called'],
    ['length', (v, s) => config(v, fn.text`${s.names.length}`), 'Use count(list)'],
    ['spreading an object', (_, s) => ({ ...s }), 'cannot be spread'],
    ['spreading a list', (_, s) => [...s.names], 'cannot be looped over'],
    ['JSON.stringify', (v, s) => config(v, JSON.stringify({ a: s.size })), 'Use toJson'],
    ['JSON.stringify of a token', (v, s) => config(v, JSON.stringify({ a: fn.token(s.size) })), 'Use toJson'],
    ['a changed token', (v, s) => config(v, fn.token(s.size).toUpperCase()), 'A token was cut, changed or encoded'],
    ['a cut token', (v, s) => config(v, fn.token(s.size).slice(0, 63)), 'A token was cut, changed or encoded'],
    [
      'arithmetic on a token',
      (v, s) => new kplus.Deployment(v, 'd', { replicas: fn.token(s.count) * 2, containers: [{ image: 'i' }] }),
      'is NaN',
    ],
    [
      'a cycle',
      (v) => {
        const first = bucket(v, 'x');
        first.dependsOn(config(v, arnOf(first)));
      },
      'x → config → x',
    ],
    [
      'two resources with one key',
      (v) => ['p', 'q'].map((id) => v.pinKey(config(new Construct(v, id), 'x', 'logs'), 'logs')),
      'the key "logs": p/logs and q/logs',
    ],
    [
      'a fixed name',
      (v) => new ConfigMap(v, 'c', { metadata: { name: 'shared' } }),
      'Every request would claim the one name "shared"',
    ],
    [
      'a secret in a label',
      (v) => new Secret(v, 's', { metadata: { labels: { a: bucket(v).connection('id') } } }),
      'metadata.labels.a\n  A secret value',
    ],
    [
      'a secret in a ConfigMap, through a function',
      (v) => config(v, a.base64(a.text`x${new a.Password(v, 'p').value}`)),
      'A secret value',
    ],
    ['a cluster-scoped kind', (v) => new Namespace(v, 'n', {}), 'Namespace is cluster-scoped'],
    [
      'a cluster-scoped cdk8s-plus kind',
      (v) => new kplus.ClusterRole(v, 'role'),
      'role/Resource\n  ClusterRole is cluster-scoped',
    ],
    [
      'another namespace',
      (v) => new ApiObject(v, 'c', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: 'other' } }),
      'ConfigMap states a namespace',
    ],
    [
      'status in a When',
      (v) => config(new a.When(v, 'w', a.isPresent(arnOf(bucket(v)))), 'x'),
      'thing/main › w\n  Status decides',
    ],
    [
      'status in an Each',
      (v) =>
        new a.Each(
          v,
          'e',
          [arnOf(bucket(v))],
          any((item) => item),
          (scope) => config(scope, 'x'),
        ),
      'Status decides',
    ],
    [
      'status in a key',
      (v, s) => {
        const arn = arnOf(bucket(v));
        return new a.Each(
          v,
          'e',
          s.names,
          () => arn,
          (scope) => config(scope, 'x'),
        );
      },
      'Status decides',
    ],
    ['status in a name', (v) => new ConfigMap(v, 'c', { metadata: { name: arnOf(bucket(v)) } }), 'Status decides'],
    ['status in retainWhen', (v) => v.retainWhen(a.isPresent(arnOf(bucket(v)))), 'retainWhen\n  Status decides'],
    [
      'an unguarded read into a When',
      (v, s) => config(v, arnOf(bucket(new a.When(v, 'w', s.flag)))),
      'w/bucket exists only under the condition of w',
    ],
    [
      'a read under the wrong guard',
      (v, s) => config(v, a.when(s.flag, 'x', arnOf(bucket(new a.When(v, 'w', s.flag))))),
      'exists only under the condition',
    ],
    [
      'an item outside its loop',
      (v, s) =>
        new a.Each(
          v,
          'e',
          s.names,
          any((item) => item),
          (_, item) => config(v, item),
        ),
      'inside of a loop',
    ],
    [
      'a read of a retired resource',
      (v) => {
        const old = bucket(v);
        v.retire(old);
        config(v, arnOf(old));
      },
      'bucket is retired',
    ],
    ['retiring what cannot be kept', (v) => v.retire(config(v, 'x')), 'ConfigMap has no managementPolicies'],
    ['a token in YAML', (v, s) => config(v, Yaml.stringify({ a: fn.token(s.size) })), 'Use toJson'],
    [
      'a token in JSON after other text',
      (v, s) => config(v, `x = ${JSON.stringify([1, fn.token(s.size)])}`),
      'Use toJson',
    ],
    ['a token in base64', (v, s) => config(v, btoa(`x=${fn.token(s.size)}`)), 'changed or encoded'],
    [
      'a number token where cdk8s-plus wants text',
      (v, s) => new kplus.ConfigMap(v, 'c', { data: { a: `${fn.token(s.count)}` } }),
      'ConfigMap takes text here',
    ],
    [
      'a token that a library computes with',
      (v, s) =>
        new kplus.Job(v, 'j', { activeDeadline: Duration.seconds(fn.token(s.count)), containers: [{ image: 'i' }] }),
      'set the field with addJsonPatch',
    ],
    ['null', (v) => config(v, null), 'null cannot be written'],
    [
      'a field of a copied status',
      (v) =>
        config(
          v,
          a.join(
            fn.map([bucket(v).status.atProvider], (copy) => copy.arn),
            '',
          ),
        ),
      'could not wait for that field',
    ],
    [
      'a field of a merged status',
      (v) => config(v, fn.merge(bucket(v).status.atProvider).arn),
      'could not wait for that field',
    ],
    [
      'one cloud name for every item',
      (v, s) =>
        new a.Each(
          v,
          'e',
          s.names,
          any((item) => item),
          (scope) => cloudBucket(scope, 'b', v.cloudName(s3.Bucket)),
        ),
      'Every item of e would get the same name',
    ],
    [
      'one cloud name twice',
      (v) => ['x', 'y'].map((id) => cloudBucket(v, id, v.cloudName(s3.Bucket))),
      'x gets the same name in the cloud',
    ],
    ['a cloud name without a rule', (v) => v.cloudName(ConfigMap), 'cloudName needs a name rule'],
  ])('%s', (_, build, expected) => {
    expect(report(build)).toContain(expected);
  });

  it('but not a cloud name that differs by item', () => {
    const each = (v, s) =>
      new a.Each(
        v,
        'e',
        s.names,
        any((item) => item),
        (scope, suffix: any) => cloudBucket(scope, 'b', v.cloudName(s3.Bucket, { suffix })),
      );
    expect(report(each)).toBe('');
  });

  it.each<[string, (variant: any) => unknown]>([
    [
      'retainWhen cannot keep a Cluster',
      (v) => [v.retainWhen(true), new ApiObject(v, 'pg', { apiVersion: 'postgresql.cnpg.io/v1', kind: 'Cluster' })],
    ],
    [
      'take over any Bucket',
      (v) =>
        new s3.Bucket(v, 'b', {
          metadata: { annotations: v.request.annotations },
          spec: { forProvider: { region: 'r' } },
        }),
    ],
  ])('and warns: %s', (message, build) => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    expect(report(build)).toBe('');
    expect(warn.mock.calls.join()).toContain(message);
    warn.mockRestore();
  });

  it('but not a guarded read into a When', () => {
    const guarded = (v, s) => {
      const arn = arnOf(bucket(new a.When(v, 'w', fn.eq(s.size, 'large'))));
      config(v, a.when(a.and(s.flag, fn.eq(s.size, 'large')), arn), 'first');
      config(v, fn.match(s.size, { small: 'none', large: arn }), 'second');
    };
    expect(report(guarded)).toBe('');
  });
});

describe("a contract's promises", () => {
  const promising = a.defineContract({
    ...NAMES,
    spec: z.object({ flag: z.boolean(), backup: z.object({ days: z.int(), window: z.string() }).optional() }),
    status: z.object({ host: z.string(), note: z.string().optional() }),
    connection: ['password'],
  });
  const found = (build: (variant: any) => unknown) =>
    mistakes(promising, build).map(({ code, field }) => `${code} ${field}`);

  it('are all reported together when a variant keeps none', () => {
    expect(found((v) => (v.spec.flag ? config(v, a.when(a.isPresent(v.spec.backup), 'x')) : undefined))).toEqual([
      'unread-field spec.flag',
      'unread-field spec.backup.days',
      'unread-field spec.backup.window',
      'missing-status status.host',
      'missing-connection-key password',
    ]);
  });

  it('include the fields of list items', () => {
    const listed = thing(
      z.object({ users: z.array(z.object({ name: z.string(), admin: z.boolean(), note: z.string() })) }),
    );
    const build = (v: a.Variant<typeof listed>) =>
      new a.Each(
        v,
        'users',
        v.spec.users,
        ({ name }) => name,
        (scope, { note }) => [config(scope, 'x'), v.ignore(note, 'for people')],
      );
    expect(mistakes(listed, build)).toMatchObject([
      { code: 'unread-field', message: expect.stringContaining('spec.users[*].admin') },
    ]);
    expect(mistakes(listed, (v) => config(v, a.toJson(v.spec.users)))).toEqual([]);
  });

  it('cannot be misspelt, and keep secrets out of the status', () => {
    const build = (v) => {
      v.ignore(v.spec, 'not the subject');
      v.setStatus({ host: bucket(v).connection('id'), nose: 'x' });
      v.setConnection({ password: v.spec.backup.window, pasword: 'x' });
    };
    expect(found(build)).toEqual([
      'secret-leak status.host',
      'unknown-field status.nose',
      'missing-connection-key password',
      'unknown-connection-key pasword',
      'secret-conflict spec.writeConnectionSecretToRef',
    ]);
  });
});

describe('a product', () => {
  const synth = (build: (platform: a.Platform) => unknown, props?: a.PlatformProps) => () => {
    const app = new App();
    build(new a.Platform(app, 'platform', props));
    return app.synthYaml();
  };
  const empty = thing(z.object({}));
  const product = (platform, ids: string[], props = {}, id = 'thing') => {
    const made = new a.Product(platform, id, { contract: empty, ...props });
    return ids.map((variant) => new a.Variant(made, variant));
  };

  it.each<[string, (platform: a.Platform) => unknown, RegExp]>([
    ['no variant', (p) => product(p, []), /has no variant/],
    ['several variants and no default', (p) => product(p, ['aws', 'gcp']), /Set defaultVariant to one of aws, gcp/],
    ['an unknown default', (p) => product(p, ['aws', 'gcp'], { defaultVariant: 'asw' }), /Did you mean "aws"/],
    ['one variant twice', (p) => product(p, ['aws', 'aws']), /two variants named aws/],
    ['a Composition name of 64 characters', (p) => product(p, ['v'.repeat(45)]), /64 characters.*\n.*at most 63/],
    [
      "another product's kind",
      (p) => [product(p, ['aws']), product(p, ['gcp'], {}, 'other')],
      /thing already has the kind Thing/,
    ],
    [
      'protection of a field that it lacks',
      (p) => product(p, ['aws'], { protectWhen: { tier: ['gold'] } }),
      /no request can have/,
    ],
    [
      "another variant's resource",
      (p) => {
        const [x, y] = product(p, ['x', 'y'], { defaultVariant: 'x' });
        config(y, arnOf(bucket(x)));
      },
      /belongs to another variant/,
    ],
    [
      'an expression outside a variant',
      (p) => config(new Chart(p, 'plain'), a.token(product(p, ['x'])[0]!.request.name)),
      /nothing would ever fill it in/,
    ],
    [
      'a variant that comes after a synth',
      (p) => [product(p, ['x']), App.of(p).synthYaml(), product(p, ['y'], {}, 'late')],
      /synthesised already/,
    ],
    [
      'a resource that comes after a synth',
      (p) => {
        const [x] = product(p, ['x']);
        App.of(p).synthYaml();
        config(x, 'late');
      },
      /Cannot add children/,
    ],
    ['a When outside a variant', (p) => new a.When(new Chart(p, 'plain'), 'w', true), /not under a Variant/],
  ])('cannot have %s', (_, build, expected) => {
    expect(synth(build)).toThrow(expected);
  });

  it('cannot be written as a folder for each chart, which cdk8s would leave empty', () => {
    const app = new App({ yamlOutputType: YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE });
    product(new a.Platform(app, 'platform'), ['x']);
    expect(() => app.synthYaml()).toThrow(/Remove the App's yamlOutputType/);
  });

  it('cannot carry a tag that one of the clouds refuses', () => {
    expect(synth(() => {}, { tags: { owner: 'team@example.org' } })).toThrow(/tags\.owner\n.*Not every cloud/);
  });
});
