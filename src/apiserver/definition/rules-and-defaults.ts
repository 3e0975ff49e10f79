import { formatPath, type Json } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { checkValue, type Problem } from '../schema/index.js';
import { times } from './cel/value.js';
import type { Place } from './place.js';
import { ADD_BOUNDS, compileRules, costVerdict, SCHEMA_BUDGET, type RulePosition } from './rules.js';

/** Checks the rules and defaults of a well-formed schema, as the API server does before it serves a CRD. */
export function checkRulesAndDefaults(schema: OpenApiSchema, place: Place): void {
  const cost = visit(schema, { place, occurrences: 1 });
  if (cost <= SCHEMA_BUDGET) return;
  const message = `Together, the rules are estimated at ${cost}, and the API server allows ${SCHEMA_BUDGET}.`;
  place.report({ code: 'rule-too-costly', message, fix: ADD_BOUNDS }, costVerdict(cost, SCHEMA_BUDGET));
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
    const repeats = within(occurrences, schema.maxProperties);
    cost += visit(additionalProperties, { ...position, place: place.entry(), occurrences: repeats });
  }
  if (schema.default === undefined) return cost;
  // A broken rule would fail on the default too, and has been reported.
  const isNew = ({ code }: Problem): boolean => place.reported === reported || !code.includes('rule');
  const problem = defaultProblems(schema, schema.default).find(isNew);
  if (problem) {
    const inside = problem.path.length === 0 ? '' : ` at ${formatPath(problem.path)}`;
    const message = `The default is not a valid value${inside}: ${problem.message}`;
    const isRefused = problemsAsWritten(schema, schema.default).some(({ code }) => code !== 'unsupported-rule');
    const text = {
      code: 'invalid-default',
      message,
      found: JSON.stringify(schema.default),
      expected: problem.expected,
    };
    place.report(text, isRefused ? 'refuses' : 'accepts');
  }
  return cost;
}

function within(occurrences: number, most: number | undefined): number {
  return occurrences === Infinity || most === undefined ? Infinity : times(occurrences, most);
}

/** What is wrong with a default: as it is written, and as a request gets it, with the defaults inside it. */
export function defaultProblems(schema: OpenApiSchema, value: Json): Problem[] {
  return [...problemsAsWritten(schema, value), ...(typeof value === 'object' ? checkValue(schema, value) : [])];
}

/** The API server checks a default without the defaults inside it, both as a new value and as an unchanged one. */
function problemsAsWritten(schema: OpenApiSchema, value: Json): Problem[] {
  return [undefined, value].flatMap((old) => checkValue(schema, value, { defaults: false, old }));
}
