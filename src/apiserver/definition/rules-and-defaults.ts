import { formatPath, type Json } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { checkValue, type Problem } from '../schema/index.js';
import { times } from './cel/value.js';
import type { Place } from './place.js';
import { ADD_BOUNDS, compileRules, SCHEMA_BUDGET, type RulePosition } from './rules.js';

/** Checks the rules and defaults of a well-formed schema, as the API server does before it serves a CRD. */
export function checkRulesAndDefaults(schema: OpenApiSchema, place: Place): void {
  const cost = visit(schema, { place, occurrences: 1 });
  if (cost <= SCHEMA_BUDGET) return;
  const message = `Together, the rules are estimated at ${cost}, and the API server allows ${SCHEMA_BUDGET}.`;
  place.report({ code: 'rule-too-costly', message, fix: ADD_BOUNDS });
}

function visit(schema: OpenApiSchema, position: RulePosition): number {
  const { place, occurrences } = position;
  const { properties = {}, items, additionalProperties } = schema;
  const reported = place.reported;
  let cost = compileRules(schema, position);
  for (const [name, field] of Object.entries(properties))
    cost += visit(field, { ...position, place: place.property(name) });
  if (items) {
    const unkeyedList = schema['x-kubernetes-list-type'] === 'map' ? position.unkeyedList : place.field;
    cost += visit(items, { place: place.entry(), occurrences: within(occurrences, schema.maxItems), unkeyedList });
  }
  if (typeof additionalProperties === 'object') {
    cost += visit(additionalProperties, {
      ...position,
      place: place.entry(),
      occurrences: within(occurrences, schema.maxProperties),
    });
  }
  if (schema.default === undefined) return cost;
  // A broken rule would fail on the default too, and has been reported.
  const problem = defaultProblems(schema, schema.default).find(
    ({ code }) => place.reported === reported || !code.includes('rule'),
  );
  if (problem) {
    const inside = problem.path.length === 0 ? '' : ` at ${formatPath(problem.path)}`;
    const message = `The default is not a valid value${inside}: ${problem.message}`;
    place.report({
      code: 'invalid-default',
      message,
      found: JSON.stringify(schema.default),
      expected: problem.expected,
    });
  }
  return cost;
}

function within(occurrences: number, most: number | undefined): number {
  return occurrences === Infinity || most === undefined ? Infinity : times(occurrences, most);
}

/** The API server checks a default as it is written, when created and when kept. A request gets it with inner defaults. */
export function defaultProblems(schema: OpenApiSchema, value: Json): Problem[] {
  return [
    ...checkValue(schema, value, { defaults: false }),
    ...checkValue(schema, value, { defaults: false, old: value }),
    ...(typeof value === 'object' ? checkValue(schema, value) : []),
  ];
}
