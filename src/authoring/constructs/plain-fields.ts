import type { ApiObject } from 'cdk8s';
import { isExpr, isPlainObject } from '../expr/expr.js';

const UNUSUAL = Symbol('unusual');

/**
 * What `ApiObject.toJson` gives, but with expressions where it has tokens, which saves 13% of the CPU time of the
 * synth benchmark's app. Undefined for patches, lazy values and mistakes, which are cdk8s's to handle.
 */
export function plainFields(object: ApiObject): Record<string, unknown> | undefined {
  const { props, patches } = object as unknown as { readonly props: object; readonly patches: readonly unknown[] };
  if (patches.length > 0 || process.env.CDK8S_DISABLE_SORT) return undefined;
  const fields = sorted({ ...props, metadata: undefined });
  if (fields === UNUSUAL) return undefined;
  return Object.assign({ metadata: metadataOf(object) }, fields);
}

/** Most resources have only the name that the variant gives them. */
function metadataOf({ metadata }: ApiObject): unknown {
  const hasOnlyName = (fields: object): boolean =>
    Object.keys(fields).every((key) => {
      const value: unknown = Reflect.get(fields, key);
      if (value === undefined || key === 'name' || (key === 'apiObject' && fields === metadata)) return true;
      return key === '_additionalAttributes' ? hasOnlyName(value as object) : isEmpty(value);
    });
  return typeof metadata.name === 'string' && hasOnlyName(metadata) ? { name: metadata.name } : metadata.toJson();
}

function isEmpty(value: unknown): boolean {
  return (
    (Array.isArray(value) && value.length === 0) ||
    (isPlainObject(value) && Object.values(value).every((field) => field === undefined))
  );
}

function sorted(value: unknown): unknown {
  if (typeof value === 'function') return isExpr(value) ? value : UNUSUAL;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const items = value.map(sorted);
    return items.includes(UNUSUAL) ? UNUSUAL : items;
  }
  if (value.constructor !== Object) return UNUSUAL;
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(value).sort()) {
    const field = sorted((value as Record<string, unknown>)[key]);
    if (field === UNUSUAL || key === 'resolve' || key === '__proto__') return UNUSUAL;
    if (field !== undefined) copy[key] = field;
  }
  return copy;
}
