import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import * as a from 'cdk8s-airframe';
import { ConfigMap } from 'cdk8s-airframe/kubernetes';
import * as s3 from '../../../imports/s3.aws.m.upbound.io.js';
import { converged, desired, HOSTILE, mistakes, NAMES, progress, simulate, synthesise } from './support.js';

const contract = a.defineContract({
  ...NAMES,
  spec: z.object({
    zones: z.array(z.string()).default(['b', 'a']),
    count: z.int().default(2),
    flag: z.boolean().default(true),
    note: z.string().optional(),
  }),
  status: z.object({ arns: z.array(z.string()).optional() }),
});
type Variant = a.Variant<typeof contract>;

const ARN = ['status', 'atProvider', 'arn'];
const arnOf = (bucket: s3.Bucket) => bucket.status.atProvider.arn;
const bucketIn = (scope, tags?) => new s3.Bucket(scope, 'bucket', { spec: { forProvider: { region: 'r', tags } } });
const bucketsIn = (scope, list, id = 'zones') =>
  new a.Each(
    scope,
    id,
    list,
    (item: any) => item,
    (inner) => bucketIn(inner),
  );
const show = (scope, value, id = 'out') => new ConfigMap(scope, id, { data: { value: a.toJson(value) } });
const ignoring = (build: (variant: Variant) => unknown) => (variant: Variant) => {
  variant.ignore(variant.spec, 'each test reads what it needs');
  build(variant);
};

function run(build: (variant: Variant) => unknown, spec = {}) {
  const simulation = simulate(contract, ignoring(build), spec);
  for (const zone of 'abc')
    simulation.override(`zones/${zone}/bucket`, { status: { atProvider: { arn: `arn:${zone}` } } });
  return simulation;
}

const shown = (simulation, key = 'out') => JSON.parse(desired(simulation)[key].data.value);
const usages = (simulation) =>
  Object.keys(desired(simulation))
    .filter((key) => key.startsWith('usage:'))
    .toSorted();
const withSpec = (simulation, spec) => simulation.update({ ...NAMES_OF_REQUEST, spec });
const NAMES_OF_REQUEST = { apiVersion: 'example.org/v1', kind: 'Thing', metadata: { name: 'one', namespace: 'team' } };

describe('Each', () => {
  it('has an index, and keys by value', () => {
    const simulation = converged(
      run(
        (v) =>
          new a.Each(
            v,
            'zones',
            v.spec.zones,
            (zone) => zone,
            (scope, zone, index) => show(scope, [zone, index]),
          ),
      ),
    );
    expect([shown(simulation, 'zones/b/out'), shown(simulation, 'zones/a/out')]).toEqual([
      ['b', 0],
      ['a', 1],
    ]);
  });

  it.each([0, 3])('runs over the count %d', (count) => {
    const simulation = converged(
      run(
        (v) =>
          show(
            v,
            bucketsIn(v, a.range(v.spec.count), 'n').collect((_, n) => n),
          ),
        { count },
      ),
    );
    expect(shown(simulation)).toEqual([0, 1, 2].slice(0, count));
    expect(Object.keys(desired(simulation))).toEqual([
      ...['n/0/bucket', 'n/1/bucket', 'n/2/bucket'].slice(0, count),
      'out',
    ]);
  });
});

describe('collect', () => {
  const collecting = (v: Variant) => {
    const arns = bucketsIn(v, v.spec.zones).collect(arnOf);
    show(v, arns);
    v.setStatus({ arns });
  };

  it('lists the items in order, and has a Usage of each', () => {
    const simulation = converged(run(collecting));
    expect(shown(simulation)).toEqual(['arn:b', 'arn:a']);
    expect(simulation.request.status).toMatchObject({ arns: ['arn:b', 'arn:a'] });
    expect(usages(simulation)).toEqual(['usage:out:zones/a/bucket', 'usage:out:zones/b/bucket']);
    expect(simulation.ready).toBe(true);
  });

  it('waits for all of them', () => {
    const simulation = converged(run(collecting).lose('zones/a/bucket', ARN));
    expect(Object.keys(desired(simulation))).toEqual(['zones/b/bucket', 'zones/a/bucket']);
    expect(simulation.request.status).not.toHaveProperty('arns');
    expect(progress(simulation).message).toContain('out (needs zones/a/bucket)');
  });

  it('keeps the whole list and its Usages while one item has lost its status', () => {
    const simulation = converged(run(collecting));
    const before = desired(simulation);
    converged(simulation.lose('zones/b/bucket', ['status']));
    expect(desired(simulation)).toEqual(before);
    expect(simulation.request.status).toMatchObject({ arns: ['arn:b', 'arn:a'] });
    expect(simulation.ready).toBe(false);
  });

  it('follows the list as it changes, and is never short of an item that stays', () => {
    const simulation = converged(run(collecting));
    withSpec(simulation, { zones: ['a', 'c'] });
    simulation.reconcile();
    expect(shown(simulation)).toEqual(['arn:b', 'arn:a']);
    expect(shown(converged(simulation))).toEqual(['arn:a', 'arn:c']);
    expect(usages(simulation)).toEqual(['usage:out:zones/a/bucket', 'usage:out:zones/c/bucket']);
  });

  it('is empty under a When that is false', () => {
    const build = (v: Variant) => show(v, bucketsIn(new a.When(v, 'on', v.spec.flag), v.spec.zones).collect(arnOf));
    expect(shown(converged(run(build, { flag: false })))).toEqual([]);
    expect(shown(converged(run(build)))).toHaveLength(2);
  });

  it('skips an item whose resource is under a When of its own', () => {
    const simulation = run((v) => {
      const zones = new a.Each(
        v,
        'zones',
        v.spec.zones,
        (zone) => zone,
        (scope, _, index) => {
          const first = a.eq(index, 0);
          return a.when(first, arnOf(bucketIn(new a.When(scope, 'first', first))));
        },
      );
      show(
        v,
        zones.collect((arn) => arn),
      );
    }).override('zones/b/first/bucket', { status: { atProvider: { arn: 'first' } } });
    expect(shown(converged(simulation))).toEqual(['first']);
    expect(usages(simulation)).toEqual(['usage:out:zones/b/first/bucket']);
  });

  it('reaches nested loops', () => {
    const simulation = run((v) => {
      const zones = new a.Each(
        v,
        'zones',
        v.spec.zones,
        (zone) => zone,
        (scope) => bucketsIn(scope, a.range(v.spec.count), 'n'),
      );
      const cells = zones.collect((inner, zone) =>
        inner.collect((bucket, n) => a.when(a.isPresent(arnOf(bucket)), a.text`${zone}${n}`)),
      );
      show(v, a.flatten(cells));
    });
    expect(shown(converged(simulation))).toEqual(['b0', 'b1', 'a0', 'a1']);
    expect(usages(simulation)).toHaveLength(4);
  });

  it('can be read by a resource that was created before the loop, and by readyWhen', () => {
    const simulation = run((v) => {
      const early = new a.When(v, 'early', true);
      const zones = new a.Each(
        v,
        'zones',
        v.spec.zones,
        (zone) => zone,
        (scope) => {
          const bucket = bucketIn(scope);
          v.readyWhen(bucket, a.ne(arnOf(bucket), 'arn:a'));
          return bucket;
        },
      );
      v.readyWhen(show(early, zones.collect(arnOf)), a.includes(zones.collect(arnOf), 'arn:b'));
    });
    expect(shown(converged(simulation), 'early/out')).toEqual(['arn:b', 'arn:a']);
    expect(progress(simulation).message).toBe('Waiting for zones/a/bucket.');
  });
});

describe('lookup', () => {
  const routes = (keyOf: (v: Variant, zone) => any) => (v: Variant) => {
    const zones = bucketsIn(v, v.spec.zones);
    new a.Each(
      v,
      'routes',
      v.spec.zones,
      (zone) => zone,
      (scope, zone) => show(scope, { arn: zones.lookup(keyOf(v, zone), arnOf) }),
    );
  };

  it('waits for one item only, and has a Usage of that one', () => {
    const simulation = converged(run(routes((_, zone) => zone)).lose('zones/b/bucket', ARN));
    expect(shown(simulation, 'routes/a/out')).toEqual({ arn: 'arn:a' });
    expect(desired(simulation)).not.toHaveProperty(['routes/b/out']);
    expect(usages(simulation)).toEqual(['usage:routes/a/out:zones/a/bucket']);
  });

  it('is absent for an absent key', () => {
    const simulation = converged(run(routes((v) => v.spec.note)));
    expect([shown(simulation, 'routes/a/out'), usages(simulation)]).toEqual([{}, []]);
  });

  it('fails for a key that no item has', () => {
    expect(run(routes(() => 'x')).reconcile().fatal?.message).toContain('No item of zones has the key "x".');
  });

  it('takes any text as a key', () => {
    const simulation = run(
      (v) =>
        show(
          v,
          a.map(
            v.spec.zones,
            (
              (zones) => (zone) =>
                zones.lookup(zone, (_, __, index) => index)
            )(bucketsIn(v, v.spec.zones)),
          ),
        ),
      { zones: HOSTILE },
    );
    expect(shown(converged(simulation))).toEqual(HOSTILE.map((_, at) => at));
  });

  it.each<[string, (v: Variant, read: (key) => any) => unknown, string]>([
    ['a map', (v, read) => a.map(a.take(v.spec.zones, 1), read), 'b'],
    ['a branch that is taken', (v, read) => a.when(v.spec.flag, read('a'), read(a.required(v.spec.note, 'no'))), 'a'],
    ['a row of match', (v, read) => a.match(v.spec.count, { 1: read('x'), 2: read('a') }), 'a'],
    ['a fallback', (v, read) => [a.coalesce(v.spec.note, read('a')), a.coalesce(v.spec.count, read('b'))], 'a'],
    ['one item, twice', (_, read) => [read('a'), read('a')], 'a'],
    ['a key from a status', (_, read) => read(a.trimPrefix(read('a'), 'arn:')), 'ab'],
  ])('has Usages of what it reads in %s', (_, value, used) => {
    const simulation = run((v) => {
      const zones = bucketsIn(v, v.spec.zones);
      show(
        v,
        value(v, (key) => zones.lookup(key, (bucket) => bucket.status).atProvider.arn),
      );
    });
    expect(usages(converged(simulation))).toEqual(used.split('').map((zone) => `usage:out:zones/${zone}/bucket`));
  });
});

it('an item of a collected loop waits, and keeps its own fields, like any other resource', () => {
  const simulation = run((v) => {
    const zones = bucketsIn(v, v.spec.zones);
    const copies = new a.Each(
      v,
      'copies',
      v.spec.zones,
      (zone) => zone,
      (scope, zone, index) => {
        new a.Each(
          scope,
          'n',
          a.range(1),
          (n) => n,
          (inner) => show(inner, [zone, index]),
        );
        return bucketIn(scope, { of: zones.lookup(zone, arnOf) });
      },
    );
    show(v, copies.collect(arnOf));
  });
  const before = desired(converged(simulation));
  expect(['a', 'b'].map((zone) => before[`copies/${zone}/bucket`].spec.forProvider.tags.of)).toEqual([
    'arn:a',
    'arn:b',
  ]);
  expect(shown(simulation, 'copies/a/n/0/out')).toEqual(['a', 1]);
  expect(desired(converged(simulation.lose('zones/a/bucket', ['status'])))).toEqual(before);
  expect(progress(simulation).message).toContain('copies/a/bucket (needs zones/a/bucket)');
});

it('dependsOn an Each waits until all of its items are ready', () => {
  const build = (v: Variant) => show(v, 1).dependsOn(bucketsIn(v, v.spec.zones));
  expect(desired(converged(run(build).unready('zones/a/bucket')))).not.toHaveProperty('out');
  expect(usages(converged(run(build)))).toEqual(['usage:out:zones/a/bucket', 'usage:out:zones/b/bucket']);
});

it('compiles to the same text each time', () => {
  const build = ignoring((v) => {
    const zones = bucketsIn(v, v.spec.zones);
    show(
      v,
      zones.collect((bucket, zone) =>
        a.map(v.spec.zones, (other) => ({ [a.token(zone)]: arnOf(bucket), [a.token(other)]: 1 })),
      ),
    );
  });
  expect(new Set(Array.from({ length: 6 }, () => synthesise(contract, build))).size).toBe(1);
});

it.each<[string, (v: Variant) => unknown, string, string]>([
  [
    'a loop without resources',
    (v) =>
      show(
        v,
        new a.Each(
          v,
          'x',
          v.spec.zones,
          (zone) => zone,
          () => 1,
        ).collect((one) => one),
      ),
    'foreign-expression',
    'creates no resource',
  ],
  [
    'a loop over what another collects',
    (v) =>
      bucketsIn(
        v,
        bucketsIn(v, v.spec.zones).collect((_, zone) => zone),
        'x',
      ),
    'expression-misuse',
    'cannot decide what exists',
  ],
  [
    'a loop that reads itself',
    (v) => ((zones) => show(zones, zones.collect(arnOf)))(bucketsIn(v, v.spec.zones)),
    'expression-misuse',
    'from inside itself',
  ],
  [
    'a secret',
    (v) =>
      show(
        v,
        new a.Each(
          v,
          'x',
          v.spec.zones,
          (zone) => zone,
          (scope) => new a.Password(scope, 'p'),
        ).collect((password) => password.value),
      ),
    'secret-leak',
    'secret value',
  ],
  [
    'a field of a collected status',
    (v) =>
      show(
        v,
        a.map(
          bucketsIn(v, v.spec.zones).collect((bucket) => bucket.status.atProvider),
          ({ arn }) => arn,
        ),
      ),
    'expression-misuse',
    'copy of',
  ],
  [
    'an unguarded resource',
    (v) =>
      show(
        v,
        new a.Each(
          v,
          'x',
          v.spec.zones,
          (zone) => zone,
          (scope) => bucketIn(new a.When(scope, 'on', v.spec.flag)),
        ).collect(arnOf),
      ),
    'unguarded-read',
    'only under',
  ],
  [
    'an inner loop from outside',
    (v) => {
      let inner;
      new a.Each(
        v,
        'x',
        v.spec.zones,
        (zone) => zone,
        (scope) => (inner = bucketsIn(scope, v.spec.zones)),
      );
      show(v, inner.collect(arnOf));
    },
    'foreign-expression',
    'for each item of x',
  ],
  [
    'a cycle through a loop',
    (v) => ((zones) => zones.node.addDependency(show(v, zones.collect(arnOf))))(bucketsIn(v, v.spec.zones)),
    'cycle',
    'cycle',
  ],
  [
    'a cloud name from the index',
    (v) =>
      new a.Each(
        v,
        'x',
        v.spec.zones,
        (zone) => zone,
        (scope, _, index) => {
          const externalName = v.cloudName(s3.Bucket, { suffix: a.text`${index}` });
          new s3.Bucket(scope, 'b', { metadata: { externalName }, spec: { forProvider: { region: 'r' } } });
        },
      ),
    'name-collision',
    "another's name",
  ],
])('synth refuses %s', (_, build, code, message) => {
  expect(mistakes(contract, ignoring(build))).toContainEqual(
    expect.objectContaining({ code, message: expect.stringContaining(message) }),
  );
});
