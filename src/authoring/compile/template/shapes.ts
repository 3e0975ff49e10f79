import type { SchemaType } from '../../../core/model/openapi.js';
import { valuesOf } from '../../../core/model/schema-paths.js';
import type { ValueInfo } from '../analysis.js';
import { describePath } from '../schema-paths.js';
import { access, invoke, list, present, quote, type Code } from './code.js';
import type { Writer } from './writer.js';

export const REQUIRE_TEXT = `
{{- define "requireText" }}
  {{- if not (and (kindIs "string" (first .)) (first .)) }}{{ fail (printf "%s must be text, and not empty." (last .)) }}{{ end }}
{{- end }}`;

const GO_KINDS: Readonly<Record<SchemaType, readonly [description: string, ...kinds: string[]]>> = {
  string: ['text', 'string'],
  boolean: ['true or false', 'bool'],
  integer: ['a whole number', 'int64'],
  number: ['a number', 'int64', 'float64'],
  array: ['a list', 'slice'],
  object: ['a map', 'map'],
};

interface Shape extends ValueInfo {
  /** The template made the value, so a whole number in it can be any of Go's kinds of number. */
  readonly isComputed?: boolean;
}

/** Writes checks of a value that no API server has validated: an EnvironmentConfig's data, or a raw expression's result. */
export function expectShape(code: Code, { schema, optional, isComputed }: Shape, label: string, outer: Writer): void {
  if (schema?.type === undefined) return;
  const writer = optional ? outer.branch(present(code))[0] : outer;
  const must = (test: Code, what: string): void =>
    writer.branch(invoke('not', test))[0].action(`fail ${quote(`${label} must be ${what}.`)}`);
  const [description, ...kinds] = GO_KINDS[schema.type];
  const isKind = kinds.map((kind) => invoke('kindIs', quote(kind), code));
  if (isComputed && kinds.includes('int64')) isKind.push(`(kindIs "int" ${code})`);
  if (isComputed && schema.type === 'integer')
    isKind.push(`(and (kindIs "float64" ${code}) (eq ${code} (floor ${code})))`);
  const least = schema.minLength ?? schema.minItems ?? 0;
  const hasKind = isKind.length === 1 ? isKind.join('') : invoke('or', ...isKind);
  if (least > 1 && schema.type === 'array')
    must(`(and ${hasKind} (ge (len ${code}) ${least}))`, `a list of at least ${least} items`);
  else if (least > 0 && schema.type === 'string') writer.action(`template "requireText" list ${code} ${quote(label)}`);
  else if (least > 0) must(invoke('and', hasKind, code), `${description}, and not empty`);
  else must(hasKind, description);
  if (schema.pattern !== undefined) must(invoke('regexMatch', quote(schema.pattern), code), `like ${schema.pattern}`);
  if (schema.enum) {
    const values = schema.enum.map((value) => JSON.stringify(value));
    must(invoke('has', invoke('mustToJson', code), list(values.map(quote))), `one of ${values.join(', ')}`);
  }
  for (const key of Object.keys(schema.properties ?? {})) {
    const field = describePath(schema, [key]);
    expectShape(access(code, [key], true), { ...field, isComputed }, `${label}.${key}`, writer);
  }
  const items = schema.items ?? valuesOf(schema);
  if (items?.type === undefined) return;
  const item = writer.temporary('item');
  expectShape(item, { schema: items, optional: false, isComputed }, `${label}[*]`, writer.loop(item, code));
}
