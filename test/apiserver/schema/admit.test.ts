import { describe, expect, test } from 'vitest';
import { valueAt } from '../../../src/core/model/json.js';
import { admit, type KindSchema, kindSchemasOf } from '../../../src/apiserver/schema/index.js';
import { caseObject, CASES, CASES_CRD } from './cases.js';
import { ERRING_RULES, FALSE_RULES, RULES_CRD, RULES_OBJECT, rulesIn } from './cel-cases.js';
import { METADATA_CASES } from './metadata-cases.js';

const [kind] = kindSchemasOf(CASES_CRD) as [KindSchema];

describe('a single field', () => {
  test.each(CASES)('$name', (subject) => {
    for (const { value, old, apply, codes, becomes = value } of subject.trials) {
      const input = caseObject(subject, value);
      const before = JSON.stringify(input);
      const stored = old === undefined ? undefined : caseObject(subject, old);
      const { object, problems } = admit(kind, input, { apply, old: stored, lastApplied: stored });
      expect(
        problems.map(({ code }) => code),
        before,
      ).toEqual(codes);
      expect(JSON.stringify(input)).toBe(before);
      const result = valueAt(object, ['spec', `c${CASES.indexOf(subject)}`, 'x']);
      if (codes.length === 0) expect(result, before).toEqual(becomes === 'absent' ? undefined : becomes);
    }
  });
});

test.each(METADATA_CASES)('metadata %#', (metadata, code) => {
  const { problems } = admit(kind, {
    apiVersion: kind.apiVersion,
    kind: kind.kind,
    metadata: { name: 'a', ...metadata },
  });
  expect(problems.map((problem) => problem.code)).toEqual(code ? [code] : []);
});

test("Kubernetes' CEL libraries", () => {
  const { problems } = admit(kindSchemasOf(RULES_CRD)[0]!, RULES_OBJECT);
  const withCode = (wanted: string) =>
    problems.filter(({ code }) => code === wanted).flatMap(({ message }) => rulesIn(message));
  expect(problems.filter(({ code }) => !code.startsWith('rule-'))).toEqual([]);
  expect(withCode('rule-failed')).toEqual(FALSE_RULES);
  expect(withCode('rule-error')).toEqual(ERRING_RULES);
});
