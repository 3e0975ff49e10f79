import RandExp from 'randexp';
import { isJsonObject, type Json, type JsonObject } from '../../../../src/core/model/json.js';
import type { OpenApiSchema } from '../../../../src/core/model/openapi.js';
import { formatNamed } from '../../../../src/apiserver/schema/formats.js';

const ODD_VALUES: Json[] = [
  null,
  '',
  'x',
  'Not a Name',
  'é😀',
  'a'.repeat(64),
  0,
  -1,
  1.5,
  2 ** 40,
  true,
  [],
  ['x'],
  [1],
  [null],
  [{}],
  {},
  { a: 'b' },
  { a: null },
];
const TEXTS = ['a', 'b', 'name-1', 'https://example.org', '10.0.0.0/16'];
const STRINGS: OpenApiSchema = { type: 'object', additionalProperties: { type: 'string' } };
const METADATA: OpenApiSchema = {
  type: 'object',
  properties: { labels: STRINGS, annotations: STRINGS, finalizers: { type: 'array', items: { type: 'string' } } },
};

interface Slot {
  parent: any;
  key: string | number;
  schema: OpenApiSchema;
}

/** Seeded values of a schema, and changes to them that are as often wrong as right. */
export class Mutator {
  constructor(private state: number) {}

  /** From 0 up to, but not including, `limit`. */
  below(limit: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  pick<T>(choices: readonly T[]): T {
    return structuredClone(choices[this.below(choices.length)] as T);
  }

  /** A value that meets the schema's keywords, though perhaps not its rules. */
  sample(schema: OpenApiSchema, depth = 0): Json {
    if (schema.enum) return this.pick(schema.enum);
    const items = (min = 0) => Array.from({ length: Math.max(min, depth > 5 ? 0 : this.below(3)) }, (_, at) => at);
    switch (schema.type) {
      case 'boolean':
        return this.below(2) === 0;
      case 'integer':
      case 'number':
        return this.pick([schema.minimum ?? 1, schema.maximum ?? (schema.minimum ?? 0) + 20]);
      case 'array':
        return items(schema.minItems).map(() => this.sample(schema.items ?? {}, depth + 1));
      case 'object': {
        const { properties = {}, required = [], additionalProperties: values } = schema;
        if (typeof values === 'object')
          return Object.fromEntries(items().map((at) => [`k${at}`, this.sample(values, depth + 1)]));
        const fields = Object.entries(properties);
        const chosen = fields.filter(
          ([name]) => required.includes(name) || (depth < 6 && this.below(fields.length + 2) < 2),
        );
        return Object.fromEntries(chosen.map(([name, field]) => [name, this.sample(field, depth + 1)]));
      }
      default:
        return this.#text(schema);
    }
  }

  #text({ pattern, format }: OpenApiSchema): string {
    if (!pattern) return formatNamed(format ?? '')?.example ?? this.pick(TEXTS);
    try {
      return Object.assign(new RandExp(pattern), {
        max: 3,
        randInt: (from: number, to: number) => from + this.below(to - from + 1),
      }).gen();
    } catch {
      return 'not JavaScript syntax';
    }
  }

  /** A copy with one change. Its type and name stay, because they are the address of the call. */
  mutate(original: JsonObject, root: OpenApiSchema): JsonObject {
    const object = structuredClone(original);
    const { spec = {}, status = {} } = root.properties ?? {};
    const slots = [
      ...slotsOf(object, 'spec', spec),
      { parent: object.metadata, key: this.pick(['labels', 'annotations', 'finalizers']), schema: STRINGS },
      ...slotsOf(object, 'metadata', METADATA).filter(
        ({ key }) => !['metadata', 'name', 'namespace'].includes(String(key)),
      ),
      ...(this.below(4) === 0 ? [{ parent: object, key: 'status', schema: status }] : []),
    ];
    const { parent, key, schema } = slots[this.below(slots.length)] as Slot;
    const value = parent[key];
    const fields = Object.entries(schema.properties ?? {});
    const move = this.below(10);
    if (move < 2) parent[key] = this.pick(ODD_VALUES);
    else if (move < 4 && Array.isArray(parent)) parent.push(structuredClone(value));
    else if (move < 4) delete parent[key];
    else if (move < 5) parent[key] = this.#nearMiss(schema, value);
    else if (move < 9 && isJsonObject(value) && fields.length > 0) {
      const [name, field] = fields[this.below(fields.length)] as [string, OpenApiSchema];
      value[name] = move === 8 ? this.pick(ODD_VALUES) : this.sample(field);
    } else parent[key] = this.sample(schema);
    return object;
  }

  #nearMiss(schema: OpenApiSchema, value: Json): Json {
    if (typeof value === 'number')
      return this.pick([(schema.minimum ?? 0) - 1, (schema.maximum ?? value) + 1, value + 0.5]);
    if (typeof value === 'string')
      return this.pick([
        `${value}!`,
        value.toUpperCase(),
        value.padEnd(Math.min(schema.maxLength ?? 0, 5000) + 1, 'a'),
      ]);
    return isJsonObject(value) ? this.pick<Json>([{ ...value, unheardOf: 'x' }, {}]) : [value ?? null];
  }
}

function slotsOf(parent: any, key: string | number, schema: OpenApiSchema): Slot[] {
  const value = parent[key];
  const values = typeof schema.additionalProperties === 'object' ? schema.additionalProperties : {};
  const below = Array.isArray(value)
    ? value.flatMap((_, at) => slotsOf(value, at, schema.items ?? {}))
    : Object.keys(isJsonObject(value) ? value : {}).flatMap((name) =>
        slotsOf(value, name, schema.properties?.[name] ?? values),
      );
  return [{ parent, key, schema }, ...below];
}
