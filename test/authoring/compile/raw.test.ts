import { expect, it } from 'vitest';
import { z } from 'zod';
import * as a from 'cdk8s-airframe';
import { ConfigMap } from 'cdk8s-airframe/kubernetes';
import * as s3 from '../../../imports/s3.aws.m.upbound.io.js';
import { contract, evaluate, refusals, run, type Spec } from './evaluate.js';
import { converged, desired, HOSTILE, simulate } from './support.js';

const text = a.raw(z.string());
const bucketIn = (scope) => new s3.Bucket(scope, 'bucket', { spec: { forProvider: { region: 'r' } } });
const show = (scope, value) => new ConfigMap(scope, 'out', { data: { value } });

it.each<[string, (spec: Spec) => unknown, unknown]>([
  [
    'text',
    (s) => text`${s.word} | repeat 2
    | snakecase`,
    'maps_maps',
  ],
  [
    'a boolean',
    (s) => a.when(a.raw(z.boolean())`semverCompare ">=1.30" ${a.text`1.${s.whole}.0`}`, 'new', 'old'),
    'old',
  ],
  ["any of Go's whole numbers", (s) => [a.raw(z.int())`len ${s.word}`, a.add(a.raw(z.int())`round 2.5 0`, 1)], [4, 4]],
  ['a list', (s) => a.join(a.raw(z.array(z.string()))`regexFindAll "\\w" ${s.word} 2`, '-'), 'M-a'],
  ['an object', () => a.raw(z.object({ n: z.int() }))`fromJson ${'{"n":3}'}`.n, 3],
  ['a field of an input', (s) => text`${s.tags}.z`, '1'],
  ['code characters in its strings', () => text`print "}} $xr . \" {{"`, '}} $xr . " {{'],
  ['nothing for an absent input', (s) => [text`upper ${s.maybe.word}`], []],
  ['nothing where the result is optional', (s) => [a.raw(z.string().optional())`${s.tags}.none`], []],
  ['a changed copy of a map', (s) => [text`(set ${s.tags} "z" "x").z`, s.tags.z], ['x', '1']],
])('raw gives %s', (_, value, expected) => {
  expect(evaluate(value)).toEqual(expected);
});

it('an input never becomes code, from the request or from TypeScript', () => {
  expect(evaluate(() => HOSTILE.map((word) => text`print ${word}`))).toEqual(HOSTILE);
  expect(evaluate((s) => a.map(s.words, (word) => text`print ${word}`), { words: HOSTILE })).toEqual(HOSTILE);
});

it.each<[string, (spec: Spec) => unknown]>([
  ['The result of raw`len ${...}` must be text.', (s) => text`len ${s.word}`],
  ['must be text.', (s) => text`${s.tags}.none`],
  ['must be text, and not empty.', () => a.raw(z.string().min(1))`print ""`],
  ['must be a whole number.', () => a.raw(z.int())`divf 1 2`],
  ['[*] must be a number.', (s) => a.raw(z.array(z.number()))`${s.words}`],
])('a result of another type fails the template: %s', (message, value) => {
  expect(run(value).reconcile().fatal?.message).toContain(message);
});

it('waits for a pending input, and keeps its value when that is lost', () => {
  const simulation = simulate(contract, (variant) => {
    variant.ignore(variant.spec, 'not needed');
    show(variant, text`${bucketIn(variant).status.atProvider.id} | default "none" | upper`);
  }).override('bucket', { status: { atProvider: { id: 'one' } } });
  expect([...simulation.reconcile().desired.keys()]).toEqual(['bucket']);
  expect(desired(converged(simulation))).toHaveProperty(['usage:out:bucket']);
  expect(desired(converged(simulation.lose('bucket', ['status']))).out.data.value).toBe('ONE');
});

it.each<[string, (spec: Spec, scope) => unknown]>([
  ['has braces', () => text`{{ upper "a" }}`],
  ['has braces', () => text`"a") }}{{ print ("b"`],
  ['uses a variable', () => text`$xr.spec.word`],
  ['uses a variable', () => text`toJson .observed`],
  ['uses a variable', () => text`toJson (.)`],
  ['calls a named template', () => text`include "emit" dict`],
  ['inside quotes', (s) => text`print "a-${s.word}"`],
  ['joined to other code', (s) => text`print ${s.word}x`],
  ['double quotes', () => text`print "a`],
  ['do not match', () => text`print "a") (print "b"`],
  ['not plain ASCII', () => text`print "é"`],
  ['is empty', () => text``],
  ['only as a template literal', () => (text as any)('upper "a"')],
  ['Nothing applies a default', () => a.raw(z.string().default('a'))`print`],
  ['takes text here', (s) => a.raw(z.int())`len ${s.word}`],
  ['A secret value', (_, scope) => text`upper ${new a.Password(scope, 'p').value}`],
  ['could not wait for that field', (_, scope) => text`${bucketIn(scope).status.atProvider}.id`],
])('synth refuses it with: %s', (message, value) => {
  expect(refusals((spec, variant) => show(variant, value(spec, variant)))).toMatchObject([
    { message: expect.stringContaining(message) },
  ]);
});
