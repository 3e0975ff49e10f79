// Which function a step calls. A Function object can have any name, so its package and the step's input say more.
import { isManifest, type Document } from '../../core/manifests/documents.js';
import { mapOf, textOf } from '../../core/model/json.js';
import { groupOf, nameOf, type PipelineStep } from '../../core/model/objects.js';
import type { PipelineFunction } from './function.js';

/** A Function object, without the version of its package. */
export interface InstalledFunction {
  readonly name: string;
  /** Such as `xpkg.crossplane.io/crossplane-contrib/function-kcl`. */
  readonly source: string;
}

export function functionsIn(documents: readonly Pick<Document, 'value'>[]): InstalledFunction[] {
  const found = documents
    .map(({ value }) => value)
    .filter(isManifest)
    .filter(({ apiVersion, kind }) => kind === 'Function' && groupOf(apiVersion) === 'pkg.crossplane.io')
    // Crossplane v1 needs neither a registry nor a version, so this is more lenient than `parseReference`.
    .map((it) => ({ name: nameOf(it), source: textOf(mapOf(it.spec).package).replace(/(:[^:/@]*)?(@.*)?$/, '') }))
    .filter(({ source }) => source !== '');
  return [...new Map(found.map((it) => [`${it.name} ${it.source}`, it])).values()];
}

/** The function that runs a step. Without one, `source` is the package of a step that only looks like one of these. */
export function recognise(
  step: PipelineStep,
  installed: readonly InstalledFunction[],
  functions: readonly PipelineFunction[],
): { fn?: PipelineFunction; source?: string } {
  const likely = functions.find((fn) => fn.recognises(step)) ?? functions.find((fn) => isNamedLike(fn, step));
  const found = installed
    .filter(({ name }) => name === step.functionRef.name)
    .map(({ source }) => ({ source, fn: functionOfPackage(source, step, functions, likely) }));
  const [first] = found;
  if (!first) return { fn: likely };
  // Clusters that install different functions under one name cannot be simulated as one.
  const other = found.find(({ fn }) => !fn) ?? found.find(({ fn }) => fn !== first.fn);
  return other ? { source: likely && other.source } : { fn: first.fn };
}

function functionOfPackage(
  source: string,
  step: PipelineStep,
  functions: readonly PipelineFunction[],
  likely: PipelineFunction | undefined,
): PipelineFunction | undefined {
  // A mirror may keep the owner in the name, as in `crossplane-contrib-function-auto-ready`.
  const name = source.slice(source.lastIndexOf('/') + 1);
  const stock = functions.find(({ packageName }) => name.endsWith(packageName));
  if (stock || !likely || !hasTypedInput(step)) return stock;
  // The input is one of ours, and the package a copy under another name, unless it is named as another function.
  return !name.includes('function-') || name.includes(likely.packageName) ? likely : undefined;
}

function isNamedLike(fn: PipelineFunction, step: PipelineStep): boolean {
  const letters = (text: string): string => text.replace(/[^a-z]/g, '');
  return !hasTypedInput(step) && letters(step.functionRef.name).includes(letters(shortName(fn)));
}

function hasTypedInput({ input }: PipelineStep): boolean {
  return groupOf(textOf(input?.apiVersion)) !== '';
}

function shortName({ packageName }: PipelineFunction): string {
  return packageName.replace(/^function-/, '');
}
