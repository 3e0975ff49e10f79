// Makes converted values pass the type checker: it declares the types of what no class describes, and marks the rest.
import { isOpen } from '../../../authoring/compile/schema-paths.js';
import { isBelow, type FieldPath } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { namedField, valuesOf } from '../../../core/model/schema-paths.js';
import { objectType, prefixed, suffixed, type SourceCode } from '../../codegen/layout.js';
import { hasTypedDefault } from '../fields.js';
import { OBSERVED } from '../patches/resource-parts.js';
import { BOOLEAN, everyPart, isCall, isOptional, mapParts, partsOf, schemaOf, TEXT } from '../patches/value.js';
import type { Operation, Root, Value, ValueOf } from '../patches/value.js';

type Schema = OpenApiSchema | undefined;
type Read = ValueOf<'read'>;

const NUMBER: OpenApiSchema = { type: 'number' };
const ANY_MAP: OpenApiSchema = { type: 'object', additionalProperties: {} };
/** Text, a number or a boolean. No real schema has this format. */
export const SCALAR: OpenApiSchema = { type: 'string', format: 'scalar' };

/** The type of each function's first argument, where it takes only one. */
const TAKES: Partial<Record<Operation, OpenApiSchema>> = {
  ...Object.fromEntries(
    [
      'lower',
      'upper',
      'base64',
      'sha256',
      'replace',
      'extract',
      'matches',
      'trimPrefix',
      'trimSuffix',
      'toInteger',
      'toBoolean',
    ].map((name) => [name, TEXT]),
  ),
  mul: NUMBER,
  min: NUMBER,
  max: NUMBER,
  join: { type: 'array', items: SCALAR },
};

/** How far the types of a read's root describe its path. */
export interface TypedPart {
  /** For each of the steps that they describe, whether it is taken with `at`. */
  readonly steps: readonly boolean[];
  readonly schema: Schema;
  readonly optional: boolean;
}

export class Typing {
  readonly #reads: readonly Read[];
  /** The type that each untyped read is declared with. */
  readonly #declared = new Map<string, OpenApiSchema>();

  /** `schemaOfRoot` is undefined where the module declares the root's type itself. */
  constructor(
    values: readonly Value[],
    private readonly schemaOfRoot: (root: Root) => Schema,
  ) {
    this.#reads = values.flatMap(everyPart).filter((part) => part.op === 'read');
  }

  /** The value, with `unchecked` around each part that the type checker would not take for `wanted`. */
  fit(value: Value, wanted: Schema, mayBeAbsent = true): Value {
    const fitted = this.#fitParts(value, wanted);
    return mayBeAbsent || !wanted?.type || !this.#canBeUndefined(fitted) ? fitted : unchecked(fitted);
  }

  typedPart({ root, path }: Read): TypedPart {
    const isWaiting = root.from === 'resource' && root.waits;
    let schema = root.from === 'resource' && path[0] === 'metadata' ? OBSERVED : this.schemaOfRoot(root);
    let optional = root.from !== 'composite' && !isWaiting;
    const steps: boolean[] = [];
    for (const step of path) {
      const field = schema && typeof step === 'string' ? namedField(schema, step) : undefined;
      const entry = typeof step === 'number' ? schema?.items : schema?.properties ? undefined : valuesOf(schema);
      if (!field && !entry) break;
      const isThere = field && !field.nullable && (schema?.required?.includes(String(step)) || hasTypedDefault(field));
      optional ||= !field || (!isWaiting && (!isThere || path[0] === 'status'));
      steps.push(!field);
      schema = field ?? entry;
    }
    return { steps, schema, optional };
  }

  /** The type that the module declares for a root, from all that is read of it. Undefined if nothing is. */
  declarationOf(isRoot: (root: Root) => boolean, mark: '' | '?'): SourceCode | undefined {
    const own = this.#reads.filter((read) => isRoot(read.root) && this.typedPart(read).steps.length === 0);
    return own.length === 0 ? undefined : this.#shape(own, 0, mark);
  }

  /** The type of the free-form value that a read goes into. */
  freeFormType(read: Read): SourceCode {
    return this.#shape([read], this.typedPart(read).steps.length, '?');
  }

  #shape(reads: readonly Read[], depth: number, mark: '' | '?'): SourceCode {
    const deeper = reads.filter(({ path }) => path.length > depth);
    const [first] = deeper;
    if (!first) return typeText(reads[0] && this.#declared.get(keyOf(reads[0])));
    if (typeof first.path[depth] === 'number')
      return suffixed(prefixed('Array<', this.#shape(deeper, depth + 1, mark)), '>');
    const fields = [...new Set(deeper.map(({ path }) => String(path[depth])))];
    const within = (field: string): Read[] => deeper.filter(({ path }) => path[depth] === field);
    return objectType(
      fields.map((field) => [field, this.#shape(within(field), depth + 1, mark)]),
      mark,
    );
  }

  #fitParts(value: Value, wanted: Schema, isFilled = false): Value {
    const kept = (fits: boolean, fitted: Value): Value => (fits ? fitted : unchecked(fitted));
    const isFree = !wanted?.type;
    if (value.op === 'object') {
      const entries = value.entries.map(([key, member]) => {
        const field = wanted && (namedField(wanted, key) ?? valuesOf(wanted));
        const isThere = !wanted?.required?.includes(key) || (isFilled && value.entries.length === 1);
        const isNested = isFilled && member.op === 'object';
        return [key, isNested ? this.#fitParts(member, field, true) : this.fit(member, field, isThere)] as const;
      });
      const isKnown = ([key]: (typeof entries)[number]): boolean =>
        !wanted || isOpen(wanted) || namedField(wanted, key) !== undefined;
      const isWhole = (wanted?.required ?? []).every((key) => entries.some(([name]) => name === key));
      return kept(isFree || (wanted.type === 'object' && isWhole && entries.every(isKnown)), { ...value, entries });
    }
    if (value.op === 'list')
      return kept(
        isFree || wanted.type === 'array',
        mapParts(value, (item) => this.fit(item, wanted?.items)),
      );
    if (value.op === 'absent') return value;
    if (value.op === 'literal' && value.value === null) return kept(isFree, value);
    if (value.op === 'read') return kept(isFree || isAssignable(this.#typeOfRead(value, wanted), wanted), value);
    if (value.op !== 'call') return kept(isFree || isAssignable(schemaOf(value), wanted), value);
    const withArgs = (change: (arg: Value, at: number) => Value): Value => ({ ...value, args: value.args.map(change) });
    switch (value.name) {
      case 'fail':
      case 'pending':
        return value;
      case 'coalesce':
      case 'byPosition':
        return withArgs((arg) => this.fit(arg, wanted));
      case 'omitEmpty':
        return withArgs((arg) => this.#fitParts(arg, wanted, true));
      case 'when':
        return withArgs((arg, at) => this.fit(arg, at === 0 ? BOOLEAN : wanted));
      case 'match':
        return withArgs((arg, at) => {
          if (at === 0) return this.#as(arg, TEXT);
          return at === 1 ? mapParts(arg, (row) => this.fit(row, wanted)) : this.fit(arg, wanted);
        });
      case 'merge':
      case 'deepMerge': {
        const isMap = !isFree && !wanted.properties && valuesOf(wanted)?.type === 'string' && value.name === 'merge';
        const fitted = withArgs((arg) => this.#as(arg, isMap ? wanted : ANY_MAP));
        return kept(isFree || (isMap && !partsOf(fitted).some((arg) => isCall(arg, 'unchecked'))), fitted);
      }
      case 'concat':
      case 'notIn':
        return kept(
          isFree,
          withArgs((arg) => this.#as(arg, { type: 'array', items: {} })),
        );
      default: {
        const [, other] = value.args;
        const first = value.name === 'eq' && other ? { type: schemaOf(other)?.type } : TAKES[value.name];
        const fitted = withArgs((arg, at) =>
          value.name === 'text' ? this.#as(arg, SCALAR) : this.#as(arg, at === 0 ? first : undefined),
        );
        const gives = value.schema?.type === 'integer' ? NUMBER : value.schema;
        return kept(isFree || isAssignable(gives, wanted), fitted);
      }
    }
  }

  /** Fits an argument. A function infers its result from it, so `unchecked` states the type. */
  #as(value: Value, wanted: Schema): Value {
    const fitted = this.fit(value, wanted);
    return isCall(fitted, 'unchecked') ? { ...fitted, schema: wanted } : fitted;
  }

  /** The first place that needs a type for an untyped read decides it. */
  #typeOfRead(read: Read, wanted: OpenApiSchema): Schema {
    const { steps, schema } = this.typedPart(read);
    if (steps.length === read.path.length && read.path.length > 0) return schema;
    const isParent = this.#reads.some(
      (other) => rootName(other.root) === rootName(read.root) && isBelow(other.path, read.path),
    );
    if (isParent) return undefined;
    const declared = this.#declared.get(keyOf(read)) ?? simplified(read.schema?.type ? read.schema : wanted);
    if (declared) this.#declared.set(keyOf(read), declared);
    return declared;
  }

  #canBeUndefined(value: Value): boolean {
    if (value.op === 'read') {
      const { steps, optional } = this.typedPart(value);
      const rest: FieldPath = value.path.slice(steps.length);
      return (
        optional ||
        value.optional ||
        (rest.length > 0 && steps.length > 0) ||
        rest.some((step) => typeof step === 'number')
      );
    }
    if (value.op !== 'call') return isOptional(value);
    if (value.name === 'unchecked' || value.schema === BOOLEAN) return value.optional;
    if (value.name === 'coalesce') return value.args.every((arg) => this.#canBeUndefined(arg));
    const parts = value.name === 'match' ? [...value.args, ...partsOf(value.args[1] ?? value)] : value.args;
    const isAlwaysThere = ['merge', 'deepMerge', 'concat'].includes(value.name);
    return (
      value.optional ||
      value.name === 'byPosition' ||
      (!isAlwaysThere && parts.some((arg) => this.#canBeUndefined(arg)))
    );
  }
}

function unchecked(value: Value): Value {
  return isCall(value, 'unchecked') ? value : { op: 'call', name: 'unchecked', args: [value], optional: false };
}

function rootName(root: Root): string {
  return root.from === 'resource' ? `resource ${root.key}` : root.from;
}

function keyOf({ root, path }: Read): string {
  return JSON.stringify([rootName(root), path]);
}

/** The part of a type that a short declaration can say. */
function simplified(schema: Schema): Schema {
  if (schema?.type === 'array') return { type: 'array', items: simplified(schema.items) };
  if (schema?.type === 'object')
    return schema.properties ? undefined : { type: 'object', additionalProperties: simplified(valuesOf(schema)) ?? {} };
  return schema?.type && { type: schema.type };
}

export function typeText(schema: Schema): string {
  if (schema?.type === 'array') return `${typeText(schema.items)}[]`;
  if (schema?.type === 'object') return `Record<string, ${typeText(valuesOf(schema))}>`;
  return schema?.type === 'integer' ? 'number' : (schema?.type ?? 'unknown');
}

/** Whether the type checker surely takes a value of the type `given` for `wanted`. */
function isAssignable(given: Schema, wanted: Schema): boolean {
  if (wanted?.['x-kubernetes-int-or-string']) return ['string', 'integer', 'number'].includes(given?.type ?? '');
  if (!wanted?.type) return true;
  if (!given?.type) return false;
  if (wanted === SCALAR) return given.type !== 'object' && given.type !== 'array';
  if (typeText({ type: given.type }) !== typeText({ type: wanted.type })) return false;
  if (wanted.enum && !given.enum?.every((value) => wanted.enum?.includes(value))) return false;
  const isFit = (inner: Schema, target: Schema): boolean =>
    (!inner?.nullable || !target?.type) && isAssignable(inner, target);
  if (wanted.type === 'array') return isFit(given.items, wanted.items);
  if (wanted.type !== 'object') return true;
  const fields = Object.entries(given.properties ?? {});
  const values = valuesOf(wanted);
  if (!wanted.properties) {
    if (!values) return wanted['x-kubernetes-preserve-unknown-fields'] === true;
    return !values.type || (fields.length === 0 && isFit(valuesOf(given), values));
  }
  const hasAll = (wanted.required ?? []).every((key) => given.required?.includes(key));
  const fits = ([key, field]: (typeof fields)[number]): boolean =>
    key in (wanted.properties ?? {}) && isFit(field, namedField(wanted, key));
  return hasAll && fields.length > 0 && !isOpen(given) && fields.every(fits);
}
