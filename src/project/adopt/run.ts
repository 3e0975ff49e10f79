import { join, resolve } from 'node:path';
import type { Host } from '../../core/host.js';
import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import {
  distFromDocuments,
  distFromTexts,
  duplicateKeys,
  isManifest,
  productName,
  readDocuments,
  writeFolder,
  type Document,
  type Located,
} from '../../core/manifests/index.js';
import { checkShape, XRD_SHAPE, type Shape } from '../../core/manifests/shape.js';
import { groupOf, nameOf, type Composition, type Xrd } from '../../core/model/objects.js';
import type { DiffReport } from '../../analysis/diff/report.js';
import { adoptXrd } from './adopt.js';
import { compareWithOriginal, type ComparisonOptions } from './compare.js';
import type { Conversion } from './conversion.js';
import { adoptPlatform, type Synthesizer } from './platform.js';
import { layOut, MAIN_FILE } from './products.js';

const { metadata, spec } = XRD_SHAPE as Record<'metadata' | 'spec', Record<string, Shape>>;
/** A faulty schema is adopted as it is, so only what is around the schemas must be sound. */
const XRD_FRAME: Shape = { metadata, spec: { ...spec, versions: [{ name: 'text', 'served?': 'a boolean' }] } };

export interface AdoptOptions extends ComparisonOptions {
  readonly output: string;
  readonly force?: boolean;
}

interface Written {
  readonly file: string;
  readonly outcome: 'written' | 'overwritten' | 'unchanged';
}

export interface AdoptResult {
  readonly modules: readonly (Written & { readonly xrd: string })[];
  readonly variants: readonly (Written & { readonly composition: string; readonly converted: Conversion['extent'] })[];
  /** The app, if there is a variant. */
  readonly main?: Written;
  /** The Functions that the variants call and the originals did not. */
  readonly newFunctions: readonly string[];
  readonly findings: readonly Finding[];
  /** How many documents were not adopted. */
  readonly skipped: number;
  /** From the original to what the app synthesizes. */
  readonly diff?: DiffReport;
}

/** Writes a module for each XRD in `paths`. With Compositions, it also writes their variants and an app, and compares. */
export async function runAdopt(
  paths: string[],
  { output, force, ...comparison }: AdoptOptions,
  io: Host,
  onProgress: (text: string) => void = () => undefined,
  synthesize?: Synthesizer,
): Promise<AdoptResult> {
  const documents = await readDocuments(paths, io);
  const xrds = fileNames(selectXrds(documents, paths));
  const adopted = [...xrds].map(([name, document]) => ({ name, document, ...adoptXrd(document) }));
  const contracts = new Map(adopted.map(({ name, source }) => [name, source]));
  const folder = resolve(io.cwd, output);
  const given = distFromDocuments(documents.filter((document) => isOfKind(document, 'Composition')));
  const { products, findings } = given.compositions.length > 0 ? layOut(xrds, given) : { products: [], findings: [] };
  const hasVariants = products.some(({ variants }) => variants.length > 0);
  const platform = hasVariants ? await adoptPlatform(products, contracts, folder, io, synthesize) : undefined;
  const outcomeOf = writeModules(new Map([...contracts, ...(platform?.files ?? [])]), folder, { output, force });

  const conversions = [...(platform?.conversions ?? [])];
  const original = [
    ...[...xrds.values()].map(({ value }) => value),
    ...conversions.map(([, it]) => it.composition),
  ].map(withoutNamespace);
  const called = new Set(given.compositions.flatMap(functionsOf));
  const calling = distFromTexts(platform?.dist ?? []).compositions.flatMap(functionsOf);
  const newFunctions = [...new Set(calling)].filter((name) => !called.has(name));
  const manifests = platform?.dist && { original, adopted: platform.dist, shared: sharedIn(documents, newFunctions) };
  return {
    modules: adopted.map(({ name, document }) => ({ xrd: document.value.metadata.name, ...outcomeOf(name) })),
    variants: conversions.map(([{ file }, { composition, extent }]) => ({
      composition: composition.metadata.name,
      converted: extent,
      ...outcomeOf(file),
    })),
    main: platform && outcomeOf(MAIN_FILE),
    newFunctions,
    findings: [
      ...adopted.flatMap((adoption) => adoption.warnings),
      ...findings,
      ...conversions.flatMap(([{ document }, conversion]) => [...duplicateKeys(document), ...conversion.findings]),
      ...(platform?.errors ?? []),
    ],
    skipped: documents.length - original.length,
    diff: manifests && (await compareWithOriginal(manifests, comparison, io, onProgress)),
  };
}

/** What both sides run with. The user is told to install the new Functions, so they count as installed. */
function sharedIn(documents: readonly Document[], newFunctions: readonly string[]): unknown[] {
  const configs = documents.filter((it) => isOfKind(it, 'EnvironmentConfig')).map(({ value }) => value);
  const installed = documents.filter((it) => isOfKind(it, 'Function', 'pkg.crossplane.io')).map(({ value }) => value);
  if (installed.length === 0) return configs;
  const added = newFunctions
    .filter((name) => !installed.some((it) => isManifest(it) && nameOf(it) === name))
    .map((name) => ({
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'Function',
      metadata: { name },
      spec: { package: `xpkg.crossplane.io/crossplane-contrib/${name}` },
    }));
  return [...configs, ...installed, ...added];
}

/** Writes all files or none, and returns what tells how each fared. */
function writeModules(
  files: ReadonlyMap<string, string>,
  folder: string,
  { output, force }: AdoptOptions,
): (name: string) => Written {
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
  return (name) => ({
    file: join(output, name),
    outcome: added.includes(name) ? 'written' : changed.includes(name) ? 'overwritten' : 'unchanged',
  });
}

/** XRDs and Compositions are cluster-scoped, so the API server drops a namespace. */
function withoutNamespace({ metadata, ...rest }: Xrd | Composition): object {
  const { namespace: _, ...kept } = metadata as typeof metadata & { namespace?: string };
  return { ...rest, metadata: kept };
}

function isOfKind({ value }: Document, kind: string, group = 'apiextensions.crossplane.io'): boolean {
  return isManifest(value) && value.kind === kind && groupOf(value.apiVersion) === group;
}

function functionsOf({ value }: Located<Composition>): string[] {
  return (value.spec.pipeline ?? []).map(({ functionRef }) => functionRef.name);
}

function selectXrds(documents: readonly Document[], paths: readonly string[]): Located<Xrd>[] {
  const kind = 'CompositeResourceDefinition';
  const xrds = documents
    .filter((document) => isOfKind(document, kind))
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
