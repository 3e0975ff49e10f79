// Reads only some products of a folder. A document is left out only where its text shows that it cannot matter.
import { CATALOG_ANNOTATION, catalogProductsIn } from '../model/catalog-products.js';
import { KIND_FACTS_ANNOTATION } from '../model/conventions.js';
import { ENVIRONMENT_CONFIG } from '../model/crossplane.js';
import type { Xrd } from '../model/objects.js';
import { distFromDocuments, requireDist, type Dist } from './dist.js';
import { unparsedDistDocuments } from './dist-documents.js';
import type { UnparsedDocument } from './documents.js';
import { listFiles, readBytes } from './files.js';

const [XRD, COMPOSITION] = ['CompositeResourceDefinition', 'Composition'];
const FOR_EVERY_PRODUCT = [ENVIRONMENT_CONFIG.kind, 'Function', 'Kustomization'];

/** The ways to write a word without its letters in a row. */
const DISGUISE = /\\[xuU/\n]|!!|!</;
const FIRST_KEY = /^(?:(?:---)?[ \t]*(?:#.*)?\n)*[a-zA-Z]+:/;
/** A line at the margin that is no plain key, item or comment, such as a quoted key or a merge. */
const UNUSUAL_LINE = /\n(?![ \n#]|- |[a-zA-Z]+:[ \n]|$)/;
const KIND_LINE = /(?:^|\n)kind:(.*)/g;

interface Entry extends UnparsedDocument {
  /** Undefined if only parsing tells. */
  readonly kind?: string;
}

/** The documents of a folder, of which each is parsed only once it is needed. */
export class DistIndex {
  readonly #entries: readonly Entry[];

  constructor(folder: string, cwd: string) {
    requireDist(folder, cwd);
    this.#entries = listFiles([folder], cwd)
      .flatMap((file) => unparsedDistDocuments(readBytes(file, cwd), file))
      .map((document) => ({ ...document, kind: plainKindOf(document.text) }));
  }

  whole(): Dist {
    return this.#distOf(() => true);
  }

  /**
   * The XRDs of these kinds, their Compositions, and what holds for every product: EnvironmentConfigs, Functions, and
   * Compositions that state facts of kinds. A second object of one of their names is refused, as in the whole.
   */
  excerpt(kinds: readonly string[]): Dist {
    const xrds = this.#xrdsHolding(kinds).filter(({ value }) => kinds.some((kind) => defines(value, kind)));
    // A claim has the Compositions of its composite resource.
    const words = [...xrds.map(({ value }) => value.spec.names.kind), KIND_FACTS_ANNOTATION];
    const { compositions } = this.#distOf((it) => it.kind === COMPOSITION && holdsAny(it, words));
    this.#xrdsHolding(xrds.map(({ value }) => value.metadata.name));
    const names = compositions.map(({ value }) => value.metadata.name);
    this.#distOf((it) => it.kind === COMPOSITION && holdsAny(it, names));
    return { xrds, compositions, others: this.#distOf(isForEveryProduct).others };
  }

  defines(group: string, kind: string): boolean {
    const { xrds } = this.#distOf((it) => it.kind === XRD && mayHold(it.text, group) && mayHold(it.text, kind));
    return xrds.some(({ value }) => value.spec.group === group && defines(value, kind));
  }

  /** Whether a product comes from `cdk8s-airframe/products`. */
  hasCatalogProduct(): boolean {
    return this.#entries
      .filter((it) => it.kind === undefined || (it.kind === XRD && mayHold(it.text, CATALOG_ANNOTATION)))
      .some(({ parse }) => catalogProductsIn(distFromDocuments(parse()).xrds.map(({ value }) => value)).length > 0);
  }

  #xrdsHolding(words: readonly string[]): Dist['xrds'] {
    return this.#distOf((it) => it.kind === XRD && holdsAny(it, words)).xrds;
  }

  #distOf(isWanted: (entry: Entry) => boolean): Dist {
    const entries = this.#entries.filter((entry) => entry.kind === undefined || isWanted(entry));
    return distFromDocuments(entries.flatMap(({ parse }) => parse()));
  }
}

function isForEveryProduct({ kind = '', text }: Entry): boolean {
  const mayBePatch =
    kind === XRD ? !text.includes('names:') : kind === COMPOSITION && !text.includes('compositeTypeRef');
  return FOR_EVERY_PRODUCT.includes(kind) || mayBePatch;
}

function defines({ spec }: Xrd, kind: string): boolean {
  return spec.names.kind === kind || spec.claimNames?.kind === kind;
}

function holdsAny({ text }: Entry, words: readonly string[]): boolean {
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
