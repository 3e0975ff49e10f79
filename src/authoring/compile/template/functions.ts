import type { FunctionName } from '../../expr/nodes.js';
import { NO_VALUE_SCHEMA, unifySchemas } from '../unify.js';
import { invoke, present, quote, type Code } from './code.js';
import { COLLECTION_WRITERS } from './collection-functions.js';
import { NETWORK_WRITERS } from './network-functions.js';
import {
  accumulate,
  asTest,
  asText,
  binary,
  direct,
  NO_OPERAND,
  unary,
  type Print,
  type TemplateOperand,
} from './operands.js';
import { TEXT_WRITERS } from './text-functions.js';
import { valuesOf } from '../../../core/model/schema-paths.js';

/** Code that compares two values, as JSON where Go's `eq` fails: on lists, and on an integer against a fraction. */
function equal(left: Pick<TemplateOperand, 'code' | 'schema'>, right: Pick<TemplateOperand, 'code' | 'schema'>): Code {
  const plain = [left, right].every(({ schema }) => schema?.type === 'string' || schema?.type === 'boolean');
  return invoke('eq', ...[left, right].map(({ code }) => (plain ? code : invoke('mustToJson', code))));
}

const compare =
  (name: string): Print =>
  (args) =>
    invoke(name, ...args.map(({ code }) => invoke('float64', code)));

/** Calls a sprig function such as `add`, or its `f` form where an operand can have a fraction. */
function arithmetic(name: string, args: readonly TemplateOperand[]): Code {
  return invoke(
    args.every(({ schema }) => schema?.type === 'integer') ? name : `${name}f`,
    ...args.map(({ code }) => code),
  );
}

const extreme =
  (name: string): Print =>
  ([first = NO_OPERAND, ...others], writer) => {
    const orFirst = (other: TemplateOperand): TemplateOperand => {
      if (!other.optional) return other;
      const value = writer.reusable(other.code);
      return { ...other, code: invoke('ternary', value, base.code, present(value)) };
    };
    const base = others.some(({ optional }) => optional) ? { ...first, code: writer.reusable(first.code) } : first;
    return arithmetic(name, [base, ...others.map(orFirst)]);
  };

const text: Print = (args, writer) => {
  const fixed = ({ node }: TemplateOperand): string | undefined =>
    node.op === 'literal' && typeof node.value === 'string' ? node.value : undefined;
  const values = args.filter((arg) => fixed(arg) === undefined).map((arg) => asText(arg, writer));
  if (values.length === 0) return quote(args.map(fixed).join(''));
  if (args.length === 1) return values.join('');
  return invoke('printf', quote(args.map((arg) => fixed(arg)?.replaceAll('%', '%%') ?? '%s').join('')), ...values);
};

const HASH_LENGTH = 12;

const hashOf = (identity: readonly TemplateOperand[]): Code =>
  `(list ${identity.map(({ code }) => code).join(' ')} | mustToJson | sha256sum | trunc ${HASH_LENGTH})`;

/** Stored state: a change to this formula renames every cloud resource. */
const cloudName: Print = ([maxLength = NO_OPERAND, separator = NO_OPERAND, readable = NO_OPERAND, ...identity]) => {
  const room = Number(maxLength.code) - HASH_LENGTH - (separator.code === '""' ? 0 : 1);
  const slug = `(regexReplaceAll "[^a-z0-9]+" (lower ${readable.code}) ${separator.code} | trunc ${room} | trimSuffix "-")`;
  return `(print\n  ${slug}\n  ${separator.code}\n  ${hashOf(identity)})`;
};

/** Stored state too. It is a DNS subdomain of at most 63 characters, which OpenTofu's `kubernetes` backend needs. */
const stateName: Print = ([readable = NO_OPERAND, ...identity]) => {
  const slug = `(regexReplaceAll "[^a-z0-9.]+" (lower ${readable.code}) "-" | trunc ${63 - HASH_LENGTH - 1})`;
  return `(regexReplaceAll "[.-]*[.][.-]*" (print\n  ${slug}\n  "."\n  ${hashOf(identity)}) ".")`;
};

const orEmpty = ({ code, optional }: TemplateOperand): Code => (optional ? invoke('or', code, 'list') : code);

export const FUNCTION_WRITERS: Readonly<Record<FunctionName, Print>> = {
  ...COLLECTION_WRITERS,
  ...NETWORK_WRITERS,
  ...TEXT_WRITERS,
  eq: binary(equal),
  isPresent: unary(({ code }) => present(code)),
  not: unary((value) => invoke('not', asTest(value))),
  and: (args) => invoke('and', ...args.map(asTest)),
  or: (args) => invoke('or', ...args.map(asTest)),
  gt: compare('gt'),
  gte: compare('ge'),
  lt: compare('lt'),
  lte: compare('le'),
  add: (args) => arithmetic('add', args),
  sub: (args) => arithmetic('sub', args),
  mul: (args) => arithmetic('mul', args),
  // A statement of its own, so that it fails only in a branch that is taken.
  div: (args, writer) => writer.declare(direct('divf')(args, writer)),
  mod: (args, writer) => writer.declare(direct('mod')(args, writer)),
  min: extreme('min'),
  max: extreme('max'),
  floor: unary(({ code }) => invoke('int64', invoke('floor', code))),
  ceil: unary(({ code }) => invoke('int64', invoke('ceil', code))),
  text,
  lower: direct('lower'),
  upper: direct('upper'),
  replace: ([value, ...rest], writer) => direct('replace')([...rest, value ?? NO_OPERAND], writer),
  split: binary((value, separator) => invoke('splitList', separator.code, value.code)),
  join: binary(({ code, schema }, separator, writer) => {
    if (schema?.items?.type === 'string') return invoke('join', separator.code, code);
    const texts = accumulate(writer, 'list', code, (result, _, item, body) => {
      body.assign(result, invoke('append', result, asText({ code: item, schema: schema?.items }, body)));
    });
    return invoke('join', separator.code, texts);
  }),
  toJson: direct('mustToJson'),
  base64: direct('b64enc'),
  fromBase64: direct('b64dec'),
  textValues: unary(({ code, schema }, writer) => {
    const values = unifySchemas([valuesOf(schema) ?? NO_VALUE_SCHEMA, ...Object.values(schema?.properties ?? {})]);
    if (values?.type === 'string') return code;
    return accumulate(writer, 'dict', code, (result, key, value, body) =>
      body.action(`$_ := set ${result} ${key} ${asText({ code: value }, body)}`),
    );
  }),
  base64Values: unary(({ code }, writer) =>
    accumulate(writer, 'dict', code, (result, key, value, body) =>
      body.action(`$_ := set ${result} ${key} (b64enc ${value})`),
    ),
  ),
  // The letters and the digit meet the rules on password complexity, whatever is drawn.
  randomPassword: (_, writer) => writer.declare('(printf "%sAa1" (randAlphaNum 29))'),
  cloudName,
  stateName,
  includes: binary((items, item, writer) => {
    if (item.schema?.type === 'string') return invoke('has', item.code, orEmpty(items));
    return accumulate(writer, 'false', items.code, (found, _, other, body) => {
      if (writer.isTerse) body.assign(found, invoke('or', found, equal({ code: other }, item)));
      else body.branch(equal({ code: other }, item))[0].assign(found, 'true');
    });
  }),
  count: unary((collection) => invoke('len', orEmpty(collection))),
  // sprig's concat gives null for empty lists.
  concat: (args) => invoke('or', invoke('concat', ...args.map(orEmpty)), 'list'),
  without: direct('without'),
  entries: unary(({ code }, writer) =>
    accumulate(writer, 'list', code, (result, key, value, body) => {
      body.assign(result, `(append ${result} (dict "key" ${key} "value" ${value}))`);
    }),
  ),
  // sprig's merge takes false, 0 and "" for missing.
  merge: (args, writer) => {
    const result = writer.declare('dict');
    const [key, value] = [writer.temporary('key'), writer.temporary('value')];
    const maps = args.filter(({ code }) => !writer.isTerse || code !== 'dict');
    for (const { code } of maps) writer.loop(`${key}, ${value}`, code).action(`$_ := set ${result} ${key} ${value}`);
    return result;
  },
  pending: unary(({ code }, writer) => {
    writer.waitUnless('false').assign('$waitsFor', invoke('append', '$waitsFor', code));
    return '$absent';
  }),
  nonEmpty: unary(({ code }) => invoke('or', code, '$absent')),
};
