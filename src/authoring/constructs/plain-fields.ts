import type { ApiObject } from 'cdk8s';
import { isExpr } from '../expr/expr.js';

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
  return Object.assign({ metadata: object.metadata.toJson() as unknown }, fields);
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
