// Airframe reads manifests as they are filed, and does not run Kustomize.
import { basename } from 'node:path';
import type { Finding } from '../findings/finding.js';
import { mapOf, valueAt, type Json } from '../model/json.js';
import type { Document } from './documents.js';

/** The fields of a kustomization that can change what an XRD or a Composition does. */
const EDITS = ['patches', 'patchesStrategicMerge', 'patchesJson6902', 'replacements', 'transformers'];

export function isKustomization({ file }: Pick<Document, 'file'>): boolean {
  return /^kustomization\.ya?ml$/.test(basename(file));
}

/** Whether an XRD or a Composition lacks what every whole one has, as a patch for one does. */
export function isPartial(object: Json): boolean {
  const field = mapOf(object).kind === 'Composition' ? 'compositeTypeRef' : 'names';
  return valueAt(object, ['spec', field]) === undefined;
}

/** Warns of each kustomization that may edit an XRD or a Composition, since those are checked without its edits. */
export function unappliedPatches(others: readonly Document[]): Finding[] {
  const isOfProduct = (value: unknown): boolean =>
    /\b(Composition|CompositeResourceDefinition)\b/.test(JSON.stringify(value));
  const patchFiles = others.filter(({ value }) => isOfProduct(mapOf(value).kind)).map(({ file }) => basename(file));
  return others.filter(isKustomization).flatMap((document) =>
    EDITS.flatMap((field): Finding[] => {
      const edits = valueAt(document.value, [field]);
      if (!isOfProduct(edits) && !patchFiles.some((name) => JSON.stringify(edits ?? '').includes(name))) return [];
      return [
        {
          code: 'patch-not-applied',
          severity: 'warning',
          ...document.locate([field]),
          message: 'This kustomization edits an XRD or a Composition, and Airframe reads those without the edit.',
          fix: 'To check the result, write the output of `kustomize build` to a folder, and name that with --dist.',
        },
      ];
    }),
  );
}
