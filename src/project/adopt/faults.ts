import { z } from 'zod';
import { versionDifferences } from '../../apiserver/definition/conversion.js';
import { checkXrd, withoutRepeats } from '../../apiserver/definition/xrd.js';
import type { ContractProps } from '../../authoring/contract/props.js';
import { buildXrd } from '../../authoring/contract/xrd.js';
import type { Finding } from '../../core/findings/finding.js';
import { isJsonObject, type FieldPath } from '../../core/model/json.js';
import { referenceableVersion, type Xrd } from '../../core/model/objects.js';
import { pathInVersion } from '../../apiserver/definition/locate.js';
import { isWellFormed } from '../../apiserver/definition/structure.js';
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
  return withoutRepeats(checkXrd(buildXrd({ ...withZod(outline), versions } as object as ContractProps, [])), []);
}

/** Differences between versions that `defineContract` allows, and that still deserve a look. */
export function versionNotes(xrd: Xrd, faults: readonly Finding[]): Finding[] {
  const { spec } = xrd;
  const note = (code: string, where: string[], field: string, message: string): Finding => {
    return { code, severity: 'warning', where: [spec.names.kind, ...where], field, message };
  };
  const stored = referenceableVersion(xrd);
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
  return pathInVersion(xrd, at, field);
}
