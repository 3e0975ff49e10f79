// Compositions of patches for the Store of the `diff` tests.
import { API, xrd } from './diff/support.js';

export const SERVER = { apiVersion: 'cloud.example.org/v1', kind: 'Server' };

const TEXT = { type: 'string' };

/** `size` is a class, and `tier` free text. */
export function storeXrd(fields: object = {}): any {
  const size = { type: 'string', enum: ['small', 'large'], default: 'small' };
  return xrd({ properties: { size, tier: TEXT, storage: { type: 'integer', default: 20 }, ...fields } });
}

/** The same as an XRD of Crossplane v1. */
export function legacyXrd(fields?: object): any {
  return { ...storeXrd(fields), apiVersion: 'apiextensions.crossplane.io/v1' };
}

export function compositionWith(spec: object): any {
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name: 'store-one' },
    spec: { compositeTypeRef: { apiVersion: API, kind: 'Store' }, ...spec },
  };
}

export function patchStep(resources: object[], more: object = {}) {
  const input = { apiVersion: 'pt.fn.crossplane.io/v1beta1', kind: 'Resources', resources, ...more };
  return { step: 'patch', functionRef: { name: 'any-name' }, input };
}

export const byFunction = (resources: object[], more?: object) =>
  compositionWith({ mode: 'Pipeline', pipeline: [patchStep(resources, more)] });

export const byResources = (resources: object[], more: object = {}) => compositionWith({ resources, ...more });

export const patch = (fromFieldPath: string, toFieldPath: string, more: object = {}) => ({
  fromFieldPath,
  toFieldPath,
  ...more,
});

export const format = (fmt: string) => ({ transforms: [{ type: 'string', string: { type: 'Format', fmt } }] });
export const mapped = (map: object) => ({ transforms: [{ type: 'map', map }] });
export const REQUIRED = { policy: { fromFieldPath: 'Required' } };
export const TO_COMPOSITE = { type: 'ToCompositeFieldPath' };
export const HOST = patch('status.atProvider.address', 'status.host', TO_COMPOSITE);

export function server(patches: object[], more: object = {}): any {
  return { name: 'server', base: { ...SERVER, spec: { forProvider: { region: 'north' } } }, patches, ...more };
}
