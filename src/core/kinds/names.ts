import { EXTERNAL_NAME_ANNOTATION } from '../model/crossplane.js';
import { valueAt, type FieldPath, type JsonObject } from '../model/json.js';
import type { KindFacts } from './facts.js';

export const EXTERNAL_NAME_PATH: FieldPath = ['metadata', 'annotations', EXTERNAL_NAME_ANNOTATION];

export interface StatedName {
  readonly name: string;
  readonly path: FieldPath;
}

/** The field of `spec` that makes an object a managed resource, for the compiler and the simulator alike. */
export const MANAGED_FIELD = 'forProvider';

export function isManaged(manifest: JsonObject): boolean {
  return valueAt(manifest, ['spec', MANAGED_FIELD]) !== undefined;
}

/** The name that a managed resource asks the cloud for, and where it says so. Nothing if the cloud picks one. */
export function statedName(manifest: JsonObject, facts: KindFacts): StatedName | undefined {
  const field = facts.name?.field;
  if (field !== undefined) return textAt(manifest, field.split('.'));
  const byDefault = facts.name !== undefined && facts.assignsId !== true;
  return textAt(manifest, EXTERNAL_NAME_PATH) ?? (byDefault ? textAt(manifest, ['metadata', 'name']) : undefined);
}

/** Whether a field is left to a sibling `…Ref` or `…Selector`, which the provider resolves. */
export function isReferenced(manifest: JsonObject, field: string): boolean {
  return ['Ref', 'Selector'].some((suffix) => valueAt(manifest, `${field}${suffix}`.split('.')) !== undefined);
}

function textAt(manifest: JsonObject, path: FieldPath): StatedName | undefined {
  const name = valueAt(manifest, path);
  return typeof name === 'string' && name !== '' ? { name, path } : undefined;
}
