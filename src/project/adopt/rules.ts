import { NOT_SMALLER, UNCHANGED } from '../../authoring/contract/zod/transitions.js';
import { readOrderRule } from '../../core/model/classes.js';
import { jsonEqual } from '../../core/model/json.js';
import type { CelRule, OpenApiSchema } from '../../core/model/openapi.js';
import { call, data, type SourceCode } from '../codegen/layout.js';

/**
 * Wraps a field in its rules. `immutable()` and `growOnly()` also forbid removal, so they stand for a rule only where
 * the field is always there.
 */
export function withRules(
  code: SourceCode,
  rules: readonly CelRule[],
  schema: OpenApiSchema,
  isFixed: boolean,
  uses: Set<string>,
): SourceCode {
  const [only, ...others] = rules;
  if (!only) return code;
  const wrap = (name: string, ...parts: SourceCode[]): SourceCode => {
    uses.add(name);
    return call(name, code, ...parts);
  };
  if (others.length > 0) return wrap('rule', data(rules));
  const { rule, ...options } = only;
  if (Object.keys(options).join() !== 'message') {
    return wrap('rule', data(rule), ...(Object.keys(options).length > 0 ? [data(options)] : []));
  }
  const message = data(options.message);
  if (isFixed && rule === UNCHANGED) return wrap('immutable', message);
  return isFixed && isGrowth(rule, schema) ? wrap('growOnly', message) : wrap('rule', data(rule), message);
}

function isGrowth(rule: string, schema: OpenApiSchema): boolean {
  if (schema['x-kubernetes-int-or-string']) return false;
  if (schema.type === 'integer' || schema.type === 'number') return rule === NOT_SMALLER;
  const order = readOrderRule(rule);
  const isOrdered =
    order !== undefined &&
    new Set(order).size === order.length &&
    new Set(order.map((name) => /^\d+$/.test(name))).size === 1;
  return schema.type === 'string' && isOrdered && jsonEqual(order, schema.enum);
}
