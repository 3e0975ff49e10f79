// What the simulation of a variant reads, so that one whose inputs are unchanged need not run again.
import { isManifest } from '../../core/manifests/index.js';
import { memoized } from '../../core/memo.js';
import { catalogProductsIn } from '../../core/model/catalog-products.js';
import { KIND_FACTS_ANNOTATION } from '../../core/model/conventions.js';
import { digest, digestOfJson } from '../../core/model/encoding.js';
import { jsonEqual } from '../../core/model/json.js';
import { groupOf, type Composition, type PipelineStep, type Xrd } from '../../core/model/objects.js';
import { stockFunctionOf } from '../functions/index.js';
import type { Installed } from './load.js';

/** A `kind` that a template works out, other than by reading that of the request or of a composed resource. */
const COMPUTED_KIND = /\bkind(?:\\*"?:\s*\\*["']?\w*\{\{|\\+" (?:\(|(?=[$.])))(?!-?\s*[$.\w]*\.kind\b)/;

/** In a `dict`, a fixed `apiVersion` and the `kind` right after it: a fixed one, or a variable. */
const TYPE_IN_DICT = /\\"apiVersion\\" \\"([\w./-]+)\\"(?: |\\n)+\\"kind\\" (?:\\"(\w+)\\"|\$\w+(?=[ )]))/g;

/** What the text of a pipeline says about the kinds that it composes. */
interface Mentions {
  readonly types: readonly { readonly group: string; readonly kind?: string }[];
  /** The text without those. */
  readonly rest: string;
  readonly words: ReadonlySet<string>;
  readonly computesKind: boolean;
}

const mentionsOf = perObject(({ spec }: Composition): Mentions => {
  const pipeline = JSON.stringify([spec.pipeline, spec.resources]);
  const types = Array.from(pipeline.matchAll(TYPE_IN_DICT), ([, version = '', kind]) => ({
    group: groupOf(version),
    kind,
  }));
  // The version stays, because another part of the template may use the same.
  const rest = pipeline.replace(TYPE_IN_DICT, '$1');
  return { types, rest, words: new Set(rest.split(/\W+/)), computesKind: COMPUTED_KIND.test(rest) };
});

/** The words that stand in quotes of their own in the JSON of a value. */
const textsOf = perObject((value: object) => new Set(JSON.stringify(value).match(/(?<=")[\w-]+(?=")/g)));

function perObject<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => known.get(key) ?? (known.set(key, make(key)).get(key) as Value);
}

function isOf({ spec: { compositeTypeRef: type } }: Composition, { spec }: Xrd): boolean {
  return type.kind === spec.names.kind && groupOf(type.apiVersion) === spec.group;
}

function composesItself(pipeline: string, { spec }: Xrd): boolean {
  const isKind = new RegExp(String.raw`\bkind[\\"':\s]+${spec.names.kind.replace(/\W/g, '.')}\b`).test(pipeline);
  return isKind && spec.versions.some(({ name }) => pipeline.includes(`${spec.group}/${name}`));
}

/** The products whose requests a Composition may compose, at any depth. It errs towards more. */
export function nestedProducts({ xrds, compositions, environment, running }: Installed, outer: Composition): Set<Xrd> {
  const found = new Set<Xrd>();
  const pending = new Set([outer]);
  for (const composition of pending) {
    const own = xrds.find((xrd) => isOf(composition, xrd));
    const { types, rest, words, computesKind } = mentionsOf(composition);
    // A kind can also come from a default of the contract, or from the environment.
    const values = [...(own ? [own.spec.versions] : []), ...environment].map(textsOf);
    const isOpaque = computesKind || (composition.spec.pipeline ?? []).some((step) => isRunning(step, running));
    for (const xrd of xrds) {
      const { kind } = xrd.spec.names;
      const isTyped = types.some((type) => type.group === xrd.spec.group && (type.kind ?? kind) === kind);
      // A template names its own product in messages, and a provider can have a kind of the same name.
      const isNamed = words.has(kind) && (xrd !== own || composesItself(rest, xrd));
      if (!isOpaque && !isTyped && !isNamed && !values.some((texts) => texts.has(kind))) continue;
      found.add(xrd);
      for (const inner of compositions) if (isOf(inner, xrd)) pending.add(inner);
    }
  }
  return found;
}

/** The steps of a Composition, and those of the requests that it may nest. */
function stepsOf({ compositions }: Installed, outer: Composition, nested: readonly Xrd[]): PipelineStep[] {
  const inner = compositions.filter((it) => nested.some((xrd) => isOf(it, xrd)));
  return [outer, ...inner].flatMap(({ spec }) => spec.pipeline ?? []);
}

function isRunning({ functionRef }: PipelineStep, running: Installed['running']): boolean {
  return running.some(({ name }) => name === functionRef.name);
}

/** Whether a Composition calls a function that the user has started, in a nested request too. */
export function callsRunningFunction(installed: Installed, outer: Composition): boolean {
  const { running } = installed;
  return (
    running.length > 0 &&
    stepsOf(installed, outer, [...nestedProducts(installed, outer)]).some((step) => isRunning(step, running))
  );
}

function inputsOf(installed: Installed, composition: Composition): unknown {
  const { xrds, compositions, environment } = installed;
  const own = xrds.filter((xrd) => isOf(composition, xrd));
  const nested = [...nestedProducts(installed, composition)];
  const variantsOf = (xrd: Xrd): Composition[] => compositions.filter((other) => isOf(other, xrd));
  return {
    composition,
    own,
    // Which Composition a request gets depends on the names and labels of all of them.
    siblings: own.flatMap(variantsOf).map(({ metadata }) => [metadata.name, metadata.labels]),
    nested: nested.map((xrd) => [xrd, variantsOf(xrd)]),
    // Facts that one Composition states about a kind hold for all.
    facts: [...new Set(compositions.flatMap(({ metadata }) => metadata.annotations?.[KIND_FACTS_ANNOTATION] ?? []))],
    environment,
    // A Function's package decides what runs its steps.
    functions: stepsOf(installed, composition, nested).map(
      (step) => stockFunctionOf(step, installed.installedFunctions).fn?.packageName ?? '',
    ),
  };
}

/** The same for two platforms only if the simulator is given the same for this Composition. */
export function digestOfInputs(installed: Installed, composition: Composition): string {
  return digestOf(inputsOf(installed, composition));
}

/** Most manifests are the same objects as when this was last asked. */
function digestOf(inputs: unknown): string {
  return digest(JSON.stringify(inputs, (_, value: unknown) => (isManifest(value) ? digestOfJson(value) : value)));
}

/**
 * The same for all variants of a product. Undefined if a function is running, or if the product may nest or read
 * another request: where two read each other, the result depends on which comes first.
 */
export function digestOfProduct(installed: Installed, xrd: Xrd): string | undefined {
  return digestOfProductOnce(installed, xrd) ?? undefined;
}

const digestOfProductOnce = memoized((installed: Installed, xrd: Xrd): string | null => {
  const variants = installed.compositions.filter((it) => isOf(it, xrd));
  if (installed.running.length > 0 || variants.some((it) => nestedProducts(installed, it).size > 0)) return null;
  return digestOf([xrd, catalogProductsIn(installed.xrds), variants.map((it) => inputsOf(installed, it))]);
});

/** The names of the Compositions for which the simulator is given the same on both sides. */
export function unchangedCompositions(base: Installed, head: Installed): Set<string> {
  const unchanged = head.compositions.filter((composition) => {
    const before = base.compositions.find(({ metadata }) => metadata.name === composition.metadata.name);
    return before !== undefined && jsonEqual(inputsOf(base, before), inputsOf(head, composition));
  });
  return new Set(unchanged.map(({ metadata }) => metadata.name));
}
