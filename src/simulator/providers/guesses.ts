// The type of a free-form value is guessed from its name, and then from the field in which the template puts it.
import { isJsonObject, mapOf, textOf, type FieldPath, type Json } from '../../core/model/json.js';
import { groupKindOf, nameOf, namespaceOf, type Manifest } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { schemaAt } from '../../apiserver/schema/index.js';
import { subjectOf } from './managed.js';
import type { DesiredState } from '../functions/function.js';
import { filled, placeholder } from './placeholders.js';
import type { LoadedPlatform } from '../platform/platform.js';
import type { Invented, Live } from '../reconcile/live.js';

export interface Guess extends Invented {
  /** The composed resource that reports it. */
  readonly key: string;
}

export function guessedValue({ stored, report }: Live, path: readonly string[]): Json {
  const field = path.at(-1) ?? '';
  const identity = report?.cloudKey ?? `${groupKindOf(stored)} ${namespaceOf(stored)}/${nameOf(stored)}`;
  const text = placeholder(field, subjectOf(stored, nameOf(stored), `${identity} ${path.join('.')}`));
  if (path[0] === 'connectionDetails') return text;
  if (/(^p|_p|P)ort$/.test(field)) return Number(text);
  return /(Ids|Arns|Zones|Subnets|Cidrs|(^|_)(ids|arns|zones|subnets|cidrs))$/.test(field) ? [text] : text;
}

export function valueOfType(schema: OpenApiSchema, { key, path, value }: Guess): Json {
  const text = Array.isArray(value) ? textOf(value[0]) : JSON.stringify(value).replaceAll('"', '');
  if (schema.type === 'string' && !schema.enum && !schema.format) return text;
  if (schema.type === 'array' && (schema.items?.type ?? 'string') === 'string') return [text];
  const field = path.at(-1) ?? '';
  return mapOf(filled({ properties: { [field]: schema } }, { name: key, seed: text }, {}))[field] ?? value;
}

/** The schema of a field that the template fills with exactly this value, if the value does not suit it. */
export function landingType(
  platform: LoadedPlatform,
  request: Manifest,
  outcome: DesiredState,
  value: Json,
): OpenApiSchema | undefined {
  const documents = [
    { ...request, spec: {}, status: outcome.composite?.status ?? {} },
    ...Array.from(outcome.resources.values(), (emitted) => emitted.document),
  ];
  const wanted = JSON.stringify(value);
  const type = Array.isArray(value) ? 'array' : typeof value;
  for (const document of documents) {
    const root = platform.schemas.find(textOf(document.apiVersion), textOf(document.kind))?.schema;
    for (const path of root ? placesOf(document, wanted, type === 'array', []) : []) {
      const schema = root && schemaAt(root, path);
      if (typeof schema !== 'object' || !schema.type) continue;
      if (schema.type.replace('integer', 'number') !== type || schema.enum || schema.format === 'date-time')
        return schema;
    }
  }
  return undefined;
}

function placesOf(node: Json, wanted: string, isList: boolean, path: FieldPath): FieldPath[] {
  if (!isJsonObject(node) && (isList || !Array.isArray(node)) && JSON.stringify(node) === wanted) return [path];
  if (Array.isArray(node)) return node.flatMap((item, at) => placesOf(item, wanted, isList, [...path, at]));
  return Object.entries(mapOf(node)).flatMap(([key, child]) => placesOf(child, wanted, isList, [...path, key]));
}
