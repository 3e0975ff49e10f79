import type { CelRule, OpenApiSchema } from '../../core/model/openapi.js';
import { compileCel } from './cel/estimate.js';
import { celTypeOf, MAX_REQUEST_BYTES, typeName, type CelType } from './cel/types.js';
import { times } from './cel/value.js';
import type { Place, ServerVerdict } from './place.js';
import { schemaAt } from '../../core/model/schema-paths.js';
import { fieldPathOf } from '../schema/cel/rules.js';

const FIELD_PATH = /^(\.[^.[\]'\n\r]+|\['([^'\\\n\r]|\\['\\])+'\])*$/;
const RULE_BUDGET = 10_000_000;
export const SCHEMA_BUDGET = 100_000_000;

/** Airframe's estimate can be a quarter above the server's own, so just past the budget the server may still accept. */
export function costVerdict(cost: number, budget: number): ServerVerdict {
  return cost > 1.25 * budget ? 'refuses' : 'unknown';
}

export const ADD_BOUNDS =
  'Add .max() to the strings and lists that the rule reads and to the lists around it, and ' +
  '.meta({ maxProperties }) to such records.';

export interface RulePosition {
  readonly place: Place;
  /** How often the value can occur in one request; Infinity inside a list or map without a bound. */
  readonly occurrences: number;
  /** The nearest list around it whose items the API server cannot pair with their old selves. */
  readonly unkeyedList?: string;
}

/** Checks the rules on one node, and returns their estimated cost. */
export function compileRules(schema: OpenApiSchema, position: RulePosition): number {
  const rules = schema['x-kubernetes-validations'] ?? [];
  if (rules.length === 0) return 0;
  const self = celTypeOf(schema, position.place.field === '');
  if (self) return rules.reduce((sum, rule) => sum + checkRule(rule, schema, self, position), 0);
  const message = 'CEL cannot see a free-form value, or a list or map of them, so it can have no rule.';
  position.place.report({ code: 'invalid-rule', message, fix: 'Give it a type, such as z.looseObject({}).' });
  return 0;
}

function checkRule(rule: CelRule, schema: OpenApiSchema, self: CelType, position: RulePosition): number {
  const { place, occurrences, unkeyedList } = position;
  const refuse = (message: string, verdict?: ServerVerdict, found = rule.rule, fix?: string): number => {
    place.report({ code: 'invalid-rule', message, found, ...(fix !== undefined && { fix }) }, verdict);
    return 0;
  };
  const priced = (cost: number, found: string): number => {
    if (cost <= RULE_BUDGET) return cost;
    const amount = cost > 100 * RULE_BUDGET ? 'over 100' : (Math.ceil((10 * cost) / RULE_BUDGET) / 10).toString();
    const message = `The API server estimates this rule at ${amount} times the cost that it allows.`;
    place.report({ code: 'rule-too-costly', message, found, fix: ADD_BOUNDS }, costVerdict(cost, RULE_BUDGET));
    return 0;
  };
  const compiled = compileCel(rule.rule, self, rule.optionalOldSelf);
  if ('error' in compiled) return refuse(compiled.error, compiled.verdict);
  if (compiled.type.name !== 'bool')
    return refuse(`A rule must give a bool, and this one gives ${typeName(compiled.type)}.`);
  if (compiled.readsOldSelf && unkeyedList !== undefined) {
    const message = `The API server cannot tell which old item of ${unkeyedList} to compare with.`;
    const keyed = ".meta({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] })";
    const fix = `Put immutable() or the rule on the whole list, or key the list with ${keyed}.`;
    return refuse(message, 'refuses', rule.rule, fix);
  }
  if (!compiled.readsOldSelf && rule.optionalOldSelf !== undefined)
    return refuse('optionalOldSelf needs a rule that reads oldSelf.');
  const problem = wordingProblem(rule, schema);
  if (problem !== undefined) return refuse(problem);
  if (place.field === 'spec' && /^\s*(self\s*==\s*oldSelf|oldSelf\s*==\s*self)\s*$/.test(rule.rule)) {
    const message = 'The whole spec cannot be immutable: Crossplane itself writes to it. Make each field immutable.';
    return refuse(message, 'accepts');
  }
  const repeats = occurrences === Infinity ? Math.floor(MAX_REQUEST_BYTES / ((self.minJson ?? 0) + 1)) : occurrences;
  const cost = priced(times(compiled.cost, repeats), rule.rule);
  if (!rule.messageExpression) return cost;
  const text = compileCel(rule.messageExpression, self, rule.optionalOldSelf);
  if ('error' in text) return refuse(text.error, text.verdict, rule.messageExpression);
  if (text.type.name !== 'string')
    return refuse('A messageExpression must give a string.', 'refuses', rule.messageExpression);
  return cost + priced(text.cost, rule.messageExpression);
}

function wordingProblem({ rule, message = '', fieldPath = '' }: CelRule, schema: OpenApiSchema): string | undefined {
  if (/[\n\r]/.test(message.trim()) || (message !== '' && message.trim() === ''))
    return "A rule's message must be one line of text.";
  if (message === '' && /[\n\r]/.test(rule.trim())) return 'A rule of several lines needs a message.';
  if (!FIELD_PATH.test(fieldPath) || typeof schemaAt(schema, fieldPathOf({ rule, fieldPath })) !== 'object') {
    return `The fieldPath ${JSON.stringify(fieldPath)} names no field below this one. Write it as .backup.days.`;
  }
  return undefined;
}
