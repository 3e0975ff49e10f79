// Reads only some products of a folder. A document is left out only where its text shows that it cannot matter.
import { isReportedError } from '../findings/errors.js';
import type { Finding } from '../findings/finding.js';
import { CATALOG_ANNOTATION, catalogProductsIn } from '../model/catalog-products.js';
import { KIND_FACTS_ANNOTATION } from '../model/conventions.js';
import { ENVIRONMENT_CONFIG } from '../model/crossplane.js';
import { jsonEqual, mapOf, textOf, valueAt, type Json } from '../model/json.js';
import { groupOf, type Xrd } from '../model/objects.js';
import { distFromDocuments, requireDist, type Dist } from './dist.js';
import { unparsedDistDocuments } from './dist-documents.js';
import type { Document, UnparsedDocument } from './documents.js';
import { listFiles, readBytes } from './files.js';
import { isKustomization, isPartial } from './kustomize.js';

const [XRD, COMPOSITION] = ['CompositeResourceDefinition', 'Composition'];
const FOR_EVERY_PRODUCT = [ENVIRONMENT_CONFIG.kind, 'Function', 'Kustomization'];
const COMMON_KIND = new RegExp(`\\bkind["']?\\s*:\\s*["']?(?:${FOR_EVERY_PRODUCT.join('|')})\\b`);

/** The ways to write a word without its letters in a row. */
const DISGUISE = /\\[xuU/\n]|!!|!</;
const FIRST_KEY = /^(?:(?:---)?[ \t]*(?:#.*)?\n)*[a-zA-Z]+:/;
/** A line at the margin that is no plain key, item or comment, such as a quoted key or a merge. */
const UNUSUAL_LINE = /\n(?![ \n#]|- |[a-zA-Z]+:[ \n]|$)/;
const KIND_LINE = /(?:^|\n)kind:(.*)/g;

interface Entry extends UnparsedDocument {
  /** Undefined if only parsing tells. */
  readonly kind?: string;
  /** The documents of its file. A stray "---" can cut an object in two, so a broken one is judged by them all. */
  readonly siblings: readonly UnparsedDocument[];
}

/** The documents of a folder, of which each is parsed only once it is needed. */
export class DistIndex {
  readonly #entries: readonly Entry[];
  readonly #mayHavePatches: boolean;
  readonly #passedOver = new Map<Entry | Document, Finding>();

  constructor(folder: string, cwd: string) {
    requireDist(folder, cwd);
    const files = listFiles([folder], cwd);
    this.#mayHavePatches = files.some((file) => isKustomization({ file }));
    this.#entries = files
      .map((file) => unparsedDistDocuments(readBytes(file, cwd), file))
      .flatMap((siblings) => siblings.map((it) => ({ ...it, siblings, kind: plainKindOf(it.text) })));
  }

  whole(): Dist {
    return distFromDocuments(this.#entries.flatMap(({ parse }) => parse()));
  }

  /** Warns of the documents that an excerpt passed over because they are copies, or not valid YAML. */
  passedOver(): Finding[] {
    return [...this.#passedOver.values()];
  }

  /**
   * The XRDs of these kinds in these API groups, their Compositions, and what holds for every product: EnvironmentConfigs, Functions, and
   * Compositions that state facts of kinds. A second object of one of their names is refused, as in the whole.
   */
  excerpt(kinds: readonly string[], groups?: readonly string[]): Dist {
    const isMeant = (group: string): boolean => groups?.includes(group) ?? true;
    const found = this.#distOf(XRD, [kinds], (it) => isMeant(textOf(valueAt(it, ['spec', 'group']))));
    const xrds = found.xrds.filter(({ value }) => kinds.some((kind) => defines(value, kind)));
    // A claim has the Compositions of its composite resource.
    const words = [...xrds.map(({ value }) => value.spec.names.kind), KIND_FACTS_ANNOTATION];
    const { compositions } = this.#distOf(
      COMPOSITION,
      [words],
      (it) =>
        isMeant(groupOf(textOf(valueAt(it, ['spec', 'compositeTypeRef', 'apiVersion'])))) ||
        valueAt(it, ['metadata', 'annotations', KIND_FACTS_ANNOTATION]) !== undefined,
    );
    this.#refuseNamesakes(XRD, xrds);
    this.#refuseNamesakes(COMPOSITION, compositions);
    const common = this.#entries.filter((it) => it.kind === undefined || isForEveryProduct(it));
    const documents = common.flatMap((entry) => this.#read(entry, (text) => COMMON_KIND.test(text)));
    const others = documents.filter(({ value }) => !isProductKind(value) || isPartial(value));
    return { xrds, compositions, others };
  }

  defines(group: string, kind: string): boolean {
    const { xrds } = this.#distOf(XRD, [[kind], [group]], (it) => valueAt(it, ['spec', 'group']) === group);
    return xrds.some(({ value }) => value.spec.group === group && defines(value, kind));
  }

  /** Whether a product comes from `cdk8s-airframe/products`. */
  hasCatalogProduct(): boolean {
    const annotation = [CATALOG_ANNOTATION];
    return this.#entries
      .filter((it) => it.kind === undefined || (it.kind === XRD && holdsAny(it.text, annotation)))
      .map((entry) => this.#documentsOf([entry], XRD, [annotation]))
      .some((documents) => catalogProductsIn(distFromDocuments(documents).xrds.map(({ value }) => value)).length > 0);
  }

  #refuseNamesakes(kind: string, objects: Dist['xrds' | 'compositions']): void {
    const names = objects.map(({ value }) => value.metadata.name);
    this.#distOf(kind, [names], (it) => names.includes(textOf(valueAt(it, ['metadata', 'name']))));
  }

  /** The objects of a kind that hold a word of each list, and that pass a test. */
  #distOf(kind: string, lists: readonly (readonly string[])[], isWanted: (value: Json) => boolean): Dist {
    const entries = this.#entries.filter(
      (it) => it.kind === undefined || (it.kind === kind && lists.every((words) => holdsAny(it.text, words))),
    );
    const wanted = this.#documentsOf(entries, kind, lists).filter((it) => it.findings.length > 0 || isWanted(it.value));
    return distFromDocuments(wanted.filter((document) => !this.#isCopy(document, wanted)));
  }

  /** It makes no difference which of two equal objects a cluster gets. */
  #isCopy(document: Document, all: readonly Document[]): boolean {
    const first = all.find(({ value }) => jsonEqual(value, document.value)) ?? document;
    if (first === document || document.findings.length > 0) return false;
    const { file, line } = first.locate();
    const message = `This is an exact copy of the object at ${file}:${line}.`;
    this.#passedOver.set(document, { code: 'duplicate-name', severity: 'warning', ...document.locate(), message });
    return true;
  }

  #documentsOf(entries: readonly Entry[], kind: string, lists: readonly (readonly string[])[]): Document[] {
    const holds = (text: string): boolean => lists.every((words) => holdsAny(text, words));
    const isWanted = ({ value }: Document): boolean => mapOf(value).kind === kind && holds(JSON.stringify(value));
    return entries.flatMap((entry) => {
      const documents = this.#read(entry, (text) => mayHold(text, kind) && holds(text)).filter(
        ({ value }) => !(this.#mayHavePatches && isPartial(value)),
      );
      // In a document that lacks its "---", the second object hides the first.
      return entry.kind === undefined ? documents.filter((it) => isWanted(it) || it.findings.length > 0) : documents;
    });
  }

  /** A document that is not valid YAML is refused only if the text of its file may matter. */
  #read(entry: Entry, mayMatter: (text: string) => boolean): Document[] {
    try {
      return entry.parse();
    } catch (error) {
      const [finding] = isReportedError(error) ? error.findings : [];
      if (finding?.code !== 'invalid-yaml' || mayMatter(entry.siblings.map(({ text }) => text).join('\n'))) throw error;
      this.#passedOver.set(entry, asUnrelated(finding));
      return [];
    }
  }
}

/** A mistake in a part of the folder that the request does not need. */
export function asUnrelated(finding: Finding): Finding {
  return { ...finding, severity: 'warning', message: `${finding.message} This request does not need it.` };
}

function isProductKind(value: Json): boolean {
  return [XRD, COMPOSITION].includes(textOf(mapOf(value).kind));
}

function isForEveryProduct({ kind = '', text }: Entry): boolean {
  const mayBePatch =
    kind === XRD ? !text.includes('names:') : kind === COMPOSITION && !text.includes('compositeTypeRef');
  return FOR_EVERY_PRODUCT.includes(kind) || mayBePatch;
}

function defines({ spec }: Xrd, kind: string): boolean {
  return spec.names.kind === kind || spec.claimNames?.kind === kind;
}

function holdsAny(text: string, words: readonly string[]): boolean {
  return words.some((word) => mayHold(text, word));
}

/** The kind of a document that is a map in the usual block style, and that writes each word out. */
function plainKindOf(text: string): string | undefined {
  const start = FIRST_KEY.exec(text)?.[0].length;
  if (start === undefined || UNUSUAL_LINE.test(text.slice(start)) || DISGUISE.test(text)) return undefined;
  const [first, second] = text.matchAll(KIND_LINE);
  const kind = second ? undefined : /^ +(\w+)(?: +#.*| *)$/.exec(first?.[1] ?? '')?.[1];
  return kind?.endsWith('List') ? undefined : kind;
}

/** Whether a key or a value of the document may be exactly this word. */
function mayHold(text: string, word: string): boolean {
  // YAML may fold or escape other characters.
  if (!/^[\w./-]*$/.test(word)) return true;
  for (let at = word === '' ? -1 : text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1)) {
    const [before, after] = [text.charAt(at - 1), text.slice(at + word.length, at + word.length + 2)];
    if (!/[\w.]/.test(before) && !/^ ?\w/.test(after)) return true;
  }
  return false;
}
