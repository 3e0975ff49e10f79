import { memoized } from '../../core/memo.js';
import type { Finding } from '../../core/findings/finding.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { checkRulesAndDefaults } from '../../apiserver/definition/rules-and-defaults.js';
import { checkStructure } from '../../apiserver/definition/structure.js';
import type { AnyContract } from './contract.js';
import { Place } from '../../apiserver/definition/place.js';
import { convertRoot, type ConversionOptions } from './zod/convert.js';
import { withoutRepeats } from '../../apiserver/definition/xrd.js';

/** The structural schema of any zod object, and all that is wrong with it. */
export function toStructuralSchema(
  source: unknown,
  options: ConversionOptions,
): { schema: OpenApiSchema; findings: Finding[] } {
  const findings: Finding[] = [];
  const schema = convertRoot(source, options, findings);
  const faults: Finding[] = [];
  const place = new Place(faults, options.where, options.field);
  if (checkStructure(schema, place)) checkRulesAndDefaults(schema, place);
  return { schema, findings: [...findings, ...withoutRepeats(faults, findings)] };
}

/** The status fields that a variant must set: those that the contract makes neither optional nor defaulted. */
export const requiredStatusKeys = memoized((contract: AnyContract): readonly string[] => {
  const { required = [], properties } = convertRoot(contract.status, { where: [], field: 'status' }, []);
  return required.filter((key) => Object.hasOwn(properties ?? {}, key));
});
