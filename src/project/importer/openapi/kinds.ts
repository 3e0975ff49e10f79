import type { Document } from '../../../core/manifests/index.js';
import { isJsonObject, valueAt, type Json, type JsonObject } from '../../../core/model/json.js';
import type { Crd } from '../../../core/model/objects.js';
import { checkedCrd, CRD_API_VERSION } from '../crd.js';
import { compareApiVersions } from '../versions.js';
import { structuralSchema } from './structural.js';

const GVK = 'x-kubernetes-group-version-kind';
/** The path at which objects of a kind are created. */
const COLLECTION = /^\/(?:api|apis\/[^/]+)\/[^/]+(\/namespaces\/\{namespace\})?\/([^/{]+)$/;

export function isOpenApi(value: Json): boolean {
  const version = valueAt(value, ['openapi']);
  return typeof version === 'string' && version.startsWith('3.');
}

/** A CRD for each kind that can be applied. An API server has a document per version, so those are joined. */
export function crdsFromOpenApi(documents: readonly Document[]): Crd[] {
  const joined = new Map<string, Crd>();
  for (const crd of documents.flatMap(crdsOf)) {
    const others = joined.get(crd.metadata.name)?.spec.versions ?? [];
    const versions = [...new Map([...others, ...crd.spec.versions].map((each) => [each.name, each])).values()]
      .sort((a, b) => compareApiVersions(a.name, b.name))
      .map((version, at) => ({ ...version, storage: at === 0 }));
    joined.set(crd.metadata.name, { ...crd, spec: { ...crd.spec, versions } });
  }
  return [...joined.values()];
}

function crdsOf(document: Document): Crd[] {
  const objectAt = (...path: string[]): JsonObject => {
    const found = valueAt(document.value, path);
    return isJsonObject(found) ? found : {};
  };
  const [paths, schemas] = [objectAt('paths'), objectAt('components', 'schemas')];

  return Object.entries(paths).flatMap(([path, operations]) => {
    const [, namespaced, plural] = COLLECTION.exec(path) ?? [];
    const gvk = valueAt(operations, ['post', GVK]);
    // Reviews and bindings can be posted, but are never stored.
    if (plural === undefined || !isJsonObject(gvk) || !Object.hasOwn(paths, `${path}/{name}`)) return [];
    const { group = '', version = null, kind = null } = gvk;
    const component = Object.keys(schemas).find((name) => {
      const marks = valueAt(schemas, [name, GVK]);
      return Array.isArray(marks) && marks.some((mark) => isSameKind(mark, gvk));
    });
    if (component === undefined) return [];
    const spec = {
      group,
      names: { kind, plural },
      scope: namespaced ? 'Namespaced' : 'Cluster',
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          ...(Object.hasOwn(paths, `${path}/{name}/status`) && { subresources: { status: {} } }),
          schema: { openAPIV3Schema: structuralSchema(component, schemas, document.file) },
        },
      ],
    };
    return checkedCrd({ apiVersion: CRD_API_VERSION, spec }, () => document.locate(['paths', path]));
  });
}

function isSameKind(left: Json, right: Json): boolean {
  return ['group', 'version', 'kind'].every((part) => valueAt(left, [part]) === valueAt(right, [part]));
}
