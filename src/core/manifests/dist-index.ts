// Reads only some products of a folder. A document is left out only where its text shows that it cannot matter.
import { isReportedError } from '../findings/errors.js';
import type { Finding } from '../findings/finding.js';
import { CATALOG_ANNOTATION, catalogProductsIn } from '../model/catalog-products.js';
import { KIND_FACTS_ANNOTATION } from '../model/conventions.js';
import { ENVIRONMENT_CONFIG } from '../model/crossplane.js';
import { mapOf, textOf, type Json } from '../model/json.js';
import type { Xrd } from '../model/objects.js';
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
  readonly #unreadable = new Map<Entry, Finding>();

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

  /** Warns of the documents that an excerpt passed over because they are not valid YAML. */
  passedOver(): Finding[] {
    return [...this.#unreadable.values()].map(asUnrelated);
  }

  /**
   * The XRDs of these kinds, their Compositions, and what holds for every product: EnvironmentConfigs, Functions, and
   * Compositions that state facts of kinds. A second object of one of their names is refused, as in the whole.
   */
  excerpt(kinds: readonly string[]): Dist {
    const xrds = this.#distOf(XRD, kinds).xrds.filter(({ value }) => kinds.some((kind) => defines(value, kind)));
    // A claim has the Compositions of its composite resource.
    const words = [...xrds.map(({ value }) => value.spec.names.kind), KIND_FACTS_ANNOTATION];
    const { compositions } = this.#distOf(COMPOSITION, words);
    const namesOf = (all: Dist['xrds' | 'compositions']): string[] => all.map(({ value }) => value.metadata.name);
    this.#distOf(XRD, namesOf(xrds));
    this.#distOf(COMPOSITION, namesOf(compositions));
    const common = this.#entries.filter((it) => it.kind === undefined || isForEveryProduct(it));
    const documents = common.flatMap((entry) => this.#read(entry, (text) => COMMON_KIND.test(text)));
    const others = documents.filter(({ value }) => !isProductKind(value) || isPartial(value));
    return { xrds, compositions, others };
  }

  defines(group: string, kind: string): boolean {
    const { xrds } = this.#distOf(XRD, [kind], [group]);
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

  /** The objects of a kind that hold a word of each list. */
  #distOf(kind: string, ...lists: (readonly string[])[]): Dist {
    const entries = this.#entries.filter(
      (it) => it.kind === undefined || (it.kind === kind && lists.every((words) => holdsAny(it.text, words))),
    );
    return distFromDocuments(this.#documentsOf(entries, kind, lists));
  }

  #documentsOf(entries: readonly Entry[], kind: string, lists: readonly (readonly string[])[]): Document[] {
    const holds = (text: string): boolean => lists.every((words) => holdsAny(text, words));
    const isWanted = ({ value }: Document): boolean => mapOf(value).kind === kind && holds(JSON.stringify(value));
    return entries.flatMap((entry) => {
      const documents = this.#read(entry, (text) => mayHold(text, kind) && holds(text)).filter(
({ value }) => !(this.#mayHavePatches && isPartial(value)));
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
      this.#unreadable.set(entry, finding);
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
