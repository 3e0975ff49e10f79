// A value that is known only in the cluster, as patches build it. Each kind of value is one piece of TypeScript.
import { isJsonObject, type FieldPath, type Json } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { unifySchemas } from '../../../authoring/compile/unify.js';
import { NO_VALUE_SCHEMA } from '../../../authoring/compile/unify.js';

/** Where a read starts. */
export type Root =
  | { readonly from: 'composite' | 'environment' }
  | { readonly from: 'resource'; readonly key: string; readonly waits: boolean };

export type Entry = readonly [key: string, value: Value];

export type Value =
  | { readonly op: 'absent' }
  | { readonly op: 'literal'; readonly value: string | number | boolean | null }
  /** `isSparse`: patches made it on the way to a field, so it exists only if something in it does. */
  | { readonly op: 'object'; readonly entries: readonly Entry[]; readonly isSparse?: boolean }
  | { readonly op: 'list'; readonly items: readonly Value[]; readonly isSparse?: boolean }
  | ({ readonly op: 'read'; readonly root: Root; readonly path: FieldPath } & Facts)
  /** Two maps, of which `over` wins. */
  | { readonly op: 'overlay'; readonly under: Value; readonly over: Value; readonly isDeep?: boolean }
  | ({ readonly op: 'call'; readonly name: Operation; readonly args: readonly Value[] } & Facts)
  /** A method of a resource. */
  | ({ readonly op: 'method'; readonly key: string; readonly name: string; readonly args: readonly Value[] } & Facts);

export type ValueOf<Op extends Value['op']> = Value & { readonly op: Op };

export interface Facts {
  /** Undefined if nothing is known of the type. */
  readonly schema?: OpenApiSchema;
  readonly optional: boolean;
}

/** The library's functions, and `notIn` (the items of a list that another lacks) and `sprig` (one call, in `raw`). */
export type Operation =
  | ('text' | 'format' | 'lower' | 'upper' | 'base64' | 'sha256' | 'toJson' | 'join' | 'replace' | 'extract')
  | ('trimPrefix' | 'trimSuffix' | 'toInteger' | 'toBoolean' | 'mul' | 'min' | 'max' | 'sprig')
  | ('isPresent' | 'eq' | 'matches' | 'and' | 'or' | 'not' | 'when' | 'match' | 'coalesce' | 'fail' | 'pending')
  | ('concat' | 'notIn' | 'merge' | 'deepMerge' | 'omitEmpty' | 'byPosition' | 'unchecked');

/** What no TypeScript can say, or not the same as the patch does. */
export class Unconvertible {
  constructor(
    /** A sentence. */
    readonly reason: string,
    /** In the input of the patches. */
    readonly at?: FieldPath,
  ) {}
}

export const ABSENT: Value = { op: 'absent' };
export const TEXT: OpenApiSchema = { type: 'string' };
export const BOOLEAN: OpenApiSchema = { type: 'boolean' };

export function valueOf(json: Json): Value {
  if (Array.isArray(json)) return { op: 'list', items: json.map(valueOf) };
  if (!isJsonObject(json)) return { op: 'literal', value: json };
  return { op: 'object', entries: Object.entries(json).map(([key, member]) => [key, valueOf(member)]) };
}

export function partsOf(value: Value): readonly Value[] {
  if (value.op === 'object') return value.entries.map(([, member]) => member);
  if (value.op === 'list') return value.items;
  if (value.op === 'overlay') return [value.under, value.over];
  return 'args' in value ? value.args : [];
}

export function mapParts(value: Value, change: (part: Value) => Value): Value {
  if (value.op === 'object') return { ...value, entries: value.entries.map(([key, member]) => [key, change(member)]) };
  if (value.op === 'list') return { ...value, items: value.items.map((item) => change(item)) };
  if (value.op === 'overlay') return { ...value, under: change(value.under), over: change(value.over) };
  return 'args' in value ? { ...value, args: value.args.map((arg) => change(arg)) } : value;
}

/** The value and all that is in it. */
export function everyPart(value: Value): Value[] {
  return [value, ...partsOf(value).flatMap(everyPart)];
}

/** The keys of the resources that it reads. */
export function resourcesIn(value: Value): string[] {
  return everyPart(value).flatMap((part) => {
    if (part.op === 'method') return [part.key];
    return part.op === 'read' && part.root.from === 'resource' ? [part.root.key] : [];
  });
}

export function entryOf(value: Value, key: string): Value {
  return (value.op === 'object' && value.entries.find(([name]) => name === key)?.[1]) || ABSENT;
}

export function isOptional(value: Value): boolean {
  if ('optional' in value) return value.optional;
  if (value.op === 'literal') return false;
  return (
    (value.op === 'absent' || value.op === 'overlay' || value.isSparse === true) && partsOf(value).every(isOptional)
  );
}

export function schemaOf(value: Value): OpenApiSchema | undefined {
  if ('optional' in value) return value.schema;
  if (value.op === 'list') return { type: 'array', items: anyOf(value.items) };
  if (value.op === 'object' || value.op === 'overlay') return { type: 'object' };
  if (value.op === 'absent' || value.value === null) return NO_VALUE_SCHEMA;
  const type = Number.isInteger(value.value) ? 'integer' : (typeof value.value as 'string' | 'number' | 'boolean');
  return { type, enum: [value.value] };
}

export function anyOf(values: readonly Value[]): OpenApiSchema | undefined {
  return unifySchemas(values.map(schemaOf));
}

/** A call that is absent if one of its arguments is. */
export function strict(name: Operation, schema: OpenApiSchema | undefined, ...args: readonly Value[]): Value {
  return args.some(({ op }) => op === 'absent')
    ? ABSENT
    : { op: 'call', name, args, schema, optional: args.some(isOptional) };
}

export function test(name: Operation, ...args: readonly Value[]): Value {
  return { op: 'call', name, args, schema: BOOLEAN, optional: false };
}

/** A call of `fail` or `pending`, which gives no value. */
export function never(name: 'fail' | 'pending', message: string): Value {
  return { op: 'call', name, args: [valueOf(message)], schema: NO_VALUE_SCHEMA, optional: false };
}

export function isCall<Name extends Operation>(
  value: Value,
  name: Name,
): value is ValueOf<'call'> & { readonly name: Name } {
  return value.op === 'call' && value.name === name;
}

export function coalesce(value: Value, fallback: Value): Value {
  if (value.op === 'absent') return fallback;
  if (!isOptional(value) || fallback.op === 'absent' || isSame(value, fallback)) return value;
  const args = [value, fallback].flatMap((each) => (isCall(each, 'coalesce') ? each.args : [each]));
  return { op: 'call', name: 'coalesce', args, schema: anyOf(args), optional: isOptional(fallback) };
}

export function when(condition: Value, value: Value, otherwise = ABSENT): Value {
  if (condition.op === 'literal') return condition.value === true ? value : otherwise;
  if (value.op === 'absent' && otherwise.op === 'absent') return ABSENT;
  const branches = otherwise.op === 'absent' ? [value] : [value, otherwise];
  const optional = isOptional(value) || isOptional(otherwise);
  return { op: 'call', name: 'when', args: [condition, ...branches], schema: anyOf(branches), optional };
}

/** `and` or `or`, without the conditions that decide nothing. */
export function joined(name: 'and' | 'or', conditions: readonly Value[]): Value {
  const neutral = name === 'and';
  const all = conditions.flatMap((each) => (isCall(each, name) ? each.args : [each]));
  if (all.some((each) => each.op === 'literal' && each.value !== neutral)) return valueOf(!neutral);
  const open = all.filter((each, at) => each.op !== 'literal' && all.findIndex((other) => isSame(each, other)) === at);
  return open.length > 1 ? test(name, ...open) : (open[0] ?? valueOf(neutral));
}

/** The condition under which a value is present. */
export function presenceOf(value: Value): Value {
  if (value.op === 'absent' || !isOptional(value)) return valueOf(value.op !== 'absent');
  if (
    value.op === 'read' ||
    value.op === 'method' ||
    isCall(value, 'when') ||
    (isCall(value, 'match') && partsOf(value.args[1] ?? ABSENT).some(isOptional)) ||
    (value.op === 'call' && value.args.at(-1)?.op === 'absent')
  )
    return test('isPresent', value);
  const parts = partsOf(value).map(presenceOf);
  return joined(value.op === 'call' && value.name !== 'coalesce' ? 'and' : 'or', parts);
}

const IDENTITIES = new WeakMap<Value, string>();

/** A text that is equal for values that print the same. */
export function identityOf(value: Value): string {
  const known = IDENTITIES.get(value);
  if (known !== undefined) return known;
  const identity = JSON.stringify(value, (key, member: unknown) => (key === 'schema' ? undefined : member));
  IDENTITIES.set(value, identity);
  return identity;
}

export function isSame(left: Value, right: Value): boolean {
  return identityOf(left) === identityOf(right);
}

/** The value, or an absent one if it cannot be converted. */
export function orAbsent(convert: () => Value): Value {
  try {
    return convert();
  } catch (error) {
    if (error instanceof Unconvertible) return ABSENT;
    throw error;
  }
}
