import { ApiObject } from 'cdk8s';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import * as a from 'cdk8s-airframe';
import { ConfigMap, Deployment, Job, Secret } from 'cdk8s-airframe/kubernetes';
import * as s3 from '../../../imports/s3.aws.m.upbound.io.js';
import { converged, desired, NAMES, progress, simulate, thing } from './support.js';

const contract = a.defineContract({
  ...NAMES,
  spec: z.object({ guarded: z.boolean().default(true), override: z.string().optional() }),
  status: z.object({ arn: z.string() }),
  connection: ['id', 'port'],
});

const region = 'eu-west-1';
const ARN = ['status', 'atProvider', 'arn'];
const bucketIn = (scope, id = 'bucket') =>
  new s3.Bucket(scope, id, { spec: { forProvider: { region }, writeConnectionSecretToRef: { name: id } } });

function platform(extra: (variant: a.Variant<typeof contract>, bucket: s3.Bucket) => unknown = () => {}, spec = {}) {
  const simulation = simulate(
    contract,
    (variant) => {
      const bucket = bucketIn(variant);
      const { arn } = bucket.status.atProvider;
      new s3.BucketPolicy(new a.When(variant, 'guard', variant.spec.guarded), 'policy', {
        spec: { forProvider: { region, bucket: 'b', policy: a.text`${arn}/*` } },
      });
      variant.ignore(variant.spec.override, 'some tests read it');
      variant.setStatus({ arn });
      variant.setConnection({ id: bucket.connection('id'), port: 443 });
      extra(variant, bucket);
    },
    spec,
  );
  return simulation.override('bucket', {
    status: { atProvider: { arn: 'arn:one' } },
    connectionDetails: { id: 'secret' },
  });
}

describe('a resource that reads a status', () => {
  it('is withheld until the value is there, and the request says what it waits for', () => {
    const simulation = platform();
    expect([...simulation.reconcile().desired.keys()]).toEqual(['bucket']);
    const message = 'Waiting for bucket, guard/policy (needs bucket), connection (needs bucket).';
    expect(progress(simulation)).toEqual({ ready: false, reason: 'Waiting', message });
    expect(desired(converged(simulation))['guard/policy'].spec.forProvider.policy).toBe('arn:one/*');
    expect(progress(simulation)).toMatchObject({ ready: true, reason: 'Available' });
  });

  it('keeps the request unready while its dependency is Ready without the value', () => {
    const simulation = converged(platform().lose('bucket', ARN));
    expect(Object.keys(desired(simulation))).toEqual(['bucket', 'connection']);
    expect(simulation.ready).toBe(false);
  });

  it.each<[string, (simulation: ReturnType<typeof platform>) => unknown]>([
    ['turns unready', (simulation) => simulation.unready('bucket')],
    ['loses the value', (simulation) => simulation.lose('bucket', ARN)],
    ['loses its status', (simulation) => simulation.lose('bucket', ['status'])],
    ['loses its connection details', (simulation) => simulation.lose('bucket', ['connectionDetails'])],
    ['reports null', (simulation) => simulation.override('bucket', { status: { atProvider: null } })],
    ['is not observed', (simulation) => simulation.vanish('bucket')],
  ])('stays as it is when its dependency %s', (_, wobble) => {
    const simulation = converged(platform());
    const before = desired(simulation);
    wobble(simulation);
    expect(simulation.reconcile()).toMatchObject({
      deleted: [],
      updated: [],
      ready: false,
      status: { arn: 'arn:one' },
    });
    expect(desired(simulation)).toEqual(before);
  });

  it('takes a blank for pending, unless told that it is a value', () => {
    const simulation = converged(
      platform(
        (variant, bucket) =>
          new ConfigMap(variant, 'copy', { data: { arn: a.allowEmpty(bucket.status.atProvider.arn) } }),
      ),
    );
    simulation.override('bucket', { status: { atProvider: { arn: '' } } }).step();
    expect(desired(simulation)['guard/policy'].spec.forProvider.policy).toBe('arn:one/*');
    expect(desired(simulation).copy.data).toEqual({ arn: '' });
    expect(simulation.last).toMatchObject({ ready: false, status: { arn: '' } });
  });

  it('follows a value that changes, and goes when the spec turns it off', () => {
    const simulation = converged(
      converged(platform()).override('bucket', { status: { atProvider: { arn: 'arn:two' } } }),
    );
    expect(desired(simulation)['guard/policy'].spec.forProvider.policy).toBe('arn:two/*');
    converged(simulation.update({ ...simulation.stated, spec: { guarded: false } }));
    expect(simulation.deleted.toSorted()).toEqual(['guard/policy', 'usage:guard/policy:bucket']);
    expect(simulation.ready).toBe(true);
  });

  it('never lets a fallback or a comparison stand in for a pending value', () => {
    const simulation = converged(
      platform((variant, { status: { atProvider } }) => {
        const data = {
          fallback: a.coalesce(atProvider.arn, 'fallback'),
          compared: a.when(a.eq(atProvider.arn, 'arn:one'), 'same', 'other'),
          nested: a.upper(a.when(variant.spec.guarded, atProvider.arn, 'off')),
          mapped: a.join(
            a.map(['x'], (item) => a.text`${item}${atProvider.arn}`),
            '',
          ),
        };
        new ConfigMap(variant, 'copy', { data });
      }),
    );
    simulation.lose('bucket', ARN).step();
    expect(desired(simulation).copy.data).toEqual({
      fallback: 'arn:one',
      compared: 'same',
      nested: 'ARN:ONE',
      mapped: 'xarn:one',
    });
  });

  it('waits as well for a field of a status that is named or chosen', () => {
    const simulation = converged(
      platform((variant, { status: { atProvider } }) => {
        const other = bucketIn(variant, 'other').status.atProvider;
        const data = {
          named: a.named('reported', atProvider).arn,
          chosen: a.when(variant.spec.guarded, atProvider, other).arn,
          matched: a.match(a.when(variant.spec.guarded, 'x', 'y'), { x: atProvider, y: other }).arn,
          first: a.coalesce(a.when(variant.spec.guarded, atProvider), other).arn,
        };
        new ConfigMap(variant, 'copy', { data });
      }),
    );
    expect(simulation.lose('bucket', ARN).step().updated).toEqual([]);
    expect(Object.values(desired(simulation).copy.data)).toEqual(Array(4).fill('arn:one'));
  });

  it('does not wait for a branch that is not taken', () => {
    const copy = (variant, bucket) =>
      new ConfigMap(variant, 'copy', {
        data: { arn: a.coalesce(variant.spec.override, bucket.status.atProvider.arn) },
      });
    expect(platform(copy, { override: 'given' }).reconcile().desired.has('copy')).toBe(true);
    expect(platform(copy).reconcile().desired.has('copy')).toBe(false);
  });

  it('leaves out a field that has no observed value, and is not Ready', () => {
    const simulation = converged(
      platform(
        (variant, bucket) =>
          new ConfigMap(variant, 'copy', {
            data: { kept: 'x', id: a.when(variant.spec.guarded, bucket.status.atProvider.id) },
          }),
        { guarded: false },
      ),
    );
    converged(simulation.lose('bucket', ['status', 'atProvider', 'id']).update({ ...simulation.stated, spec: {} }));
    expect(desired(simulation).copy.data).toEqual({ kept: 'x' });
    expect(progress(simulation)).toMatchObject({ ready: false, message: 'Waiting for copy (needs bucket).' });
  });

  it('holds a Secret through data', () => {
    const simulation = converged(
      platform(
        (variant, bucket) =>
          new Secret(variant, 'url', { stringData: { url: a.text`s3://${bucket.connection('id')}` } }),
      ),
    );
    simulation.lose('bucket', ['connectionDetails']).step();
    const { url, connection } = desired(simulation);
    expect(url.stringData).toBeUndefined();
    expect(url.data).toEqual({ url: btoa('s3://secret') });
    expect(connection).toMatchObject({
      metadata: { name: 'one-thing-connection' },
      data: { id: btoa('secret'), port: btoa('443') },
    });
  });
});

describe('order', () => {
  const empty = thing(z.object({}));

  it('waits with dependsOn until the other is ready, and only before it exists', () => {
    const simulation = simulate(empty, (variant) => bucketIn(variant, 'second').dependsOn(bucketIn(variant, 'first')));
    simulation.unready('first').converge();
    expect(Object.keys(desired(simulation))).toEqual(['first']);
    converged(converged(simulation.heal()).unready('first'));
    expect(simulation.deleted).toEqual([]);
    expect(Object.keys(desired(simulation))).toContain('second');
  });

  it('gives each user its own Usage, so that what they share goes last', () => {
    const simulation = converged(
      simulate(empty, (variant) => {
        const config = new ConfigMap(variant, 'config', {});
        for (const id of ['x', 'y']) bucketIn(variant, id).dependsOn(config);
      }),
    );
    const all = desired(simulation);
    expect(all['usage:x:config'].spec).toEqual({
      by: { apiVersion: all.x.apiVersion, kind: 'Bucket', resourceRef: { name: all.x.metadata.name } },
      of: { apiVersion: 'v1', kind: 'ConfigMap', resourceRef: { name: all.config.metadata.name } },
      reason: 'x uses config',
      replayDeletion: true,
    });
    const { order, stuck } = simulation.teardown();
    expect(order.flat().filter((key) => !key.startsWith('usage:'))).toEqual(['x', 'y', 'config']);
    expect(stuck).toEqual([]);
  });

  it('spares the circuit breaker the writes that complete a Usage, and a message for each', () => {
    const simulation = simulate(empty, (variant) => {
      const config = new ConfigMap(variant, 'config', {});
      for (const id of ['x', 'y']) bucketIn(variant, id).dependsOn(config);
    });
    const messages: string[] = [];
    for (let steps = 0; steps < 10 && !simulation.step().ready; steps++) messages.push(progress(simulation).message);
    expect(messages.at(-1)).toBe('Waiting for the Usages that order deletion.');
    expect(messages.join()).not.toContain('usage:');
    expect(desired(simulation)['usage:x:config'].metadata).toMatchObject({
      finalizers: ['usage.apiextensions.crossplane.io'],
      annotations: { 'crossplane.io/usage-details': 'x uses config' },
    });
  });

  it("evaluates a dependency's inner condition only under its outer one", () => {
    const simulation = simulate(
      thing(z.object({ n: z.int() })),
      (variant) => {
        const outer = new a.When(variant, 'outer', a.gt(variant.spec.n, 0));
        bucketIn(new a.When(outer, 'inner', a.gt(a.div(4, variant.spec.n), 1)));
        bucketIn(variant, 'last').dependsOn(outer);
      },
      { n: 0 },
    );
    expect(Object.keys(desired(converged(simulation)))).toEqual(['last']);
  });

  it('does not wait for a dependency that the spec turned off', () => {
    const simulation = simulate(empty, (variant) =>
      bucketIn(variant, 'second').dependsOn(bucketIn(new a.When(variant, 'off', false))),
    );
    expect(Object.keys(desired(converged(simulation)))).toEqual(['second']);
    expect(simulation.ready).toBe(true);
  });
});

describe('readiness and failure', () => {
  const template = { metadata: { labels: { a: 'b' } }, spec: { containers: [{ name: 'c', image: 'i' }] } };
  const workloads = () =>
    converged(
      simulate(thing(z.object({})), (variant) => {
        new Deployment(variant, 'deployment', {
          spec: { replicas: 2, selector: { matchLabels: { a: 'b' } }, template },
        });
        new Job(variant, 'job', { spec: { template } });
      }),
    );

  it('carries the error of a resource that still says Ready, without the encoded output of tofu', () => {
    const simulation = converged(
      converged(platform()).fail('bucket', 'Summary: quota. To see the full error run: echo H4sI'),
    );
    expect(progress(simulation)).toEqual({ ready: false, reason: 'Failed', message: 'bucket: Summary: quota' });
    expect(simulation.deleted).toEqual([]);
  });

  it.each(['DaemonSet', 'StatefulSet'])('waits for the pods of a %s', (kind) => {
    const spec = { selector: { matchLabels: { a: 'b' } }, template };
    const simulation = converged(
      simulate(thing(z.object({})), (variant) => {
        new ApiObject(variant, 'pods', { apiVersion: 'apps/v1', kind, spec });
      }),
    );
    expect(progress(simulation).ready).toBe(true);
    expect(progress(converged(simulation.unready('pods'))).ready).toBe(false);
  });

  it('does not trust conditions from before the last change', () => {
    const conditions = [
      { type: 'Ready', status: 'True' },
      { type: 'Synced', status: 'True', observedGeneration: 1 },
    ];
    const simulation = converged(platform());
    const stale = (generation: number) => {
      const objects = [...simulation.resources].map(([key, { object }]: any) =>
        key === 'guard/policy'
          ? { ...object, metadata: { ...object.metadata, generation }, status: { conditions } }
          : object,
      );
      return simulation.fork().observe(objects).reconcile().desired.get('guard/policy')!.ready;
    };
    expect([stale(1), stale(2)]).toEqual([true, false]);
  });

  it.each(['deployment', 'job'])('follows a %s through its own rule', (key) => {
    expect(workloads().ready).toBe(true);
    expect(progress(converged(workloads().unready(key)))).toMatchObject({
      ready: false,
      message: `Waiting for ${key}.`,
    });
    expect(progress(converged(workloads().fail(key, 'stuck')))).toEqual({
      ready: false,
      reason: 'Failed',
      message: `${key}: stuck`,
    });
  });

  it('is not Ready while old pods of a Deployment remain', () => {
    expect(converged(workloads().override('deployment', { status: { replicas: 3 } })).ready).toBe(false);
  });

  it('lets a variant replace the rule', () => {
    const custom = () =>
      platform((variant, bucket) => variant.readyWhen(bucket, a.eq(bucket.status.atProvider.region, 'done')));
    expect(converged(custom()).ready).toBe(false);
    expect(converged(custom().lose('bucket', ['status', 'atProvider', 'region'])).ready).toBe(false);
    expect(
      converged(
        custom()
          .unready('bucket')
          .override('bucket', { status: { atProvider: { region: 'done' } } }),
      ).ready,
    ).toBe(true);
  });
});
