import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/findings/errors.js';
import { readFiles, writeFolder, type Document, type FolderChanges } from '../../core/manifests/index.js';
import { isJsonObject } from '../../core/model/json.js';
import type { Crd } from '../../core/model/objects.js';
import { checkedCrd, groupOfCrd } from './crd.js';
import { splitDescriptions, type Descriptions } from './descriptions.js';
import { GENERATED_MARK, moduleName, printKindModule, type ModuleKind } from './generate/module.js';
import type { Plan } from './plan.js';
import { printRecord, RECORD_FILE, sortedByKey, type ImportRecord } from './record.js';

export interface OutputFolder {
  readonly path: string;
  /** As the user wrote it. */
  readonly shown: string;
}

export const schemaFile = (name: string): string => `schemas/${name}.json`;
/** Kept so that a later import into the same group can write this kind's comments again. */
const descriptionsFile = (name: string): string => `descriptions/${name}.json`;
const moduleFile = (group: string): string => `${moduleName(group)}.ts`;
export const printJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Every file of the folder after the import. */
export function importFiles({ record, fresh }: Omit<Plan, 'findings'>, folder: OutputFolder): Map<string, string> {
  const files = new Map([[RECORD_FILE, printRecord(record)]]);
  const groups = new Map<string, ModuleKind[]>();
  for (const [name, kind] of sortedByKey(record.kinds)) {
    const read = fresh.get(name);
    const { crd, descriptions } = read ? splitDescriptions(read) : storedKind(folder, name, kind.descriptions);
    files.set(schemaFile(name), printJson(crd));
    if (kind.descriptions) files.set(descriptionsFile(name), printJson(Object.fromEntries(descriptions)));
    if (!kind.classes || kind.version === undefined) continue;
    const members = groups.get(crd.spec.group) ?? [];
    members.push({ ...kind, crd, descriptions: kind.descriptions ? descriptions : new Map() });
    groups.set(crd.spec.group, members);
  }
  for (const [group, kinds] of groups) files.set(moduleFile(group), printKindModule(kinds, 'cdk8s-airframe'));
  return files;
}

function storedKind(folder: OutputFolder, name: string, described: boolean): { crd: Crd; descriptions: Descriptions } {
  const read = (file: string): Document => {
    const [document] = existsSync(join(folder.path, file)) ? readFiles([join(folder.path, file)], folder.path) : [];
    if (document) return document;
    throw new InputError({
      code: 'missing-import',
      file: join(folder.shown, file),
      message: `${RECORD_FILE} lists ${name}, but this file is missing or empty.`,
      fix: `Restore it from Git, run airframe import with no source to write it again, or take the kind out of ${RECORD_FILE}.`,
    });
  };
  const schema = read(schemaFile(name));
  const texts = described ? read(descriptionsFile(name)).value : {};
  const entries = Object.entries(isJsonObject(texts) ? texts : {});
  return {
    crd: checkedCrd(schema.value, (path) => schema.locate(path)),
    descriptions: new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string')),
  };
}

/** Replaces the folder's imports, all or nothing. A file that no import wrote is neither replaced nor removed. */
export function writeImports(folder: OutputFolder, files: Map<string, string>, earlier: ImportRecord): FolderChanges {
  const recorded = new Set([RECORD_FILE]);
  for (const [name, kind] of earlier.kinds) {
    recorded.add(schemaFile(name)).add(moduleFile(groupOfCrd(name)));
    if (kind.descriptions) recorded.add(descriptionsFile(name));
  }
  const owns = (name: string, read: () => string): boolean =>
    recorded.has(name) && (!name.endsWith('.ts') || read().trimStart().startsWith(GENERATED_MARK));

  const foreign = writeFolder(folder.path, files, { dryRun: true }).changed.find(
    (name) => !owns(name, () => readFileSync(join(folder.path, name), 'utf8')),
  );
  if (foreign === undefined) return writeFolder(folder.path, files, { owns });
  throw new InputError({
    code: 'foreign-file',
    file: join(folder.shown, foreign),
    message: `The import would replace this file, which is not one that ${RECORD_FILE} accounts for.`,
    fix: 'Move the file away, or import into another folder with --output.',
  });
}
