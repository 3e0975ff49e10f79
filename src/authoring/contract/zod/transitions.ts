import { orderRule } from '../../../core/model/classes.js';
import type { CelRule, OpenApiSchema } from '../../../core/model/openapi.js';
import { celFieldName } from '../../../apiserver/schema/index.js';
import type { Modifier } from '../modifiers.js';
import type { Place } from '../../../apiserver/definition/place.js';
import { copyJson } from '../plain-data.js';
import type { Converted, Guard, Conversion } from './definition.js';

export const UNCHANGED = 'self == oldSelf';
export const NOT_SMALLER = 'self >= oldSelf';

export function addRule(schema: OpenApiSchema, rule: CelRule): void {
  (schema['x-kubernetes-validations'] ??= []).push(rule);
}

/** Adds the rules of a field's modifiers, and returns what must also hold of its presence. */
export function applyModifiers(
  schema: OpenApiSchema,
  modifiers: readonly Modifier[],
  place: Place,
  walk: Conversion,
): Guard[] {
  const guards: Guard[] = [];
  for (const modifier of modifiers) {
    if (modifier.kind === 'classes') continue;
    if (modifier.kind === 'rule') {
      // Their form is checked later, with the whole schema.
      for (const rule of modifier.rules) addRule(schema, (copyJson(rule) ?? {}) as unknown as CelRule);
    } else if (walk.isStatus) {
      const message = `${modifier.kind}() has no place in a status: a refused status stops every reconcile.`;
      place.report({ code: 'misplaced-mark', message, fix: 'Remove it.' });
    } else {
      const rule = modifier.kind === 'immutable' ? unchanged(place) : growth(schema, place);
      if (!rule) continue;
      addRule(schema, { ...rule, message: modifier.message ?? rule.message });
      guards.push({ kind: modifier.kind, steps: [], canVanish: false, place });
    }
  }
  return guards;
}

function unchanged(place: Place): CelRule {
  return { rule: UNCHANGED, message: `${place.name} is immutable` };
}

function growth(schema: OpenApiSchema, place: Place): CelRule | undefined {
  if (schema.type === 'integer' || schema.type === 'number') {
    return { rule: NOT_SMALLER, message: `${place.name} can only grow` };
  }
  const names = schema.type === 'string' ? schema.enum?.filter((name) => typeof name === 'string') : undefined;
  if (names) return { rule: orderRule(names), message: `${place.name} can only grow: ${names.join(' < ')}` };
  const message = 'growOnly() needs a number, classes() or an enum of strings.';
  place.report({ code: 'misplaced-mark', message, fix: 'Use rule() with self and oldSelf.' });
  return undefined;
}

/**
 * Adds rules that forbid removing a protected field. The field's own rule runs only when it is there before and after,
 * so removing and adding it again would change it. The new rule goes on the outermost object, or on the list item or
 * map value that the field is in.
 */
export function withGuards({ schema, guards = [] }: Converted): OpenApiSchema {
  for (const { kind, steps, canVanish, place } of guards) {
    if (!canVanish) continue;
    const names = steps.flatMap((step) => celFieldName(step) ?? []);
    if (names.length < steps.length) {
      const message = `${kind}() cannot protect this field from removal, because CEL cannot name it.`;
      place.report({ code: 'misplaced-mark', message, fix: 'Use a name of letters and digits, or make it required.' });
      continue;
    }
    const [now, before] = [isPresent('self', names), isPresent('oldSelf', names)];
    const [rule, problem] =
      kind === 'immutable'
        ? [`${now} == ${before}`, 'is immutable: it cannot be added or removed']
        : [`${now} || !${before}`, 'can only grow: it cannot be removed'];
    addRule(schema, { rule, message: `${place.field} ${problem}` });
  }
  return schema;
}

function isPresent(root: string, names: readonly string[]): string {
  const tests = names.map((_, at) => `has(${[root, ...names.slice(0, at + 1)].join('.')})`);
  return tests.length === 1 ? tests.join('') : `(${tests.join(' && ')})`;
}
