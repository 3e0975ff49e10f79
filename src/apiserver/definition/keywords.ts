import { didYouMean } from '../../core/findings/suggest.js';
import { isJsonObject } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import type { Place } from './place.js';

interface Kind {
  readonly name: string;
  readonly fits: (value: unknown) => boolean;
}

const isText = (value: unknown): boolean => typeof value === 'string';
const oneOf = (...names: string[]): Kind => ({
  name: names.join(', '),
  fits: (value) => names.includes(value as string),
});
const listOf = (item: Kind, name: string): Kind => ({
  name,
  fits: (value) => Array.isArray(value) && value.every(item.fits),
});

const ANY: Kind = { name: 'a value', fits: (value) => value !== null };
const TEXT: Kind = { name: 'a string', fits: isText };
const FLAG: Kind = { name: 'true or false', fits: (value) => typeof value === 'boolean' };
const NUMBER: Kind = { name: 'a number', fits: Number.isFinite };
const COUNT: Kind = {
  name: 'a whole number, 0 or more',
  fits: (value) => Number.isSafeInteger(value) && Number(value) >= 0,
};
const SCHEMA: Kind = { name: 'a schema', fits: isJsonObject };
const SCHEMAS = listOf(SCHEMA, 'a list of schemas');
const NAMES = listOf(TEXT, 'a list of field names');

const RULE_MEMBERS = new Map<string, Kind>([
  ...['rule', 'message', 'messageExpression', 'fieldPath'].map((name) => [name, TEXT] as const),
  ['reason', oneOf('FieldValueInvalid', 'FieldValueForbidden', 'FieldValueRequired', 'FieldValueDuplicate')],
  ['optionalOldSelf', FLAG],
]);
const RULE: Kind = {
  name: 'a rule',
  fits: (value) =>
    isJsonObject(value) &&
    'rule' in value &&
    Object.entries(value).every(([name, member]) => RULE_MEMBERS.get(name)?.fits(member)),
};
const RULES = listOf(
  RULE,
  `a list of rules, each with the text of its rule and no more than ${[...RULE_MEMBERS.keys()].slice(1).join(', ')}`,
);

const NUMBERS = ['integer', 'number'];

/** What each keyword holds, and the types that it has an effect on. */
const KEYWORDS = new Map<string, readonly [Kind, ...string[]]>([
  ['type', [oneOf('object', 'array', 'string', 'integer', 'number', 'boolean')]],
  ['title', [TEXT]],
  ['description', [TEXT]],
  ['example', [ANY]],
  [
    'externalDocs',
    [{ name: '{ url, description }', fits: (value) => isJsonObject(value) && Object.values(value).every(isText) }],
  ],
  ['default', [ANY]],
  ['nullable', [FLAG]],
  ['enum', [{ name: 'a list of one or more values', fits: (value) => Array.isArray(value) && value.length > 0 }]],
  ['format', [TEXT]],
  ['pattern', [TEXT, 'string']],
  ['minLength', [COUNT, 'string']],
  ['maxLength', [COUNT, 'string']],
  ['minimum', [NUMBER, ...NUMBERS]],
  ['maximum', [NUMBER, ...NUMBERS]],
  ['exclusiveMinimum', [FLAG, ...NUMBERS]],
  ['exclusiveMaximum', [FLAG, ...NUMBERS]],
  ['multipleOf', [{ name: 'a number above 0', fits: (value) => NUMBER.fits(value) && Number(value) > 0 }, ...NUMBERS]],
  ['items', [SCHEMA, 'array']],
  ['minItems', [COUNT, 'array']],
  ['maxItems', [COUNT, 'array']],
  ['uniqueItems', [FLAG]],
  [
    'properties',
    [
      {
        name: 'a schema for each field',
        fits: (value) => isJsonObject(value) && Object.values(value).every(isJsonObject),
      },
      'object',
    ],
  ],
  ['additionalProperties', [{ name: 'a schema', fits: (value) => SCHEMA.fits(value) || FLAG.fits(value) }, 'object']],
  ['required', [NAMES, 'object']],
  ['minProperties', [COUNT, 'object']],
  ['maxProperties', [COUNT, 'object']],
  ['allOf', [SCHEMAS]],
  ['anyOf', [SCHEMAS]],
  ['oneOf', [SCHEMAS]],
  ['not', [SCHEMA]],
  ['x-kubernetes-validations', [RULES]],
  ['x-kubernetes-preserve-unknown-fields', [{ name: 'true', fits: (value) => value === true }]],
  ['x-kubernetes-embedded-resource', [FLAG]],
  ['x-kubernetes-int-or-string', [FLAG]],
  ['x-kubernetes-list-type', [oneOf('atomic', 'set', 'map'), 'array']],
  ['x-kubernetes-list-map-keys', [NAMES, 'array']],
  ['x-kubernetes-map-type', [oneOf('atomic', 'granular'), 'object']],
]);

const ALTERNATIVES = new Map([
  ['examples', 'Use .meta({ example }), with one value.'],
  ['deprecated', 'Say so in .describe(), or deprecate the version.'],
  ['readOnly', 'Use immutable(), or move the field to the status.'],
]);

/** Whether `value` is what the keyword holds. False for a keyword that Kubernetes does not have. */
export function isKeywordValue(keyword: string, value: unknown): boolean {
  return KEYWORDS.get(keyword)?.[0].fits(value) ?? false;
}

/** Checks one node's own keywords. False when one is so malformed that the node cannot be read any further. */
export function checkKeywords(schema: OpenApiSchema, place: Place): boolean {
  let isReadable = true;
  for (const [keyword, value] of Object.entries(schema)) {
    const [kind, ...types] = KEYWORDS.get(keyword) ?? [undefined];
    const name = JSON.stringify(keyword);
    if (!kind) {
      const message = `A Kubernetes schema has no keyword ${name}.${didYouMean(keyword, KEYWORDS.keys())}`;
      place.report({ code: 'unknown-keyword', message, fix: ALTERNATIVES.get(keyword) ?? 'Remove it.' });
    } else if (!kind.fits(value)) {
      const message = `The value of ${name} is not one that Kubernetes accepts.`;
      place.report({ code: 'invalid-keyword', message, found: JSON.stringify(value), expected: kind.name });
      isReadable = false;
    } else if (types.length > 0 && schema.type !== undefined && !types.some((type) => type === schema.type)) {
      const message = `${name} is for the type ${types.join(' or ')}, and this field's type is ${schema.type}.`;
      place.report({ code: 'misplaced-keyword', message, fix: 'Remove it, or change the type.' });
    }
  }
  return isReadable;
}
