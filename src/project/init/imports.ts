import { join } from 'node:path';
import { groupOfCrd } from '../importer/crd.js';
import { importFiles, schemaFile } from '../importer/folder.js';
import { moduleName } from '../importer/generate/module.js';
import { readRecord, type ImportRecord, type RecordedKind } from '../importer/record.js';
import type { Crd } from '../../core/model/objects.js';
import { importsOf } from './products.js';
import { PACKAGE_ROOT } from '../../core/package-root.js';
import { IMPORTS } from '../../core/project-paths.js';
import { readShipped } from './shipped.js';

/**
 * The files of imports/ once it also holds the kinds that the sources use. The schemas are the shipped ones, and the
 * record names their packages, so that `airframe import` can repeat or upgrade them. Recorded kinds stay as they are.
 */
export function importsFor(sources: ReadonlyMap<string, string>, project: string): Map<string, string> {
  const folder = { path: join(project, IMPORTS), shown: IMPORTS };
  const earlier = readRecord(folder.path, folder.shown);
  const record = { sources: new Map(earlier.sources), kinds: new Map(earlier.kinds) };
  const fresh = new Map<string, Crd>();
  for (const [name, kind] of kindsUsed(sources, readRecord(join(PACKAGE_ROOT, IMPORTS), IMPORTS))) {
    const recorded = earlier.kinds.get(name);
    const source = kind.package;
    if (recorded) record.kinds.set(name, { ...recorded, classes: true });
    else if (source === undefined) throw new Error(`The shipped kind ${name} names no package.`);
    else {
      record.kinds.set(name, { ...kind, source });
      if (!record.sources.has(source)) record.sources.set(source, { all: false });
      fresh.set(name, JSON.parse(readShipped(`${IMPORTS}/${schemaFile(name)}`)) as Crd);
    }
  }
  const files = record.kinds.size === 0 ? [] : [...importFiles({ record, fresh }, folder)];
  return new Map(files.map(([name, text]) => [`${IMPORTS}/${name}`, text]));
}

function kindsUsed(sources: ReadonlyMap<string, string>, shipped: ImportRecord): [string, RecordedKind][] {
  return [...sources].flatMap(([file, source]) =>
    importsOf(file, source).flatMap(({ bindings, target }) => {
      // Longest first: a type's name starts with its kind, and `BucketPolicyFields` is not of `Bucket`.
      const kinds = [...shipped.kinds]
        .filter(([name]) => `${IMPORTS}/${moduleName(groupOfCrd(name))}.ts` === target)
        .sort(([, a], [, b]) => b.kind.length - a.kind.length);
      const namespace = /^\* as (\w+)$/.exec(bindings)?.[1];
      const names = namespace
        ? source.match(new RegExp(`(?<=\\b${namespace}\\.)\\w+`, 'g'))
        : bindings.match(/(?<!as )\b\w+/g);
      return (names ?? []).flatMap((name) => kinds.filter(([, { kind }]) => name.startsWith(kind)).slice(0, 1));
    }),
  );
}
