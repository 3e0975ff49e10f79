import { jsonEqual, valueAt } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { inOrderOf } from '../effects/changes.js';
import { compareBounds } from './bounds.js';
import { compareConstraints } from './constraints.js';
import { EACH, howChanged, keywordChange, quote, type Difference, type NodePair } from './difference.js';
import { compareRules } from './rules.js';

const PRESERVE = 'x-kubernetes-preserve-unknown-fields';
const FREE_FORM: OpenApiSchema = { [PRESERVE]: true, nullable: true };
const UNSUPPORTED = ['$ref', '$schema', 'id', 'definitions', 'dependencies', 'patternProperties', 'additionalItems'];
const WORDING = ['title', 'description', 'example', 'externalDocs'] as const;

/** Every difference between two structural schemas, from the outside in. */
export function compareSchemas(written: NodePair): Difference[] {
  if (jsonEqual(written.base, written.head)) return [];
  const pair = { path: written.path, base: withoutNulls(written.base), head: withoutNulls(written.head) };
  const { base, head } = pair;
  if (typeName(base) !== typeName(head)) {
    const message = `The type changed from ${typeName(base)} to ${typeName(head)}.`;
    const probe = { path: pair.path, before: base, after: head };
    const [from, to] = [typeName(base), typeName(head)];
    return [{ code: 'type-changed', verdict: 'breaking', message, path: pair.path, from, to, probe }];
  }
  return [
    compareWording,
    compareExtensions,
    findUnsupportedKeywords,
    compareBounds,
    compareConstraints,
    compareRules,
    compareFields,
    compareOtherKeys,
    compareItems,
  ].flatMap((compare) => compare(pair));
}

/** Drops the keywords that YAML leaves empty, which the API server takes as not set. */
function withoutNulls(schema: OpenApiSchema): OpenApiSchema {
  const entries: [string, unknown][] = Object.entries(schema);
  return entries.some(([, value]) => value === null)
    ? Object.fromEntries(entries.filter(([, value]) => value !== null))
    : schema;
}

function findUnsupportedKeywords({ path, base, head }: NodePair): Difference[] {
  const refused = [...UNSUPPORTED, ...(Array.isArray(head.enum) ? [] : ['enum'])];
  return refused
    .filter((keyword) => Object.hasOwn(head, keyword) && !jsonEqual(valueAt(base, [keyword]), valueAt(head, [keyword])))
    .map((keyword) => {
      const message = `The API server refuses a CRD with this ${keyword}: ${quote(valueAt(head, [keyword]))}.`;
      return { code: 'invalid-schema', verdict: 'undecided', message, path };
    });
}

function typeName(schema: OpenApiSchema): string {
  return schema['x-kubernetes-int-or-string'] ? 'integer or string' : (schema.type ?? 'any');
}

function compareWording({ path, base, head }: NodePair): Difference[] {
  return WORDING.filter((keyword) => !jsonEqual(base[keyword] ?? '', head[keyword] ?? '')).map((keyword) => ({
    code: 'description-changed',
    verdict: 'safe',
    message: `The ${keyword} changed.`,
    path,
  }));
}

function compareExtensions(pair: NodePair): Difference[] {
  const [merge, embedded] = ['x-kubernetes-map-type', 'x-kubernetes-embedded-resource'] as const;
  const { base, head } = pair;
  return [
    (base[merge] ?? 'granular') !== (head[merge] ?? 'granular') &&
      keywordChange(pair, [merge], 'map-type-changed', 'safe', `The ${merge} ${howChanged(base[merge], head[merge])}.`),
    !base[embedded] !== !head[embedded] &&
      keywordChange(
        pair,
        [embedded],
        'embedded-resource-changed',
        'undecided',
        `The ${embedded} mark ${howChanged(base[embedded], head[embedded])}.`,
      ),
  ].filter((difference) => difference !== false);
}

/** The schema of the keys that `properties` does not name; undefined where they are pruned. */
export function otherKeys(schema: OpenApiSchema): OpenApiSchema | undefined {
  if (typeof schema.additionalProperties === 'object') return schema.additionalProperties;
  return schema.additionalProperties === true || schema[PRESERVE] ? FREE_FORM : undefined;
}

export function fieldOf(schema: OpenApiSchema, name: string): OpenApiSchema | undefined {
  return schema.properties && Object.hasOwn(schema.properties, name) ? schema.properties[name] : undefined;
}

function compareFields(pair: NodePair): Difference[] {
  const named = [pair.base, pair.head].flatMap((schema) => [
    ...Object.keys(schema.properties ?? {}),
    ...(schema.required ?? []),
  ]);
  return [...new Set(named)].flatMap((name) => compareField(pair, name));
}

function compareField(parent: NodePair, name: string): Difference[] {
  const path = [...parent.path, name];
  const [base, head] = [fieldOf(parent.base, name), fieldOf(parent.head, name)];
  if (base && !head) {
    const probe = { path, before: base };
    return [{ code: 'field-removed', verdict: 'breaking', message: 'The field was removed.', path, probe }];
  }
  const presence = [...compareRequired(parent, name, base === undefined), ...compareDefault(parent, name)];
  if (!head) return presence;
  if (base) return [...presence, ...compareSchemas({ path, base, head })];
  const free = otherKeys(parent.base);
  if (free === FREE_FORM && !jsonEqual({ ...head, description: '' }, { ...FREE_FORM, description: '' })) {
    const message = 'The field was added where any value was allowed, and now limits it.';
    return [
      ...presence,
      { code: 'field-added', verdict: 'breaking', message, path, probe: { path, before: free, after: head } },
    ];
  }
  if (presence.length > 0 && !free) return presence;
  const added: Difference = { code: 'field-added', verdict: 'safe', message: 'An optional field was added.', path };
  return [...presence, ...(free && free !== FREE_FORM ? compareSchemas({ path, base: free, head }) : [added])];
}

function compareRequired({ path: parent, base, head }: NodePair, name: string, isNew: boolean): Difference[] {
  const path = [...parent, name];
  const [was, is] = [base.required?.includes(name) ?? false, head.required?.includes(name) ?? false];
  if (was === is) return [];
  if (was) return [{ code: 'field-optional', verdict: 'safe', message: 'The field is no longer required.', path }];
  const message = isNew ? 'A required field was added.' : 'The field is now required.';
  const probe = { path: parent, before: base, after: { ...base, required: [name] } };
  return [{ code: 'field-required', verdict: 'breaking', message, path, probe }];
}

function compareDefault({ path: parent, base, head }: NodePair, name: string): Difference[] {
  const [before, after] = [fieldOf(base, name), fieldOf(head, name)];
  const [from, to] = [before?.default ?? undefined, after?.default ?? undefined];
  if (!after || jsonEqual(from, inOrderOf(from, to, after))) return [];
  const probe = { path: parent, before: base, after: { ...base, properties: { ...base.properties, [name]: after } } };
  const message = before
    ? `The default ${howChanged(from, to)}, which moves the requests that leave the field out.`
    : `A field was added with the default ${quote(to)}, which every existing request takes.`;
  const code = `default-${from === undefined ? 'added' : to === undefined ? 'removed' : 'changed'}`;
  return [{ code, verdict: 'breaking', message, path: [...parent, name], from, to, probe }];
}

function compareOtherKeys(pair: NodePair): Difference[] {
  const [base, head] = [otherKeys(pair.base), otherKeys(pair.head)];
  if (base === head) return [];
  if (base && head && head !== FREE_FORM) return compareMember(pair, base, head);
  const keywords = ['additionalProperties', PRESERVE] as const;
  return head
    ? [
        keywordChange(
          pair,
          keywords,
          'other-keys-allowed',
          verdictOnFreeForm(base),
          `It now keeps ${head === FREE_FORM ? 'any value under ' : ''}keys that it does not name.`,
        ),
      ]
    : [
        keywordChange(
          pair,
          keywords,
          'other-keys-removed',
          'breaking',
          'It no longer keeps keys that it does not name.',
        ),
      ];
}

/** Replacing a schema by free form breaks requests if it had defaults, which they then lose. */
function verdictOnFreeForm(schema: OpenApiSchema | undefined): 'breaking' | 'safe' {
  return JSON.stringify(schema ?? {}).includes('"default":') ? 'breaking' : 'safe';
}

function compareItems(pair: NodePair): Difference[] {
  const [base, head] = [pair.base.items, pair.head.items];
  return base || head ? compareMember(pair, base ?? FREE_FORM, head ?? FREE_FORM) : [];
}

function compareMember({ path: parent }: NodePair, base: OpenApiSchema, head: OpenApiSchema): Difference[] {
  const pair: NodePair = { path: [...parent, EACH], base, head };
  if (jsonEqual(base.default, head.default)) return compareSchemas(pair);
  const message = `The default ${howChanged(base.default, head.default)}.`;
  return [keywordChange(pair, ['default'], 'default-changed', 'breaking', message), ...compareSchemas(pair)];
}
