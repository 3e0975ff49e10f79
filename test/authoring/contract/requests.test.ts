import { expect, test } from 'vitest';
import { toXrd, type AnyContract } from '../../../src/authoring/contract/index.js';
import { admit, SchemaRegistry } from '../../../src/apiserver/schema/index.js';
import {
  CHANGES,
  changing,
  CHOICES,
  choosing,
  DEFAULTED_SPECS,
  defaulting,
  IMPLIED,
  implied,
  requestFor,
} from './scenarios.js';

function submit(contract: AnyContract, spec: object, old?: any) {
  const kind = new SchemaRegistry({ xrds: [toXrd(contract)] }).find(contract.apiVersion, contract.kind)!;
  const { object, problems } = admit(kind, requestFor(contract, spec), { old });
  return { object, refusal: problems.map(({ message }) => message).join('\n') };
}

test.each(DEFAULTED_SPECS)('zod and the simulator default %j alike', (spec) => {
  const { object, refusal } = submit(defaulting, spec);
  expect(refusal).toBe('');
  expect(object.spec).toEqual(defaulting.spec.parse(spec));
});

test('a defaulted parent carries {}, unless a rule needs its fields', () => {
  const { backup, optional, range } = defaulting.specSchema.properties!;
  expect([backup?.default, optional?.default, range?.default]).toEqual([{}, undefined, { min: 1, max: 3 }]);
});

test('an object that can be left out gets the defaults of its fields', () => {
  expect(implied.specSchema.required).toEqual(['stated', 'ruled']);
  expect(submit(implied, IMPLIED.written).object.spec).toEqual(IMPLIED.stored);
});

test.each(CHOICES)('exactly one of two: %j is allowed: %s', (spec, isAllowed) => {
  expect(submit(choosing, spec).refusal).toMatch(isAllowed ? /^$/ : /exactly one/);
});

test.each(CHANGES)('%j → %j: %s', (from, to, refusal) => {
  const answer = submit(changing, to, submit(changing, from).object).refusal;
  expect(answer).toEqual(refusal === '' ? '' : expect.stringContaining(refusal));
});
