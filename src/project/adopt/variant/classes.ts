// The classes that a converted variant can use: the project's imports, and the kinds of Kubernetes that the library has.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as builtIn from '../../../authoring/builtin/index.js';
import { readFiles } from '../../../core/manifests/index.js';
import { groupOf, versionOf } from '../../../core/model/objects.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { IMPORTS } from '../../../core/project-paths.js';
import { pascalCase, versionSuffix } from '../../codegen/names.js';
import { checkedCrd, groupOfCrd } from '../../importer/crd.js';
import { schemaFile } from '../../importer/folder.js';
import { moduleName } from '../../importer/generate/module.js';
import { shapeOf } from '../../importer/generate/shape.js';
import { readRecord } from '../../importer/record.js';

export interface KindClass {
  /** The API group of an imported module. Undefined for `cdk8s-airframe/kubernetes`. */
  readonly group?: string;
  /** Its file in `imports/`, without the extension. */
  readonly module?: string;
  readonly name: string;
  readonly schema: OpenApiSchema;
}

export type ClassFinder = (apiVersion: string, kind: string) => KindClass | undefined;

export function classesOf(cwd: string): ClassFinder {
  const folder = join(cwd, IMPORTS);
  const { kinds } = readRecord(folder, IMPORTS);
  const found = new Map<string, KindClass | undefined>();
  const find: ClassFinder = (apiVersion, kind) => {
    const own = Object.values(builtIn).find(({ definition: it }) => it.apiVersion === apiVersion && it.kind === kind);
    if (own) return { name: kind, schema: JSON.parse(own.definition.schema) as OpenApiSchema };
    const [group, version] = [groupOf(apiVersion), versionOf(apiVersion)];
    const [name, record] = [...kinds].find(([crd, it]) => groupOfCrd(crd) === group && it.kind === kind) ?? [];
    if (name === undefined || !record?.classes || !existsSync(join(folder, schemaFile(name)))) return undefined;
    const [document] = readFiles([join(IMPORTS, schemaFile(name))], cwd);
    const crd = document && checkedCrd(document.value, (path) => document.locate(path));
    const served = crd?.spec.versions.find((it) => it.name === version && it.served);
    const suffix = version === record.version ? '' : versionSuffix(version);
    const schema = served && shapeOf(served.schema?.openAPIV3Schema ?? {});
    return schema && { group, module: moduleName(group), name: pascalCase(kind) + suffix, schema };
  };
  return (apiVersion, kind) => {
    const key = `${apiVersion} ${kind}`;
    if (!found.has(key)) found.set(key, find(apiVersion, kind));
    return found.get(key);
  };
}
