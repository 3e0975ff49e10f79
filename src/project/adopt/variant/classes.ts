// The classes that a converted variant can use: the project's imports, adopted contracts, and the kinds of Kubernetes that the library has.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { crdFromXrd } from '../../../apiserver/schema/index.js';
import * as builtIn from '../../../authoring/builtin/index.js';
import { readFiles } from '../../../core/manifests/index.js';
import { mapOf, valueAt } from '../../../core/model/json.js';
import { groupOf, referenceableVersion, versionOf, type Xrd, type XrdVersion } from '../../../core/model/objects.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { IMPORTS } from '../../../core/project-paths.js';
import { pascalCase, versionSuffix } from '../../codegen/names.js';
import { checkedCrd, groupOfCrd } from '../../importer/crd.js';
import { schemaFile } from '../../importer/folder.js';
import { moduleName } from '../../importer/generate/module.js';
import { shapeOf } from '../../importer/generate/shape.js';
import { readRecord } from '../../importer/record.js';
import { entryOf, type Value } from '../patches/value.js';

export interface KindClass {
  /** Its file in `imports/`, without the extension. A class of the library has none. */
  readonly module?: string;
  readonly name: string;
  readonly schema: OpenApiSchema;
  /** For a request of another adopted product: the module of its contract, its `spec`, and what the API server stores. */
  readonly request?: { readonly file: string; readonly spec: OpenApiSchema; readonly stored?: OpenApiSchema };
}

export type ClassFinder = (apiVersion: string, kind: string) => KindClass | undefined;

/** `contracts` holds the adopted XRDs, by the files of their modules. */
export function classesOf(cwd: string, contracts: ReadonlyMap<string, Xrd>): ClassFinder {
  const folder = join(cwd, IMPORTS);
  const { kinds } = readRecord(folder, IMPORTS);
  const found = new Map<string, KindClass | undefined>();
  const find: ClassFinder = (apiVersion, kind) => {
    const own = Object.values(builtIn).find(({ definition: it }) => it.apiVersion === apiVersion && it.kind === kind);
    if (own) return { name: kind, schema: JSON.parse(own.definition.schema) as OpenApiSchema };
    const [group, version] = [groupOf(apiVersion), versionOf(apiVersion)];
    const [file, xrd] = [...contracts].find(([, { spec }]) => spec.group === group && spec.names.kind === kind) ?? [];
    if (file !== undefined && xrd && storedVersion(xrd)?.name === version) return requestClass(file, xrd);
    const [name, record] = [...kinds].find(([crd, it]) => groupOfCrd(crd) === group && it.kind === kind) ?? [];
    if (name === undefined || !record?.classes || !existsSync(join(folder, schemaFile(name)))) return undefined;
    const [document] = readFiles([join(IMPORTS, schemaFile(name))], cwd);
    const crd = document && checkedCrd(document.value, (path) => document.locate(path));
    const served = crd?.spec.versions.find((it) => it.name === version && it.served);
    const suffix = version === record.version ? '' : versionSuffix(version);
    const schema = served && shapeOf(served.schema?.openAPIV3Schema ?? {});
    return schema && { module: moduleName(group), name: pascalCase(kind) + suffix, schema };
  };
  return (apiVersion, kind) => {
    const key = `${apiVersion} ${kind}`;
    if (!found.has(key)) found.set(key, find(apiVersion, kind));
    return found.get(key);
  };
}

function storedVersion(xrd: Xrd): XrdVersion | undefined {
  return referenceableVersion(xrd) ?? xrd.spec.versions[0];
}

export function partOf(xrd: Xrd, name: 'spec' | 'status'): OpenApiSchema {
  return { ...mapOf(valueAt(storedVersion(xrd), ['schema', 'openAPIV3Schema', 'properties', name])), type: 'object' };
}

function requestClass(file: string, xrd: Xrd): KindClass {
  const served = crdFromXrd(xrd).spec.versions.find(({ name }) => name === storedVersion(xrd)?.name);
  // `Request` has no type for reading the spec back.
  const schema: OpenApiSchema = { type: 'object', properties: { spec: {}, status: partOf(xrd, 'status') } };
  return {
    name: 'Request',
    schema,
    request: { file, spec: partOf(xrd, 'spec'), stored: served?.schema?.openAPIV3Schema },
  };
}

/** Whether the class takes such a body at all. `Request` takes neither Crossplane's own fields nor an external name. */
export function suits({ request }: KindClass, body: Value): boolean {
  if (!request) return true;
  const spec = entryOf(body, 'spec');
  const isOfContract = spec.op === 'object' && spec.entries.every(([key]) => request.spec.properties?.[key]);
  return isOfContract && entryOf(entryOf(body, 'metadata'), 'annotations').op === 'absent';
}
