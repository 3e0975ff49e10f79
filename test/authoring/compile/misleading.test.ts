// TypeScript that compiles to a working template, which then does something other than it seems to.
import * as a from 'cdk8s-airframe';
import { ConfigMap, Secret } from 'cdk8s-airframe/kubernetes';
import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import * as s3 from '../../../imports/s3.aws.m.upbound.io.js';
import { converged, desired, load, mistakes, request, start, synthesise, thing } from './support.js';

const contract = thing(
  z.object({ names: z.array(z.string()).default([]), name: z.string().default('p'), note: z.string().optional() }),
);
type Build = (variant: a.Variant<typeof contract>) => unknown;
const fn: any = a;

const whole =
  (build: Build): Build =>
  (variant) => {
    variant.ignore(variant.spec, 'each test reads what it needs');
    build(variant);
  };

/** The codes of the errors, or else the text of the warnings. */
function said(build: Build): string {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  try {
    const errors = mistakes(contract, whole(build)).map(({ code, message }) => `error ${code}: ${message}`);
    return [...errors, ...warn.mock.calls.flat()].join('\n');
  } finally {
    warn.mockRestore();
  }
}

const config = (scope, value: any = 'x', id = 'config') => new ConfigMap(scope, id, { data: { value } });
const secret = (scope, value) => new Secret(scope, 'out', { stringData: { value } });
const bucket = (scope, id = 'bucket', tags = {}) =>
  new s3.Bucket(scope, id, { spec: { forProvider: { region: 'r', tags } } });
const password = (scope) => new a.Password(scope, 'password').value;
const source = (scope) => new a.Reference(scope, 'source', { to: Secret, name: 'source' });
const other = (scope) => new a.Reference(scope, 'other', { to: contract, name: 'other' });
const each = (scope, list, build, id = 'items') => new a.Each(scope, id, list, (item: any) => item, build);

describe('a secret in a Secret', () => {
  const text = a.raw(z.string());
  it.each<[string, (value, variant) => unknown]>([
    ['toInteger', (value) => a.text`${fn.toInteger(a.trim(value))}`],
    ['toInteger', (value) => fn.join(fn.map(fn.split(value, ':'), fn.toInteger), ',')],
    ['cidrSubnet', (value) => fn.cidrSubnet(value, 1, 1)],
    ['match', (value) => fn.match(value, { a: 'b' })],
    ['lookup', (value, v) => each(v, v.spec.names, (scope) => config(scope)).lookup(value, (it: any) => it.name)],
    ['urlParse', (value) => text`get (urlParse ${value}) "host"`],
    ['regexFind', (value) => text`regexFind ${value} "text"`],
  ])('cannot go to %s, whose error would quote it', (name, use) => {
    expect(said((v) => secret(v, use(password(v), v)))).toContain(`error secret-leak: If ${name} fails`);
  });

  it('can stand beside such a function, and go to others', () => {
    const port = (v) => a.toInteger(v.spec.name);
    expect(said((v) => secret(v, text`printf "fail %s %d" (regexFind "a+" ${password(v)}) ${port(v)}`))).toBe('');
  });

  it('cannot be a key', () => {
    const keyed = (v) => new Secret(v, 'out', { stringData: { a: 'b', [a.token(password(v))]: 'x' } });
    expect(said(keyed)).toContain('error secret-leak: A secret value would be a key');
    const renamed = (v) => a.map(a.entries(source(v).fields.data), ({ key, value }) => ({ key: a.upper(key), value }));
    expect(said((v) => new Secret(v, 'out', { data: a.fromEntries(renamed(v)) }))).toBe('');
  });
});

describe('a Secret that is read', () => {
  it.each<[string, Build]>([
    ['one key', (v) => secret(v, a.at(source(v).fields.data, 'p'))],
    ['a computed key', (v) => secret(v, a.at(source(v).fields.data, v.spec.name))],
    ['all keys', (v) => new Secret(v, 'out', { stringData: source(v).fields.data })],
  ])('is not encoded twice: %s', (_, build) => {
    expect(said(build)).toContain('would be encoded a second time');
  });

  it('gives its text with secretValue', () => {
    const yaml = synthesise(
      contract,
      whole((v) => {
        const it = source(v);
        const stringData = {
          fixed: it.secretValue('p'),
          computed: it.secretValue(v.spec.name),
          url: a.text`u:${it.secretValue('p')}`,
        };
        new Secret(v, 'out', { stringData });
      }),
    );
    const stored = {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'source', namespace: 'team' },
      data: { p: btoa('word') },
    };
    const { out } = desired(converged(start(load(yaml, [stored]), request())));
    expect(out.data).toEqual({ fixed: btoa('word'), computed: btoa('word'), url: btoa('u:word') });
    expect(said((v) => config(v, source(v).secretValue('p')))).toContain('error secret-leak');
    expect(said((v) => other(v).secretValue('p'))).toContain('reads a Thing, and not a Secret');
  });

  it("does not leak through kubectl's copy in an annotation", () => {
    const annotations = (v) => (source(v).fields as any).metadata.annotations;
    expect(said((v) => config(v, a.toJson(annotations(v))))).toContain('error secret-leak');
    expect(said((v) => config(v, annotations(v).owner))).toBe('');
  });
});

describe('a read that waits', () => {
  it.each<[string, (variant) => unknown, RegExp]>([
    ['coalesce', (v) => a.coalesce(other(v).fields.spec.note, 'none'), /^error endless-wait.*never gives its fallback/],
    ['isPresent', (v) => a.when(a.isPresent(other(v).fields.spec.note), 'a', 'b'), /^error endless-wait.*never false/],
    ['an optional field', (v) => other(v).fields.spec.note, /^warning.*leaves out its optional spec.note/s],
    [
      'an own status',
      (v) => a.coalesce(bucket(v).status.atProvider.arn, 'none'),
      /^warning.*never gives its fallback/s,
    ],
    ['allowAbsent', (v) => a.coalesce(a.allowAbsent(other(v).fields.spec.note), 'none'), /^$/],
    ['a field with a default', (v) => other(v).fields.spec.name, /^$/],
  ])('%s', (_, read, expected) => {
    expect(said((v) => config(v, read(v)))).toMatch(expected);
  });
});

describe('the wrong scope', () => {
  it('is reported for a resource that an Each creates', () => {
    expect(said((v) => each(v, v.spec.names, () => bucket(v)))).toMatch(
      /^warning: thing\/main › bucket\n.*all items share one.\n.*\n?$/,
    );
    const nested = (v) => each(v, v.spec.names, (outer) => each(outer, v.spec.names, () => bucket(outer), 'inner'));
    expect(said(nested)).toContain('The Each items/inner creates this');
  });

  it('is reported for a resource that the callback of a map creates', () => {
    const joined = (v, read) => config(v, fn.join(fn.map(v.spec.names, read), ','));
    expect(said((v) => joined(v, () => bucket(v).status.atProvider.arn))).toMatch(/^warning.*bucket\n.*exists once/);
    expect(said((v) => [joined(v, (name) => name), bucket(v)])).toBe('');
  });

  it('is reported for a When that holds nothing', () => {
    expect(said((v) => [new a.When(v, 'if', a.isPresent(v.spec.note)), bucket(v)])).toContain(
      'No resource has this When',
    );
  });

  it('is not reported for a resource that is created before the Each', () => {
    const shared = (v, { name } = bucket(v)) => each(v, v.spec.names, (scope) => config(scope, name));
    expect(said(shared)).toBe('');
  });
});

it('warns of an exempt resource that a retained one uses', () => {
  const exempting =
    (id: string): Build =>
    (v) => {
      bucket(v, 'user', { of: bucket(v, 'used').status.atProvider.id });
      v.retainWhen(true);
      v.exemptFromRetention(v.node.findChild(id));
    };
  expect(said(exempting('used'))).toContain('while user, which uses it, stays in the cloud');
  expect(said(exempting('user'))).toBe('');
});

describe('an async build', () => {
  const late = async (scope) => bucket(await Promise.resolve(scope));

  it('is an error if it has created nothing by the time of the synth', () => {
    expect(said((v) => each(v, v.spec.names, late))).toMatch(/^error invalid-construct: .*is async/);
  });

  it('is named when its result is read', () => {
    const read = (v) => each(v, v.spec.names, late).collect((it: any) => it.status.atProvider.arn);
    expect(() => synthesise(contract, read)).toThrow('is async');
  });

  it('is accepted if it waits for nothing', () => {
    expect(said((v) => each(v, v.spec.names, async (scope) => bucket(scope)))).toBe('');
  });
});

describe('a cloud name', () => {
  const named = (suffix) => (v) =>
    new s3.Bucket(v, 'named', {
      metadata: { externalName: v.cloudName(s3.Bucket, { suffix: suffix(v) }) },
      spec: { forProvider: { region: 'r' } },
    });

  it('is warned of if it follows another object', () => {
    expect(said(named((v) => bucket(v).status.atProvider.id))).toMatch(/^warning.*is renamed/s);
    expect(said(named((v) => other(v).fields.spec.name))).toMatch(/^warning.*is renamed/s);
    expect(said(named((v) => v.spec.name))).toBe('');
  });
});
