// Crossplane v2 removed two fields from legacy composite resources and claims.
import { withValue, type JsonObject } from '../../core/model/json.js';
import type { Composition, Xrd } from '../../core/model/objects.js';
import { scopeOf } from './derive.js';

const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const REMOVED: JsonObject = {
  publishConnectionDetailsTo: { ...OPEN, required: ['name'], properties: { name: { type: 'string' } } },
  environmentConfigRefs: { type: 'array', items: OPEN },
};

/** The fields of a Composition that only Crossplane v1 has. */
const ONLY_V1 = ['resources', 'publishConnectionDetailsWithStoreConfigRef'];

/** The XRDs to derive CRDs from. One whose Composition runs only on Crossplane v1 gets the fields that v1 adds. */
export function asServed(xrds: readonly Xrd[], compositions: readonly Composition[]): Xrd[] {
  const onV1 = compositions.filter(({ spec }) => ONLY_V1.some((field) => field in spec));
  return xrds.map((xrd) => {
    const { group, names, versions } = xrd.spec;
    const isOwn = ({ spec: { compositeTypeRef: type } }: Composition): boolean =>
      type.kind === names.kind && type.apiVersion.startsWith(`${group}/`);
    if (scopeOf(xrd) !== 'LegacyCluster' || !onV1.some(isOwn)) return xrd;
    const extended = versions.map((version) =>
      Object.entries(REMOVED).reduce(
        (next, [name, schema]) =>
          withValue(next, ['schema', 'openAPIV3Schema', 'properties', 'spec', 'properties', name], schema),
        version as unknown as JsonObject,
      ),
    );
    return { ...xrd, spec: { ...xrd.spec, versions: extended as unknown as typeof versions } };
  });
}
