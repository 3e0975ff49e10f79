// Says each transform of a patch with the library's functions.
import { matchesPattern } from '../../../apiserver/schema/pattern.js';
import type { OpenApiSchema, SchemaType } from '../../../core/model/openapi.js';
import { valuesOf } from '../../../core/model/schema-paths.js';
import type {
  Dialect,
  MatchTransform,
  Patch,
  StringOperation,
  Transform,
} from '../../../simulator/functions/patch-and-transform/model.js';
import { ABSENT, anyOf, BOOLEAN, isOptional, never, partsOf, presenceOf, schemaOf, strict, TEXT } from './value.js';
import { Unconvertible, valueOf, when, type Value } from './value.js';

const INTEGER: OpenApiSchema = { type: 'integer' };
const NUMBER: OpenApiSchema = { type: 'number' };
const VERB = /%(?:\[(\d+)\])?([-+# 0]*\d*(?:\.\d*)?)(.?)/gs;
/** From here on, Go's `%v` gives a float an exponent. */
const FIRST_WITH_EXPONENT = 1e6;
/** The text that Go's parsers take. */
const VALID = {
  integer: '^[+-]?[0-9]+$',
  number: '^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]+)?$',
  boolean: '^([01tfTF]|[Tt]rue|TRUE|[Ff]alse|FALSE)$',
  base64: '^[\\r\\n]*(([A-Za-z0-9+/][\\r\\n]*){4})*(([A-Za-z0-9+/][\\r\\n]*){2}[A-Za-z0-9+/=]=[\\r\\n]*)?$',
};

const READS_NULL = 'It transforms a value that can be null, which a template takes for a missing one.';

/** The transforms of one patch. */
export class Transformer {
  /** The function has every number as a float64 until a transform converts it. */
  #hasFloats: boolean;
  /** A clamp gives its bound as an int64, and passes a float64 on as it is. */
  #bound: number | undefined;
  /** The last transform is a `match` that gives null for some value. That is said as an absent value. */
  givesNull = false;

  /** `onFailure` is what a value that a transform cannot take does: stop the Composition, hold the field, or skip the patch. */
  constructor(
    private readonly dialect: Dialect,
    private readonly onFailure: 'fail' | 'hold' | 'skip',
    private readonly source: string,
    from: Patch['from'],
  ) {
    // A whole number that a patch has written into the environment is an int64.
    this.#hasFloats = dialect === 'function' && from !== 'environment';
  }

  apply(input: Value, transform: Transform): Value {
    if (input.op === 'absent') return input;
    if (this.givesNull || schemaOf(input)?.nullable) throw new Unconvertible(READS_NULL, transform.at);
    const type = schemaOf(input)?.type;
    const needs = (...types: readonly SchemaType[]): void => {
      if (type !== undefined && !types.includes(type))
        throw new Unconvertible(`The ${transform.type} transform fails on a value of the type ${type}.`, transform.at);
    };
    switch (transform.type) {
      case 'invalid':
        throw new Unconvertible(`The transform always fails: ${transform.problem}.`, transform.at);
      case 'map': {
        needs('string');
        this.#hasFloats = true;
        const isComplete = schemaOf(input)?.enum?.every(
          (key) => typeof key === 'string' && Object.hasOwn(transform.pairs, key),
        );
        const needsDefault = isComplete === false || (isComplete === undefined && this.onFailure !== 'fail');
        return lookUp(
          input,
          valueOf(transform.pairs),
          needsDefault ? this.#failure('has no entry in its map') : undefined,
        );
      }
      case 'match':
        needs('string');
        this.#hasFloats = true;
        this.givesNull = canGiveNull(input, transform);
        return matched(input, transform);
      case 'math': {
        needs('integer', 'number');
        const { operation, operand, at } = transform;
        if (operation !== 'Multiply') {
          const isExact = type === 'integer' || (operation === 'ClampMin' ? operand > 0 : operand < 0);
          if (!isExact) throw new Unconvertible('A clamp compares only the whole part of a fraction.', at);
          if (this.#hasFloats) this.#bound = operand;
        }
        const name = ({ Multiply: 'mul', ClampMin: 'max', ClampMax: 'min' } as const)[operation];
        return strict(name, type === 'integer' ? INTEGER : NUMBER, input, valueOf(operand));
      }
      case 'string':
        return this.#onText(input, transform);
      case 'convert':
        return this.#convert(input, type, transform);
    }
  }

  /** `fmt.Sprintf`, as a template literal where that gives the same. */
  format(pattern: string, inputs: readonly Value[]): Value {
    if (inputs.some((input) => schemaOf(input)?.nullable)) throw new Unconvertible(READS_NULL);
    const parts: Value[] = [];
    const used = new Set<Value | undefined>();
    let [end, next, isExact] = [0, 0, true];
    for (const { 0: verb, 1: position, 2: flags, 3: letter, index } of pattern.matchAll(VERB)) {
      parts.push(valueOf(pattern.slice(end, index) + (verb === '%%' ? '%' : '')));
      end = index + verb.length;
      if (verb === '%%') continue;
      if (position !== undefined) next = Number(position) - 1;
      const input = inputs[next++];
      used.add(input);
      if (this.#bound !== undefined && (verb !== '%v' || Math.abs(this.#bound) >= FIRST_WITH_EXPONENT))
        throw new Unconvertible('After a clamp, the format gets an int64 for some values and a float64 for others.');
      if (input && this.#printsAsText(input, `${flags}${letter}`)) parts.push(input);
      else isExact = false;
    }
    this.#bound = undefined;
    if (isExact && inputs.every((input) => used.has(input))) return joinedText([...parts, valueOf(pattern.slice(end))]);
    return strict('format', TEXT, valueOf(pattern), ...inputs.map((input) => this.#asGoHasIt(input)));
  }

  #printsAsText(input: Value, verb: string): boolean {
    const schema = schemaOf(input) ?? {};
    const { type } = schema;
    if (schema['x-kubernetes-int-or-string']) return verb === 'v' && !this.#hasFloats;
    if (type === undefined) return ['s', 'v', 't', ...(this.#hasFloats ? [] : ['d'])].includes(verb);
    if (type === 'string' || type === 'boolean') return verb === 'v' || verb === (type === 'string' ? 's' : 't');
    if (type !== 'integer') return false;
    if (!this.#hasFloats) return verb === 'd' || verb === 'v';
    return verb === '.0f' || (verb === 'v' && isSmall(schema));
  }

  #asGoHasIt(input: Value): Value {
    if (!this.#hasFloats) return input;
    if (['integer', 'number'].includes(schemaOf(input)?.type ?? '')) return sprig('float64', NUMBER, input);
    if (holdsLargeNumber(schemaOf(input)))
      throw new Unconvertible('It prints a number in this value as a float64, so a million is 1e+06.');
    return input;
  }

  #failure(problem: string): Value {
    if (this.onFailure === 'skip') return ABSENT;
    return this.onFailure === 'hold'
      ? never('pending', `a valid ${this.source}`)
      : never('fail', `${this.source} ${problem}.`);
  }

  /** `value`, if `text` matches the pattern, where a failure does not stop the Composition. */
  #guarded(text: Value, pattern: string, value: Value): Value {
    return this.onFailure === 'fail' ? value : this.#checked(text, pattern, value, '');
  }

  /** The same for a function that makes up a result where the transform fails. */
  #checked(text: Value, pattern: string, value: Value, problem: string): Value {
    const isValid = strict('matches', BOOLEAN, text, valueOf(pattern));
    return when(presenceOf(text), when(isValid, value, this.#failure(problem)));
  }

  #onText(input: Value, operation: StringOperation): Value {
    const text = (): Value => (schemaOf(input)?.type === 'string' ? input : this.format('%v', [input]));
    const hashed = (): Value => (isCollection(input) ? strict('toJson', TEXT, input) : asText(input));
    switch (operation.operation) {
      case 'Format':
        return this.format(operation.fmt, [input]);
      case 'TrimPrefix':
      case 'TrimSuffix':
        return strict(
          operation.operation === 'TrimPrefix' ? 'trimPrefix' : 'trimSuffix',
          TEXT,
          text(),
          valueOf(operation.trim),
        );
      case 'Replace':
        return strict('replace', TEXT, text(), valueOf(operation.search), valueOf(operation.replace));
      case 'Regexp': {
        const otherwise = this.onFailure === 'fail' ? [] : [this.#failure('')];
        const group = operation.group === 0 && otherwise.length === 0 ? [] : [valueOf(operation.group)];
        const args = [text(), valueOf(operation.match), ...group, ...otherwise];
        return { op: 'call', name: 'extract', args, schema: TEXT, optional: args.some(isOptional) };
      }
      case 'Join':
        if (this.dialect === 'function' && Buffer.byteLength(operation.separator) > 1)
          throw new Unconvertible('The function leaves a part of a separator of several characters at the end.');
        return strict('join', TEXT, this.#asGoHasIt(input), valueOf(operation.separator));
      case 'Convert':
        return {
          ToUpper: () => strict('upper', TEXT, text()),
          ToLower: () => strict('lower', TEXT, text()),
          ToJson: () => strict('toJson', TEXT, input),
          ToBase64: () => strict('base64', TEXT, text()),
          FromBase64: () => this.#checked(text(), VALID.base64, sprig('b64dec', TEXT, text()), 'is not base64'),
          ToSha1: () => sprig('sha1sum', TEXT, hashed()),
          ToSha256: () => strict('sha256', TEXT, hashed()),
          ToSha512: () => sprig('sha512sum', TEXT, hashed()),
          ToAdler32: () => sprig('adler32sum', TEXT, hashed()),
        }[operation.convert]();
    }
  }

  #convert(input: Value, type: SchemaType | undefined, transform: Transform & { readonly type: 'convert' }): Value {
    const { toType, format, at } = transform;
    this.#hasFloats = toType === 'float64' || format === 'json';
    this.#bound = undefined;
    const isText = type === 'string' || type === undefined;
    if (format === 'json' && isText && (toType === 'object' || toType === 'array'))
      return sprig('mustFromJson', undefined, asText(input));
    if (format !== 'none' || isCollection(input) || toType === 'object' || toType === 'array')
      throw new Unconvertible(`No function of a template converts this value to ${toType} as the patch does.`, at);
    if (toType === 'string') return asText(input);
    if (toType === 'bool') {
      if (isText) return this.#guarded(asText(input), VALID.boolean, strict('toBoolean', BOOLEAN, asText(input)));
      return type === 'boolean'
        ? input
        : when(presenceOf(input), { ...strict('eq', BOOLEAN, input, valueOf(1)), optional: false } as Value);
    }
    if (type === 'boolean') return when(presenceOf(input), when(input, valueOf(1), valueOf(0)));
    if (toType === 'float64' && !isText) return input;
    if (toType === 'float64')
      return this.#checked(asText(input), VALID.number, sprig('float64', NUMBER, asText(input)), 'is not a number');
    if (!isText) return type === 'integer' ? input : sprig('int64', INTEGER, input);
    return this.#guarded(asText(input), VALID.integer, strict('toInteger', INTEGER, asText(input)));
  }
}

function isCollection(value: Value): boolean {
  return ['object', 'array'].includes(schemaOf(value)?.type ?? '');
}

function isSmall({ enum: values, maximum = Infinity, minimum = -Infinity }: OpenApiSchema): boolean {
  return (values ?? [maximum, minimum]).every((value) => Math.abs(Number(value)) < FIRST_WITH_EXPONENT);
}

function holdsLargeNumber(schema: OpenApiSchema | undefined): boolean {
  if (!schema) return false;
  if (schema['x-kubernetes-int-or-string']) return true;
  if (schema.type === 'integer' || schema.type === 'number') return !isSmall(schema);
  return [schema.items, valuesOf(schema), ...Object.values(schema.properties ?? {})].some(holdsLargeNumber);
}

function canGiveNull(input: Value, { patterns, fallbackTo, fallbackValue }: MatchTransform): boolean {
  if (patterns.some(({ result }) => result === null)) return true;
  if (fallbackTo === 'Input' || (fallbackValue ?? null) !== null) return false;
  const isTaken = (value: unknown): boolean =>
    patterns.some(({ type, text }) => (type === 'regexp' ? matchesPattern(text, String(value)) : text === value));
  const takesAll = patterns.some(({ type, text }) => type === 'regexp' && /^\^?\.\*$/.test(text));
  return !takesAll && !schemaOf(input)?.enum?.every(isTaken);
}

function sprig(name: string, schema: OpenApiSchema | undefined, input: Value): Value {
  return strict('sprig', schema, valueOf(name), input);
}

function asText(value: Value): Value {
  return schemaOf(value)?.type === 'string' ? value : strict('text', TEXT, value);
}

function joinedText(all: readonly Value[]): Value {
  const parts = all
    .flatMap((part) => (part.op === 'call' && part.name === 'text' ? part.args : [part]))
    .filter((part) => part.op !== 'literal' || part.value !== '');
  const [only] = parts;
  if (parts.every((part) => part.op === 'literal')) return valueOf(parts.map(({ value }) => String(value)).join(''));
  return only && parts.length === 1 ? asText(only) : strict('text', TEXT, ...parts);
}

function lookUp(subject: Value, table: Value, otherwise?: Value): Value {
  const rows = [...partsOf(table), ...(otherwise ? [otherwise] : [])];
  const args = [subject, table, ...(otherwise ? [otherwise] : [])];
  const optional = isOptional(subject) || (otherwise !== subject && otherwise?.op === 'absent');
  return { op: 'call', name: 'match', args, schema: anyOf(rows), optional };
}

function matched(input: Value, { patterns, fallbackTo, fallbackValue }: MatchTransform): Value {
  const invalid = patterns.find(({ type }) => type === 'invalid');
  if (invalid) throw new Unconvertible(`The pattern always fails: ${invalid.text}.`, invalid.at);
  // A null removes a field, as leaving it out does.
  const result = (json: typeof fallbackValue): Value => (json === undefined || json === null ? ABSENT : valueOf(json));
  const fallback = fallbackTo === 'Input' ? input : result(fallbackValue);
  if (patterns.every(({ type, result: row }) => type === 'literal' && row !== null)) {
    const firsts = patterns.filter(({ text }, at) => patterns.findIndex((other) => other.text === text) === at);
    return lookUp(input, valueOf(Object.fromEntries(firsts.map(({ text, result: row }) => [text, row]))), fallback);
  }
  const chosen = patterns.reduceRight(
    (otherwise, { type, text, result: row }) =>
      when(strict(type === 'literal' ? 'eq' : 'matches', BOOLEAN, input, valueOf(text)), result(row), otherwise),
    fallback,
  );
  return when(presenceOf(input), chosen);
}
