import { isJsonObject, type Json } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { oneOf, type Problem, show, fieldLabel } from './problem.js';
import type { Walk } from './walk.js';

/** Checks `allOf`, `anyOf`, `oneOf` and `not`. `attempt` tries the value against one of their schemas. */
export function checkAlternatives(
  schema: OpenApiSchema,
  value: Json,
  walk: Walk,
  attempt: (alternative: OpenApiSchema) => readonly Problem[],
): void {
  const fits = (alternative: OpenApiSchema): boolean => attempt(alternative).length === 0;
  const refuse = (fault: string, expected: string): void => {
    const found = isJsonObject(value) ? `the fields ${show(Object.keys(value))}` : show(value);
    walk.report({ code: 'no-matching-alternative', message: `${fieldLabel(walk.path)} ${fault}.`, found, expected });
  };
  for (const problem of schema.allOf?.flatMap(attempt) ?? []) walk.problems.push(problem);
  if (schema.anyOf?.length && !schema.anyOf.some(fits)) {
    refuse('has none of its allowed forms', `at least ${oneOf(schema.anyOf.map(describe))}`);
  }
  if (schema.oneOf?.length) {
    const { length } = schema.oneOf.filter(fits);
    const fault = `has ${length === 0 ? 'none' : 'several'} of its allowed forms`;
    if (length !== 1) refuse(fault, `exactly ${oneOf(schema.oneOf.map(describe))}`);
  }
  if (schema.not && fits(schema.not)) refuse('has a forbidden form', `anything but ${describe(schema.not)}`);
}

function describe(alternative: OpenApiSchema): string {
  const { required, ...rest } = alternative;
  return required && Object.keys(rest).length === 0 ? required.join(' with ') : show(alternative as Json);
}
