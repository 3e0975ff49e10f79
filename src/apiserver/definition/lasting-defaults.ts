import type { Finding } from '../../core/findings/finding.js';
import { isJsonObject, jsonEqual, type Json } from '../../core/model/json.js';
import type { Xrd } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { applyDefaults } from '../schema/index.js';
import { Place } from './place.js';

/**
 * Warns of each default that a live request cannot get rid of. Server-side apply merges a set, a keyed list or an
 * object entry by entry: the default's entries stay beside what is applied, and come back when the field is emptied.
 */
export function checkLastingDefaults(xrd: Xrd): Finding[] {
  const findings: Finding[] = [];
  for (const { served, schema } of xrd.spec.versions) {
    const spec = served ? schema?.openAPIV3Schema.properties?.spec : undefined;
    if (spec) visit(spec, new Place(findings, [xrd.spec.names.kind]).property('spec'));
  }
  const byField = new Map(findings.map((finding) => [finding.field, finding]));
  return [...byField.values()].map((finding) => ({ ...finding, severity: 'warning' }));
}

function visit(schema: OpenApiSchema, place: Place): void {
  if (isAtomic(schema)) return;
  if (lasts(schema, schema.default)) {
    place.report({
      code: 'lasting-default',
      message:
        'A live request cannot get rid of this default: server-side apply keeps its entries beside those in Git, and restores them when the field is emptied.',
      found: JSON.stringify(schema.default),
      fix:
        schema.type === 'array'
          ? "Remove 'x-kubernetes-list-type', so that the list is replaced as a whole, or make the default empty."
          : "Add .meta({ 'x-kubernetes-map-type': 'atomic' }), so that it is replaced as a whole, or make the default empty.",
    });
  }
  for (const [name, field] of Object.entries(schema.properties ?? {})) visit(field, place.property(name));
  const entry = schema.items ?? schema.additionalProperties;
  if (typeof entry === 'object') visit(entry, place.entry());
}

function isAtomic(schema: OpenApiSchema): boolean {
  return schema.type === 'array'
    ? (schema['x-kubernetes-list-type'] ?? 'atomic') === 'atomic'
    : schema['x-kubernetes-map-type'] === 'atomic';
}

/** Whether part of a stored value outlives an apply that leaves it out, where a new request would not get that part. */
function lasts(schema: OpenApiSchema, value: Json | undefined): boolean {
  if (isAtomic(schema)) return false;
  if (Array.isArray(value)) return value.length > 0;
  if (!isJsonObject(value)) return false;
  return Object.entries(value).some(([key, part]) => {
    const field = schema.properties && Object.hasOwn(schema.properties, key) ? schema.properties[key] : undefined;
    if (field?.default !== undefined)
      return !jsonEqual(applyDefaults(field, part), applyDefaults(field, field.default));
    return field && schema.required?.includes(key) ? lasts(field, part) : true;
  });
}
