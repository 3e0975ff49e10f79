import type { Crd, CrdVersion } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { mapSubschemas } from '../../core/model/schema-paths.js';

/** A field's place, such as `v1/spec/tags/*`, → its text. */
export type Descriptions = ReadonlyMap<string, string>;

/** The place of a property, or without a name that of a list's items or a map's values. */
export function placeBelow(place: string, property?: string): string {
  return `${place}/${property?.replace(/[~/*]/g, '~$&') ?? '*'}`;
}

/** Takes the prose out of a CRD. A property that is itself named `description` stays. */
export function splitDescriptions(crd: Crd): { crd: Crd; descriptions: Descriptions } {
  const descriptions = new Map<string, string>();

  // Branches of anyOf and the like have no place: they become no type.
  const strip = ({ description, externalDocs: _docs, ...schema }: OpenApiSchema, place?: string): OpenApiSchema => {
    if (description && place !== undefined) descriptions.set(place, description);
    return mapSubschemas(schema, (child, [keyword, name]) => {
      if (place === undefined) return strip(child);
      if (keyword === 'properties') return strip(child, placeBelow(place, String(name)));
      return strip(child, keyword === 'items' || keyword === 'additionalProperties' ? placeBelow(place) : undefined);
    });
  };
  const versions = crd.spec.versions.map((version): CrdVersion => ({
    ...version,
    ...(version.additionalPrinterColumns && {
      additionalPrinterColumns: version.additionalPrinterColumns.map(({ description: _text, ...column }) => column),
    }),
    schema: { openAPIV3Schema: strip(version.schema?.openAPIV3Schema ?? {}, version.name) },
  }));
  return { crd: { ...crd, spec: { ...crd.spec, versions } }, descriptions };
}
