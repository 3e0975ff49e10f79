import { expect, test } from 'vitest';
import { compileCel } from '../../../src/apiserver/definition/cel/estimate.js';
import { celTypeOf } from '../../../src/apiserver/definition/cel/types.js';
import { BROKEN, COSTLY, SOUND, SUBJECT } from './cel-samples.js';

const compile = (rule: string): any => compileCel(rule, celTypeOf(SUBJECT)!);

test.each(SOUND)('%s compiles', (rule) => {
  expect(compile(rule)).toMatchObject({ type: { name: 'bool' }, readsOldSelf: rule.includes('oldSelf') });
});

test.each(BROKEN)('%s is no rule', (rule) => {
  expect(compile(rule).type?.name).not.toBe('bool');
});

test.each(COSTLY)('%s is over the budget', (rule) => {
  expect(compile(rule).cost).toBeGreaterThan(10_000_000);
});
