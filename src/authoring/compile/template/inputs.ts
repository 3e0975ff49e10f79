import { readsIn, type NodeOf } from '../../expr/nodes.js';
import { formatPath, type FieldPath } from '../../../core/model/json.js';
import type { OpenApiSchema, SchemaType } from '../../../core/model/openapi.js';
import type { VariantModel } from '../model.js';
import { describePath } from '../schema-paths.js';
import { sitesOf } from '../sites.js';
import { requireCase } from './choices.js';
import { access, invoke, list, present, quote, type Code } from './code.js';
import type { TemplateContext } from './context.js';
import type { Writer } from './writer.js';
import { valuesOf } from '../../../core/model/schema-paths.js';

/** The paths that a variant reads, sorted, by `''` for the request and by name for each environment. */
export function inputsOf(variant: VariantModel): Map<string, FieldPath[]> {
  const inputs = new Map<string, Map<string, FieldPath>>();
  const reads: NodeOf<'read'>[] = [];
  for (const { node } of sitesOf(variant)) readsIn(node, reads);
  for (const { source, path } of reads) {
    if (source.from !== 'request' && source.from !== 'environment') continue;
    const name = source.from === 'request' ? '' : source.name;
    inputs.set(name, (inputs.get(name) ?? new Map<string, FieldPath>()).set(formatPath(path), path));
  }
  const sorted = <T>(map: Map<string, T>): [string, T][] => [...map].sort(([a], [b]) => (a < b ? -1 : 1));
  return new Map(sorted(inputs).map(([name, paths]) => [name, sorted(paths).map(([, path]) => path)]));
}

/** Binds the request and the environments, and fails on doubtful input: that changes nothing in the cluster. */
export function writeInputs(inputs: ReadonlyMap<string, FieldPath[]>, writer: Writer, context: TemplateContext): void {
  const { variant } = context.analysis;
  for (const [name, paths] of inputs) {
    if (name === '') {
      // The API server guarantees these, but not for a request that was stored before the field was required.
      for (const [root, ...path] of paths) {
        const { schema, optional } = describePath(variant.contract.specSchema, path);
        if (root !== 'spec' || path.length === 0 || optional) continue;
        const [value, label] = [access('$spec', path, true), formatPath(['spec', ...path])];
        writer.branch(invoke('eq', value, 'nil'))[0].action(`fail ${quote(`The request has no ${label}.`)}`);
        const classes = schema?.enum?.filter((each) => typeof each === 'string') ?? [];
        if (classes.length > 0) requireCase(value, classes, label, writer);
      }
      continue;
    }
    writer.comment('An EnvironmentConfig');
    const found = access('(or $.requiredResources dict)', [name, 'items', 0, 'resource'], true);
    const environment = writer.declare(found, context.variables.fresh(name));
    writer
      .branch(invoke('not', environment))[0]
      .action(`fail ${quote(`The EnvironmentConfig ${name} does not exist.`)}`);
    writer.assign(environment, `${environment}.data`);
    context.bound.set(`environment:${name}`, environment);
    for (const path of paths) {
      const { schema, optional } = describePath(variant.environments.get(name), path);
      const label = `EnvironmentConfig ${name}: ${formatPath(['data', ...path])}`;
      writer.named([name], () => expect(access(environment, path, true), schema, optional, label, writer));
    }
  }
}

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

/** Writes checks of an EnvironmentConfig's data against its schema, since no API server makes them. */
function expect(code: Code, schema: OpenApiSchema | undefined, optional: boolean, label: string, outer: Writer): void {
  if (schema?.type === undefined) return;
  const writer = optional ? outer.branch(present(code))[0] : outer;
  const must = (test: Code, what: string): void =>
    writer.branch(invoke('not', test))[0].action(`fail ${quote(`${label} must be ${what}.`)}`);
  const [description, ...kinds] = GO_KINDS[schema.type];
  const isKind = kinds.map((kind) => invoke('kindIs', quote(kind), code));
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
    expect(access(code, [key], true), field.schema, field.optional, `${label}.${key}`, writer);
  }
  const items = schema.items ?? valuesOf(schema);
  if (items?.type === undefined) return;
  const item = writer.temporary('item');
  expect(item, items, false, `${label}[*]`, writer.loop(item, code));
}
