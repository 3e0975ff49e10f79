import type { Xrd } from './objects.js';

/**
 * XRD annotation: the id of the product of `cdk8s-airframe/products` that wrote it. Its policies, and the schemas of
 * what it composes, are in this package and not in the project. Never rename it.
 */
export const CATALOG_ANNOTATION = 'airframe/catalog';

/** The ids of the products that a platform takes from `cdk8s-airframe/products`. */
export function catalogProductsIn(xrds: readonly Xrd[]): string[] {
  return [...new Set(xrds.flatMap(({ metadata }) => metadata.annotations?.[CATALOG_ANNOTATION] ?? []))];
}
