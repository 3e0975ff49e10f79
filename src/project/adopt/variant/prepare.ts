// Turns what patches give into the values that a variant's module prints: in order, spelt out, and typed.
import { objectSchema, withSchemaAt } from '../../../authoring/compile/schema-paths.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import type { Conversion } from '../conversion.js';
import type { ConvertedResource } from '../patches/evaluate.js';
import { withEntry } from '../patches/field-paths.js';
import { ABSENT, entryOf, resourcesIn, TEXT, type Value } from '../patches/value.js';
import type { KindClass } from './classes.js';
import { always, lowered, propsOf } from './lower.js';
import { SCALAR, Typing } from './types.js';

const SCALAR_MAP: OpenApiSchema = { type: 'object', additionalProperties: SCALAR };
const METADATA = objectSchema(
  { name: TEXT, namespace: TEXT, generateName: TEXT, externalName: TEXT, labels: SCALAR_MAP, annotations: SCALAR_MAP },
  [],
);

export interface Prepared {
  /** The body of each is the props of its constructor. */
  readonly resources: readonly ConvertedResource[];
  readonly status: Value;
  readonly connection: Value;
  /** All of the above. */
  readonly values: readonly Value[];
  readonly typing: Typing;
}

export function prepare({ converted, composite, classOf }: Conversion): Prepared {
  const condition = (value: Value | undefined): Value | undefined => value && lowered(value);
  const resources = inOrder(converted.resources).map((it) => ({
    ...it,
    body: propsOf(it.body),
    createWhen: condition(it.createWhen),
    readyWhen: condition(it.readyWhen),
  }));
  const outputs = [always(converted.status), always(converted.connection)] as const;
  const typing = new Typing([...resources.flatMap(valuesIn), ...outputs], (root) => {
    if (root.from === 'resource') return classOf(root.key)?.schema;
    return root.from === 'composite' ? composite : undefined;
  });
  const fitted = resources.map((it) => ({
    ...it,
    body: withinProps(typing.fit(it.body, propsSchema(classOf(it.key)))),
    createWhen: it.createWhen && typing.fit(it.createWhen, undefined),
    readyWhen: it.readyWhen && typing.fit(it.readyWhen, undefined),
  }));
  const statusSchema = composite.properties?.status && withDefaultsRequired(composite.properties.status);
  // The type of setStatus asks for each required field, also for one that the original never writes.
  const unwritten = (statusSchema?.required ?? []).filter(
    (key) => statusSchema?.properties?.[key] && entryOf(outputs[0], key).op === 'absent',
  );
  const nothing: Value = { op: 'call', name: 'unchecked', args: [ABSENT], optional: false };
  const status = withinProps(
    typing.fit(
      unwritten.reduce((all, key) => withEntry(all, key, nothing), outputs[0]),
      statusSchema,
    ),
  );
  const connection = withinProps(typing.fit(outputs[1], SCALAR_MAP));
  return { resources: fitted, status, connection, values: [...fitted.flatMap(valuesIn), status, connection], typing };
}

/** In the type of a contract's status, a field with a default is always there. */
function withDefaultsRequired(schema: OpenApiSchema): OpenApiSchema {
  if (!schema.properties) return schema;
  const fields = Object.entries(schema.properties);
  const defaulted = fields.filter(([, field]) => field.default !== undefined).map(([key]) => key);
  return {
    ...schema,
    properties: Object.fromEntries(fields.map(([key, field]) => [key, withDefaultsRequired(field)])),
    required: [...new Set([...(schema.required ?? []), ...defaulted])],
  };
}

function propsSchema(kind: KindClass | undefined): OpenApiSchema {
  const fields = kind?.request ? objectSchema({ spec: kind.request.spec }) : kind?.schema;
  return withSchemaAt(fields ?? { type: 'object', additionalProperties: {} }, ['metadata'], METADATA);
}

function valuesIn({ body, createWhen, readyWhen }: ConvertedResource): Value[] {
  return [body, ...(createWhen ? [createWhen] : []), ...(readyWhen ? [readyWhen] : [])];
}

/** Props are always written out. Where they do not fit as a whole, `synth` says why. */
function withinProps(value: Value): Value {
  return value.op === 'call' ? (value.args[0] ?? value) : value;
}

/** The original order, except that each resource comes after those that it reads. */
function inOrder(resources: readonly ConvertedResource[]): ConvertedResource[] {
  const ordered = new Set<ConvertedResource>();
  const add = (resource: ConvertedResource): void => {
    if (ordered.has(resource)) return;
    const keys = [resource.body, resource.createWhen ?? ABSENT].flatMap(resourcesIn);
    resources.filter(({ key }) => key !== resource.key && keys.includes(key)).forEach(add);
    ordered.add(resource);
  };
  resources.forEach(add);
  return [...ordered];
}
