import { closest, didYouMean } from '../../core/findings/suggest.js';
import { count } from '../../core/findings/text.js';
import { isJsonObject, type Json, jsonEqual } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { formatNamed } from './formats.js';
import { matchesPattern, patternError } from './pattern.js';
import { oneOf, show, fieldLabel } from './problem.js';
import type { Walk } from './walk.js';

/** Checks the keywords that judge one value by itself: enum, bounds, lengths, pattern and format. */
export function checkConstraints(schema: OpenApiSchema, value: Json, walk: Walk): void {
  if (schema.enum?.length && !schema.enum.some((choice) => choice !== null && jsonEqual(choice, value))) {
    reportChoice(schema.enum, value, walk);
  } else if (typeof value === 'string') checkString(schema, value, walk);
  else if (typeof value === 'number') checkNumber(schema, value, walk);
  else if (Array.isArray(value)) checkLength(value.length, schema.minItems, schema.maxItems, 'item', walk);
  else if (isJsonObject(value)) {
    checkLength(Object.keys(value).length, schema.minProperties, schema.maxProperties, 'key', walk);
  }
}

export function describeChoices(choices: readonly Json[]): string {
  return oneOf(choices.map(show));
}

function reportChoice(choices: readonly Json[], value: Json, walk: Walk): void {
  const words = choices.filter((choice) => typeof choice === 'string');
  const word = typeof value === 'string' ? value : show(value);
  walk.report({
    code: 'not-allowed-value',
    message: `${fieldLabel(walk.path)} cannot be ${show(value)}.${didYouMean(word, words)}`,
    found: show(value),
    expected: describeChoices(choices),
    suggestion: closest(word, words),
  });
}

function checkLength(length: number, min: number | undefined, max: number | undefined, unit: string, walk: Walk): void {
  const limit = min != null && length < min ? min : max != null && length > max ? max : undefined;
  if (limit === undefined) return;
  const isShort = length < limit;
  const fault =
    unit === 'character' ? `is too ${isShort ? 'short' : 'long'}` : `has too ${isShort ? 'few' : 'many'} ${unit}s`;
  walk.report({
    code: 'wrong-length',
    message: `${fieldLabel(walk.path)} ${fault}.`,
    found: count(length, unit),
    expected: `at ${isShort ? 'least' : 'most'} ${count(limit, unit)}`,
  });
}

function checkString({ minLength, maxLength, pattern, format }: OpenApiSchema, text: string, walk: Walk): void {
  if (minLength !== undefined || maxLength !== undefined) {
    const codePoints = text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
    checkLength(codePoints, minLength, maxLength, 'character', walk);
  }
  if (pattern) checkPattern(pattern, text, walk);
  const known = format ? formatNamed(format) : undefined;
  if (!known || known.test(text) || (walk.options.builtIn && text === '')) return;
  walk.report({
    code: 'wrong-format',
    message: `${fieldLabel(walk.path)} does not have the format ${format}.`,
    found: show(text),
    expected: `a value such as "${known.example}"`,
  });
}

function checkPattern(pattern: string, text: string, walk: Walk): void {
  const error = patternError(pattern);
  if (error !== undefined) {
    const message = `The API server refuses the schema's pattern for this field: ${error}.`;
    walk.report({ code: 'invalid-rule', message, found: pattern, expected: 'a pattern in RE2 syntax' });
  } else if (!matchesPattern(pattern, text)) {
    const message = `${fieldLabel(walk.path)} does not match its pattern.`;
    walk.report({ code: 'pattern-mismatch', message, found: show(text), expected: `text that matches ${pattern}` });
  }
}

function checkNumber(schema: OpenApiSchema, value: number, walk: Walk): void {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
  const refuse = (fault: string, expected: string): void =>
    walk.report({ code: 'out-of-range', message: `${fieldLabel(walk.path)} ${fault}.`, found: show(value), expected });
  if (minimum != null && (exclusiveMinimum ? value <= minimum : value < minimum)) {
    refuse('is too small', `${exclusiveMinimum ? 'more than' : 'at least'} ${minimum}`);
  }
  if (maximum != null && (exclusiveMaximum ? value >= maximum : value > maximum)) {
    refuse('is too large', `${exclusiveMaximum ? 'less than' : 'at most'} ${maximum}`);
  }
  if (multipleOf != null && !isMultiple(value, multipleOf)) {
    refuse(`is not a multiple of ${multipleOf}`, `a multiple of ${multipleOf}`);
  }
  if (walk.options.builtIn && schema.format === 'int32' && (value | 0) !== value) {
    refuse('is out of range', 'a 32-bit integer');
  }
}

/** Whether `value` is a multiple of `factor`, allowing for rounding as the server does: 0.3 is one of 0.1. */
function isMultiple(value: number, factor: number): boolean {
  const times = factor < 1 ? (1 / factor) * value : value / factor;
  return Math.abs(times - Math.round(times)) <= (Number.isInteger(value) && factor >= 1 ? 0 : Math.abs(times) * 1e-9);
}
