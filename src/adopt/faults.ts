import { z } from 'zod';
import { versionDifferences } from '../contract/check/conversion.js';
import { withoutEchoes } from '../contract/check/echoes.js';
import { isWellFormed } from '../contract/check/structure.js';
import { checkXrd } from '../contract/check/xrd.js';
import { Place } from '../contract/place.js';
import type { ContractProps } from '../contract/props.js';
import { buildXrd } from '../contract/xrd.js';
import type { Finding } from '../findings/finding.js';
import { isJsonObject, valueAt, type FieldPath, type Json } from '../model/json.js';
import type { Xrd } from '../model/objects.js';
import type { Outline } from './outline.js';

/** What `defineContract` would find in this outline. */
export function faultsOf(outline: Outline): Finding[] {
  const withZod = (settings: Outline): object => {
    const parts = (['spec', 'status'] as const).flatMap((key) => {
      const schema = settings[key];
      return isJsonObject(schema) ? [[key, z.object({}).meta(schema)] as const] : [];
    });
    return { ...settings, ...Object.fromEntries(parts) };
  };
  const listed = Array.isArray(outline.versions) ? outline.versions : [];
  const versions = listed.map((entry) => (isJsonObject(entry) ? withZod(entry) : entry));
  return withoutEchoes(checkXrd(buildXrd({ ...withZod(outline), versions } as object as ContractProps, [])), []);
}

/** Differences between versions that `defineContract` allows, and that still deserve a look. */
export function versionNotes({ spec }: Xrd, faults: readonly Finding[]): Finding[] {
  const note = (code: string, where: string[], field: string, message: string): Finding => {
    return { code, severity: 'warning', where: [spec.names.kind, ...where], field, message };
  };
  const stored = spec.versions.find(({ referenceable }) => referenceable);
  const isReadable = spec.versions.every(({ schema }) => isWellFormed(schema?.openAPIV3Schema ?? {}));
  const notes = spec.versions.flatMap((version) => {
    const isReported = faults.some(({ code, where }) => code === 'versions-differ' && where?.[1] === version.name);
    const [first] =
      stored && isReadable ? [...versionDifferences(version, stored), ...versionDifferences(stored, version)] : [];
    if (isReported || first === undefined) return [];
    return [
      note(
        'versions-differ',
        [version.name],
        'versions',
        `${version.name} differs from ${stored?.name}, the only version that a variant sees.`,
      ),
    ];
  });
  if (spec.conversion?.strategy !== 'Webhook') return notes;
  const message = "The conversion webhook is kept. Airframe's offline checks cannot know what it does.";
  return [...notes, note('conversion-webhook', [], 'xrd.conversion', message)];
}

/** Where the original says what a finding is about. */
export function pathOf({ where, field = '' }: Finding, xrd: Xrd): FieldPath {
  const { versions } = xrd.spec;
  const at = Math.max(
    0,
    versions.findIndex(({ name, referenceable }) => (where?.[1] === undefined ? referenceable : name === where[1])),
  );
  const version = ['spec', 'versions', at];
  const [first = '', second = ''] = field.split('.');
  if (first === 'xrd')
    return ['name', 'labels', 'annotations'].includes(second) ? ['metadata', second] : ['spec', second];
  if (first === 'columns') return [...version, 'additionalPrinterColumns'];
  if (first === 'group') return ['spec', first];
  if (Object.hasOwn(xrd.spec.names, first)) return ['spec', 'names', first];
  const root = [...version, 'schema', 'openAPIV3Schema'];
  return search(valueAt(xrd, root), new Place([], []), root, field) ?? version;
}

function search(schema: Json | undefined, place: Place, path: FieldPath, field: string): FieldPath | undefined {
  if (!isJsonObject(schema) || !field.startsWith(place.field)) return undefined;
  if (place.field === field) return path;
  const { properties } = schema;
  for (const [name, child] of Object.entries(isJsonObject(properties) ? properties : {})) {
    const found = search(child, place.property(name), [...path, 'properties', name], field);
    if (found) return found;
  }
  const keyword = 'items' in schema ? 'items' : 'additionalProperties';
  return search(schema[keyword], place.entry(), [...path, keyword], field);
}
