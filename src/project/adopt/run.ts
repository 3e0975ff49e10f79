import { join, resolve } from 'node:path';
import type { Host } from '../../core/host.js';
import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import {
  isManifest,
  productName,
  readDocuments,
  writeFolder,
  type Document,
  type Located,
} from '../../core/manifests/index.js';
import { checkShape, XRD_SHAPE, type Shape } from '../../core/manifests/shape.js';
import { groupOf, type Xrd } from '../../core/model/objects.js';
import { adoptXrd } from './adopt.js';

const { metadata, spec } = XRD_SHAPE as Record<'metadata' | 'spec', Record<string, Shape>>;
/** A faulty schema is adopted as it is, so only what is around the schemas must be sound. */
const XRD_FRAME: Shape = { metadata, spec: { ...spec, versions: [{ name: 'text', 'served?': 'a boolean' }] } };

export interface AdoptOptions {
  readonly output: string;
  readonly force?: boolean;
}

export interface AdoptResult {
  readonly modules: readonly { readonly xrd: string; readonly file: string; readonly outcome: string }[];
  readonly warnings: readonly Finding[];
  /** How many documents were not XRDs. */
  readonly skipped: number;
}

/** Writes a module for each XRD in `paths`. */
export async function runAdopt(paths: string[], { output, force }: AdoptOptions, io: Host): Promise<AdoptResult> {
  const documents = await readDocuments(paths, io);
  const xrds = selectXrds(documents, paths);
  const adopted = [...fileNames(xrds)].map(([name, document]) => ({ name, document, ...adoptXrd(document) }));
  const files = new Map(adopted.map(({ name, source }) => [name, source]));
  const folder = resolve(io.cwd, output);
  const { changed } = writeFolder(folder, files, { dryRun: true });
  if (changed.length > 0 && !force) {
    throw new InputError({
      code: 'would-overwrite',
      file: output,
      message: `Nothing was written, because it would overwrite ${changed.join(', ')}.`,
      fix: 'Choose another --output, or pass --force.',
    });
  }
  const { added } = writeFolder(folder, files);
  const modules = adopted.map(({ name, document }) => ({
    xrd: document.value.metadata.name,
    file: join(output, name),
    outcome: added.includes(name) ? 'written' : changed.includes(name) ? 'overwritten' : 'unchanged',
  }));
  const warnings = adopted.flatMap((adoption) => adoption.warnings);
  return { modules, warnings, skipped: documents.length - xrds.length };
}

function selectXrds(documents: readonly Document[], paths: readonly string[]): Located<Xrd>[] {
  const kind = 'CompositeResourceDefinition';
  const xrds = documents
    .filter(
      ({ value }) =>
        isManifest(value) && value.kind === kind && groupOf(value.apiVersion) === 'apiextensions.crossplane.io',
    )
    .map((document) => checkShape<Xrd>(document, kind, XRD_FRAME));
  if (xrds.length > 0) return xrds;
  const kinds = new Set(
    documents.map(({ value }) => (isManifest(value) ? value.kind : 'a document that is no manifest')),
  );
  throw new InputError({
    code: 'no-xrd',
    message: `There is no XRD in ${paths.join(', ')}.`,
    found: [...kinds].slice(0, 5).join(', ') || 'no document',
    expected: `a ${kind} of apiextensions.crossplane.io`,
    ...(kinds.has('CustomResourceDefinition') && { fix: "For a provider's CRD, use `airframe import`." }),
  });
}

/** The file name for each XRD: `sql-instance.ts`, with the group too where two XRDs share a kind. */
function fileNames(xrds: readonly Located<Xrd>[]): Map<string, Located<Xrd>> {
  const named = new Map<string, Located<Xrd>>();
  for (const document of xrds) {
    const name = productName(document.value);
    const isShared = xrds.some((other) => other !== document && productName(other.value) === name);
    const stem = (isShared ? `${name}.${document.value.spec.group}` : name).toLowerCase();
    const file = `${stem.replace(/^\W|[^\w.-]/g, '_').slice(0, 200)}.ts`;
    const first = named.get(file)?.locate();
    if (first) {
      const message = `The kind ${document.value.spec.names.kind} is also defined at ${first.file}:${first.line}.`;
      throw new InputError({ code: 'duplicate-name', ...document.locate(), message, fix: 'Adopt only one of them.' });
    }
    named.set(file, document);
  }
  return named;
}
