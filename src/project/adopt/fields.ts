import { defaultProblems } from '../../apiserver/definition/rules-and-defaults.js';
import { isWellFormed } from '../../apiserver/definition/structure.js';
import { DEEPEST_NESTING } from '../../authoring/contract/zod/layers.js';
import { jsonEqual } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import type { Declarations } from './declarations.js';
import { Keywords } from './keywords.js';
import { call, chain, object, type SourceCode } from '../codegen/layout.js';
import { withRules } from './rules.js';
import { enumCode, numberCode, stringCode } from './scalars.js';

const FREE_FORM = 'x-kubernetes-preserve-unknown-fields';

export interface FieldSite {
  /** The names of the fields that lead here; a list's item is `item`, and a map's value `value`. */
  readonly names: readonly string[];
  readonly isStatus: boolean;
  /** Undefined for the root, an item and a map's value. */
  readonly isRequired?: boolean;
  /** Whether an object around the field can be left out. */
  readonly canVanish: boolean;
  readonly declarations: Declarations;
}

/** The zod schema that `defineContract` turns back into `schema`. */
export function fieldCode(schema: OpenApiSchema, site: FieldSite): SourceCode {
  const keywords = new Keywords(schema);
  const { uses } = site.declarations;
  const hasDefault = schema.default !== undefined;
  const canVanish = site.canVanish || (site.isRequired === false && !hasDefault) || schema.nullable === true;
  const type = typeCode(keywords, { ...site, canVanish });
  const isFixed = !canVanish && !site.isStatus && site.names.length > 1;
  const code = withRules(type, keywords.take('x-kubernetes-validations') ?? [], schema, isFixed, uses);
  const calls: SourceCode[] = schema.nullable === true && keywords.take('nullable') ? ['.nullable()'] : [];
  const fallback = hasTypedDefault(schema)
    ? keywords.method('default', holdsObjects(schema) ? '.prefault' : '.default')
    : [];
  calls.push(...fallback);
  if (site.isRequired === false && fallback.length === 0) calls.push('.optional()');
  if (site.isRequired && !site.isStatus && (hasDefault || wouldDefaultItself(schema))) calls.push('.nonoptional()');
  const description = keywords.method('description', '.describe');
  return chain(code, [...calls, ...keywords.metadata(), ...description]);
}

/** Whether `.default()` type-checks, and gives the same default back. */
export function hasTypedDefault(schema: OpenApiSchema): boolean {
  if (schema.default === undefined || JSON.stringify(schema).includes('"additionalProperties":true')) return false;
  return isWellFormed(schema) && defaultProblems(schema, schema.default).length === 0;
}

/** Whether a value holds objects with fields. zod applies the defaults inside those only with `.prefault()`. */
function holdsObjects({ properties, items, additionalProperties }: OpenApiSchema): boolean {
  return (
    properties !== undefined ||
    [items, additionalProperties].some((entry) => typeof entry === 'object' && holdsObjects(entry))
  );
}

function wouldDefaultItself(schema: OpenApiSchema): boolean {
  const fields = Object.values(new Keywords(schema).peek('properties') ?? {});
  return schema.required === undefined && fields.some((field) => field.default !== undefined);
}

function typeCode(keywords: Keywords, site: FieldSite): SourceCode {
  if (keywords.peek('x-kubernetes-int-or-string') && keywords.take('x-kubernetes-int-or-string')) {
    return 'z.union([z.int(), z.string()])';
  }
  const choices = enumCode(keywords, site.declarations.uses);
  if (choices !== undefined) return choices;
  const type = keywords.peek('type');
  if (type === undefined || (type === 'array' && !keywords.peek('items')) || site.names.length >= DEEPEST_NESTING) {
    if (!keywords.take(FREE_FORM) && !(FREE_FORM in keywords.schema)) keywords.keep(FREE_FORM, undefined);
    return 'z.unknown()';
  }
  keywords.take('type');
  switch (type) {
    case 'boolean':
      return 'z.boolean()';
    case 'string':
      return stringCode(keywords);
    case 'integer':
    case 'number':
      return numberCode(keywords, type === 'integer' ? 'z.int()' : 'z.number()');
    case 'array': {
      const items = entryCode(keywords.take('items') ?? {}, 'item', site);
      return chain(call('z.array', items), [
        ...keywords.method('minItems', '.min'),
        ...keywords.method('maxItems', '.max'),
      ]);
    }
    case 'object':
      return objectCode(keywords, site);
  }
}

function entryCode(schema: OpenApiSchema, name: string, site: FieldSite): SourceCode {
  return fieldCode(schema, { ...site, names: [...site.names, name], isRequired: undefined, canVanish: false });
}

function objectCode(keywords: Keywords, site: FieldSite): SourceCode {
  const values = keywords.peek('additionalProperties');
  if (typeof values === 'object' && !keywords.peek('properties')) {
    // A record of z.unknown() is written as a free-form object, unless .meta() says otherwise.
    if (!jsonEqual(values, { [FREE_FORM]: true })) keywords.take('additionalProperties');
    else if (!(FREE_FORM in keywords.schema)) keywords.keep(FREE_FORM, undefined);
    return call('z.record', 'z.string()', entryCode(values, 'value', site));
  }
  const properties = keywords.take('properties') ?? {};
  const required = keywords.take('required') ?? [];
  const stated = required.filter((name) => site.isStatus || !Object.hasOwn(properties, name));
  if (stated.length > 0) keywords.keep('required', stated);
  const fields = Object.entries(properties).map(([name, field]): [string, SourceCode] => {
    return [name, fieldCode(field, { ...site, names: [...site.names, name], isRequired: required.includes(name) })];
  });
  const code = call(keywords.take(FREE_FORM) ? 'z.looseObject' : 'z.object', object(fields, true));
  return fields.length > 1 && site.names.length > 1 ? site.declarations.declare(site.names, code) : code;
}
