import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT, scratchProject } from '../../support/files.js';

const PREAMBLE = `import * as a from 'cdk8s-airframe';
import { ConfigMap, Secret } from 'cdk8s-airframe/kubernetes';
import { z } from 'zod';
import * as s3 from ${JSON.stringify(join(ROOT, 'imports/s3.aws.m.upbound.io.js'))};
const contract = a.defineContract({
  group: 'example.org', kind: 'Thing', version: 'v1', connection: ['id', 'port'],
  spec: z.object({ size: z.enum(['small', 'large']), flag: z.boolean(), count: z.int(), note: z.string().optional(), names: z.array(z.string()), unset: z.string().nullable() }),
  status: z.object({ arn: z.string(), hint: z.string().optional(), ids: z.array(z.string()).optional(), rows: z.array(z.object({ ids: z.array(z.string()) })).optional() }),
});
declare const v: a.Variant<typeof contract>;
declare function use(value: unknown): void;
const { size, flag, count, note, names } = v.spec;
const bucket = new s3.Bucket(v, 'b', { spec: { forProvider: { region: size } } });
const { arn } = bucket.status.atProvider;
const each = new a.Each(v, 'e', a.range(count), (n) => n, (scope, _, index) => ({ made: new s3.Bucket(scope, 'b', { spec: { forProvider: { region: a.cidrSubnet(arn, 4, index) } } }) }));
`;

const SOUND = [
  `new s3.Bucket(v, 'x', { metadata: { labels: { count } }, spec: { forProvider: { region: a.coalesce(note, 'r'), forceDestroy: a.when(flag, true), tags: a.merge(v.tags, { note }) } } });`,
  `new s3.Bucket(v, 'x', { spec: { forProvider: a.match(size, { small: { region: 'a' }, large: { region: arn } }) } });`,
  "new Secret(v, 'x', { stringData: { url: a.text`x${bucket.connection('id')}`, note, json: a.toJson({ id: bucket.connection('id') }) } });",
  "new ConfigMap(v, 'x', { data: { names: a.join(a.map(names, (name) => a.text`${name}${a.add(count, 1)}`), ','), json: a.toJson({ arn }) } });",
  `new ConfigMap(v, 'x', { data: { json: a.toJson([{ arn }, a.when(flag, { note }), a.map(names, (name) => ({ name }))]) } });`,
  `v.setStatus({ arn });`,
  `v.setStatus({ arn: a.coalesce(v.spec.unset, 'x'), hint: a.token(note) });`,
  `v.setConnection({ id: bucket.connection('id'), port: count });`,
  `new a.Each(v, 'x', names, (name) => name, (scope, name) => new ConfigMap(scope, 'c', { data: { name } }));`,
  `use(a.and(a.eq(note, 'x'), a.gt(count, 1), a.includes(names, size), a.includes(['small'], size)));`,
  `v.setStatus({ arn: each.lookup(0, ({ made }) => made.status.atProvider.arn), ids: each.collect(({ made }) => made.status.atProvider.id) });`,
  `for (const ids of [a.map(names, (name) => a.upper(name)), a.filter(names, () => flag), a.concat(names, ['x']), a.split(arn, size)]) v.setStatus({ arn, ids });`,
  `v.setStatus({ arn, ids: a.take(a.sort(a.unique(a.flatten([names, ['x']]))), count), rows: a.map(names, () => ({ ids: a.split(arn, ',') })) });`,
  `v.setStatus({ arn: a.replace(arn, size, a.trimPrefix(a.truncate(a.sha256(arn), count), size)), hint: a.at(names, a.mod(a.toInteger(arn), 2)) });`,
  `new ConfigMap(v, 'x', { data: a.fromEntries(a.map(names, (key) => ({ key, value: note }))) });`,
  `new ConfigMap(v, 'x', { data: { [a.token(size)]: arn, json: a.toJson(a.fromEntries([{ key: arn, value: [size] }])) } });`,
  `new Secret(v, 'x', { stringData: a.fromEntries([{ key: size, value: bucket.connection('id') }]) });`,
  `new s3.Bucket(v, 'x', { spec: a.deepMerge({ forProvider: { region: size } }, { forProvider: { forceDestroy: flag, region: note } }, a.when(flag, { forProvider: { tags: v.tags } })) });`,
  `use(a.eq(names, a.sort(names)));`,
  'v.setStatus({ arn: a.raw(z.string())`kebabcase ${arn}`, hint: a.raw(z.string())`title ${note}`, ids: a.raw(z.object({ ids: z.array(z.string()) }))`fromJson ${arn}`.ids });',
  "new Secret(v, 'x', { stringData: { id: a.raw(z.string())`urlquery ${bucket.connection('id')}` } });",
];

const TYPE_ERRORS = [
  'v.setStatus({ arn: a.raw(z.int())`len ${arn}` });',
  'v.setStatus({ arn: a.raw(z.string())`title ${note}` });',
  "v.setStatus({ arn: a.raw(z.string())`title ${bucket.connection('id')}` });",
  `v.setStatus({ arn, ids: each.collect((_, n) => n) });`,
  `v.setStatus({ arn, ids: each.collect(({ made }) => made.connection('id')) });`,
  `v.setStatus({ arn: each.lookup(note, ({ made }) => made.status.atProvider.arn) });`,
  `v.setStatus({ arn: a.cidrSubnet(note, 4, 0) });`,
  `v.setStatus({ arn: a.sha256(bucket.connection('id')) });`,
  `v.setStatus({ arn: a.replace(arn, 'x', bucket.connection('id')) });`,
  `v.setStatus({ arn: a.toJson(a.deepMerge({ x: { y: bucket.connection('id') } }, { x: { z: 1 } })) });`,
  `new ConfigMap(v, 'x', { data: a.fromEntries([{ key: size, value: count }]) });`,
  `use(a.fromEntries([{ key: bucket.connection('id'), value: 1 }]));`,
  `use(a.toInteger(bucket.connection('id')));`,
  `use(a.sort([{ size }]));`,
  `new s3.Bucket(v, 'x', { spec: { forProvider: { region: 'r', forceDestory: true } } });`,
  `new s3.Bucket(v, 'x', { spec: { forProvider: { region: count } } });`,
  `new s3.Bucket(v, 'x', { spec: { forProvider: { region: note } } });`,
  "new s3.Bucket(v, 'x', { spec: { forProvider: { region: a.text`${note}` } } });",
  `new s3.Bucket(v, 'x', { spec: { forProvider: { region: a.when(flag, 'r') } } });`,
  `new s3.Bucket(v, 'x', { spec: { forProvider: { region: a.match(size, { small: 'a', large: 2 }) } } });`,
  `use(v.spec.sise);`,
  `use(bucket.status.atProvider.anr);`,
  `use(a.match(size, { small: 1 }));`,
  `use(a.eq(size, 'smal'));`,
  `use(a.add(size, 1));`,
  `use(a.token(flag));`,
  `v.setStatus({ hint: 'x' });`,
  `v.setConnection({ id: 'x' });`,
  `v.setStatus({ arn: bucket.connection('id') });`,
  "v.setStatus({ arn: a.text`x${bucket.connection('id')}` });",
  `v.setStatus({ arn: a.toJson({ nested: [bucket.connection('id')] }) });`,
  `new ConfigMap(v, 'x', { metadata: { labels: { id: bucket.connection('id') } } });`,
  `if (flag) use(1);`,
  `use(a.eq(size, 'small') ? 1 : 2);`,
  `use(size === 'small');`,
  `use(count + 1);`,
  `use(size.toUpperCase());`,
  `use(names.map(String));`,
];

const LINT_ERRORS = [`use(!flag);`, `use(note ?? 'x');`, `use(flag || 'x');`, `if (flag) use(flag);`];

/** The lines that a tool complains about. */
function refused(lines: string[], tool: string, ...args: string[]): string[] {
  const source = PREAMBLE + lines.join('\n');
  const cwd = scratchProject({
    'products/thing.ts': source,
    '.oxlintrc.json': readFileSync(join(ROOT, '.oxlintrc.json')),
  });
  const { stdout } = spawnSync(join(ROOT, 'node_modules/.bin', tool), args, { cwd, encoding: 'utf8' });
  const numbers = [...stdout.matchAll(/^products\/thing\.ts[(:](\d+)(?!.*no-unused-vars)/gm)].map((match) =>
    Number(match[1]),
  );
  return source.split('\n').filter((_, at) => numbers.includes(at + 1));
}

it('the type checker refuses each mistake, and nothing else', () => {
  expect(refused([...SOUND, ...TYPE_ERRORS], 'tsc', '--pretty', 'false')).toEqual(TYPE_ERRORS);
});

it('the linter refuses the truth tests that types cannot see', () => {
  expect(refused([...SOUND, ...LINT_ERRORS], 'oxlint', '--type-aware', '--format', 'unix', 'products')).toEqual(
    LINT_ERRORS,
  );
});
