import { z } from 'zod';
import { FindingsError } from '../../core/findings/errors.js';
import type { CelRule } from '../../core/model/openapi.js';
import { definitionOf, isZodSchema, type ZodSchema } from './zod/definition.js';

export type RuleOptions = Readonly<Omit<CelRule, 'rule'>>;

/** What `classes`, `rule`, `immutable` and `growOnly` attach to a zod schema. */
export type Modifier =
  | { readonly kind: 'rule'; readonly rules: readonly unknown[] }
  | { readonly kind: 'immutable' | 'growOnly'; readonly message: string | undefined }
  | { readonly kind: 'classes'; readonly meanings: Readonly<Record<string, string>> };

// Modifiers live in the schema's definition, which zod carries through .extend(), .pick() and .extract(), unlike metadata.
const MODIFIERS = Symbol.for('cdk8s-airframe.marks');

export function modifiersOf(schema: ZodSchema): readonly Modifier[] {
  return (schema._zod.def as { [MODIFIERS]?: readonly Modifier[] })[MODIFIERS] ?? [];
}

/** `.merge()` and a spread `.shape` take an object's fields without the object, so each field carries its modifiers too. */
export interface Membership {
  readonly modifier: Modifier;
  /** The fields of the object that has the modifier. */
  readonly keys: readonly string[];
}

const MEMBERSHIPS = Symbol.for('cdk8s-airframe.memberships');

export function membershipsOf(schema: ZodSchema): readonly Membership[] {
  return (schema._zod.def as { [MEMBERSHIPS]?: readonly Membership[] })[MEMBERSHIPS] ?? [];
}

function withModifier<Schema extends ZodSchema>(schema: Schema, modifier: Modifier): Schema {
  if (!isZodSchema(schema)) {
    const message = `The first argument of ${modifier.kind}() must be a zod 4 schema, such as z.string().`;
    throw new FindingsError([{ code: 'not-a-schema', severity: 'error', message }]);
  }
  const definition = definitionOf(schema);
  const modifiers = [...modifiersOf(schema), modifier];
  if (definition.type !== 'object') return changed(schema, { [MODIFIERS]: modifiers });
  // A field can be a getter, for a schema that is defined later.
  const members = z.core.util.cached(() => withMembership(definition.shape, modifier));
  return changed(schema, {
    [MODIFIERS]: modifiers,
    get shape() {
      return members.value;
    },
  });
}

function withMembership(shape: z.core.$ZodShape, modifier: Modifier): z.core.$ZodShape {
  const membership: Membership = { modifier, keys: Object.keys(shape) };
  const member = (field: ZodSchema): ZodSchema =>
    isZodSchema(field) ? changed(field, { [MEMBERSHIPS]: [...membershipsOf(field), membership] }) : field;
  return Object.fromEntries(Object.entries(shape).map(([key, field]) => [key, member(field)]));
}

type ClassMeanings = Readonly<Record<string, string>>;

/** A field that holds `classes()`, with other meanings. Undefined for any other field. */
export function withMeanings(
  schema: ZodSchema,
  change: (meanings: ClassMeanings) => ClassMeanings,
): ZodSchema | undefined {
  const modifiers = modifiersOf(schema);
  if (modifiers.some(({ kind }) => kind === 'classes')) {
    const reworded = modifiers.map((it) => (it.kind === 'classes' ? { ...it, meanings: change(it.meanings) } : it));
    return changed(schema, { [MODIFIERS]: reworded });
  }
  const { innerType } = schema._zod.def as { readonly innerType?: ZodSchema };
  const inner = innerType && withMeanings(innerType, change);
  return inner && changed(schema, { innerType: inner });
}

function changed<Schema extends ZodSchema>(schema: Schema, changes: object): Schema {
  return z.core.clone(schema, z.core.util.mergeDefs(schema._zod.def, changes), { parent: true });
}

/**
 * Makes an enum whose values each have a meaning, which `kubectl explain` and the catalogue show. List the smallest
 * value first.
 * @example classes({ small: 'Up to 50 connections.', large: 'Up to 500 connections.' });
 */
export function classes<const Meanings extends Readonly<Record<string, string>>>(
  meanings: Meanings,
): z.ZodEnum<{ [Name in `${keyof Meanings & (string | number)}`]: Name }> {
  const names = Object.keys(meanings) as `${keyof Meanings & (string | number)}`[];
  return withModifier(z.enum(names), { kind: 'classes', meanings: { ...meanings } });
}

/**
 * Adds a CEL rule, in which `self` is the value. A rule that reads `oldSelf` is checked on updates only.
 * @example rule(z.object({ min: z.int(), max: z.int() }), 'self.min <= self.max', 'min must not exceed max');
 */
export function rule<Schema extends ZodSchema>(schema: Schema, cel: string, message?: string | RuleOptions): Schema;
/** Adds several CEL rules. */
export function rule<Schema extends ZodSchema>(schema: Schema, rules: readonly CelRule[]): Schema;
export function rule(schema: ZodSchema, cel: string | readonly CelRule[], message?: string | RuleOptions): ZodSchema {
  const options = typeof message === 'string' ? { message } : message;
  return withModifier(schema, { kind: 'rule', rules: Array.isArray(cel) ? cel : [{ rule: cel, ...options }] });
}

/**
 * Forbids changing, adding or removing the field once the request exists.
 * @example immutable(z.string().max(63).default('app'));
 */
export function immutable<Schema extends ZodSchema>(schema: Schema, message?: string): Schema {
  return withModifier(schema, { kind: 'immutable', message });
}

/**
 * Lets a number only rise, and an enum only move to a later value. Once set, the field cannot be removed.
 * @example growOnly(z.int().min(20));
 */
export function growOnly<Schema extends z.core.$ZodType<number | string | null | undefined>>(
  schema: Schema,
  message?: string,
): Schema {
  return withModifier(schema, { kind: 'growOnly', message });
}
