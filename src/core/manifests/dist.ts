import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../findings/errors.js';
import { CONNECTION_KEYS_ANNOTATION, VARIANT_LABEL } from '../model/conventions.js';
import { groupOf, type Composition, type Xrd } from '../model/objects.js';
import { distDocuments } from './dist-documents.js';
import { isManifest, type Document, type Located } from './documents.js';
import { listFiles, readBytes } from './files.js';
import { isKustomization, isPartial } from './kustomize.js';
import { checkShape, COMPOSITION_SHAPE, XRD_SHAPE } from './shape.js';
import type { Finding } from '../findings/finding.js';

/** A folder of XRDs and Compositions, synthesized or hand-written. */
export interface Dist {
  readonly xrds: readonly Located<Xrd>[];
  readonly compositions: readonly Located<Composition>[];
  readonly others: readonly Document[];
}

export function readDist(folder: string, cwd: string): Dist {
  requireDist(folder, cwd);
  return distFromDocuments(listFiles([folder], cwd).flatMap((file) => distDocuments(readBytes(file, cwd), file)));
}

export function requireDist(folder: string, cwd: string): void {
  if (!existsSync(resolve(cwd, folder))) {
    throw new InputError({
      code: 'unreadable-input',
      file: folder,
      message: 'There is no such folder of XRDs and Compositions.',
      fix: 'Run `airframe synth`, or name the folder with --dist.',
    });
  }
}

export function distFromTexts(files: Iterable<readonly [name: string, content: string | Uint8Array]>): Dist {
  return distFromDocuments([...files].flatMap(([name, content]) => distDocuments(content, name)));
}

export function distFromDocuments(documents: readonly Document[]): Dist {
  const xrds = new Map<string, Located<Xrd>>();
  const compositions = new Map<string, Located<Composition>>();
  const others: Document[] = [];
  const mayHavePatches = documents.some(isKustomization);
  for (const document of documents) {
    const { value } = document;
    const kind = isManifest(value) && groupOf(value.apiVersion) === 'apiextensions.crossplane.io' && value.kind;
    if (mayHavePatches && isPartial(value)) others.push(document);
    else if (kind === 'CompositeResourceDefinition') addOnce(xrds, checkShape<Xrd>(document, kind, XRD_SHAPE));
    else if (kind === 'Composition') addOnce(compositions, checkShape<Composition>(document, kind, COMPOSITION_SHAPE));
    else others.push(document);
  }
  return { xrds: [...xrds.values()], compositions: [...compositions.values()], others };
}

function addOnce<T extends Xrd | Composition>(byName: Map<string, Located<T>>, document: Located<T>): void {
  // A repeated key at the top means that two objects ran together, and that one of them is lost.
  const runTogether = document.findings.find(({ field = '' }) => !/[.[]/.test(field));
  if (runTogether) throw new InputError(runTogether);
  const { kind, metadata } = document.value;
  const first = byName.get(metadata.name)?.locate();
  if (first) {
    throw new InputError({
      code: 'duplicate-name',
      ...document.locate(['metadata', 'name']),
      message: `The ${kind} ${JSON.stringify(metadata.name)} is also defined at ${first.file}:${first.line}.`,
      fix: 'Remove or rename one: in a cluster, one would replace the other. Or name a folder with --dist that has only one.',
    });
  }
  byName.set(metadata.name, document);
}

/** The repeated keys of an XRD or a Composition. They are warnings, because kubectl takes the last value too. */
export function duplicateKeys({ findings }: Located<Xrd | Composition>): Finding[] {
  return findings.map((finding) => ({ ...finding, severity: 'warning' }));
}

export function compositionsOf(dist: Dist, xrd: Xrd): Located<Composition>[] {
  return dist.compositions.filter(({ value }) => {
    const { apiVersion, kind } = value.spec.compositeTypeRef;
    return kind === xrd.spec.names.kind && groupOf(apiVersion) === xrd.spec.group;
  });
}

export function variantName(composition: Composition): string {
  return composition.metadata.labels?.[VARIANT_LABEL] ?? composition.metadata.name;
}

/** The kind in kebab case: `database`, `object-store`, `sql-instance`. */
export function productName(xrd: Xrd): string {
  return xrd.spec.names.kind.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '-').toLowerCase();
}

/** The connection keys that a contract promises, in Airframe's annotation or in Crossplane's own field. */
export function connectionKeysOf({ metadata, spec }: Xrd): string[] {
  const annotated = metadata.annotations?.[CONNECTION_KEYS_ANNOTATION]?.split(',') ?? [];
  return [...new Set([...annotated.map((key) => key.trim()), ...(spec.connectionSecretKeys ?? [])])].filter(Boolean);
}
