// What init knows of the catalogue. It follows from the folders of products/ and from what their files import.
import { posix } from 'node:path';
import { InputError } from '../../core/findings/errors.js';
import { EXAMPLE_REQUESTS, PRODUCTS } from '../../core/project-paths.js';
import { isShipped, readShipped, shippedFiles } from './shipped.js';

export const CLOUDS: readonly string[] = ['aws', 'azure', 'gcp'];

const IMPORT = /^import (type )?([^;]*?) from '([^']+)';$/gm;

export interface Import {
  readonly isType: boolean;
  readonly bindings: string;
  /** A package, or a file by its name in the project. */
  readonly target: string;
  /** Where the text between the quotes starts and ends. */
  readonly span: readonly [start: number, end: number];
}

export function importsOf(name: string, source: string): Import[] {
  return [...source.matchAll(IMPORT)].map(({ 0: whole, 1: type, 2: bindings = '', 3: from = '', index }) => {
    const target = from.startsWith('.') ? posix.join(posix.dirname(name), from).replace(/(\.js)?$/, '.ts') : from;
    const end = index + whole.length - "';".length;
    return { isType: type !== undefined, bindings, target, span: [end - from.length, end] };
  });
}

export function folderOf(product: string): string {
  return `${PRODUCTS}/${product}/`;
}

/** The files of a product, with whatever they import from products/. */
export function sourcesOf(product: string): Map<string, string> {
  const files = new Map<string, string>();
  const add = (name: string): void => {
    if (files.has(name) || !name.startsWith(`${PRODUCTS}/`)) return;
    const source = readShipped(name);
    files.set(name, source);
    for (const { target } of importsOf(name, source)) add(target);
  };
  shippedFiles(`${PRODUCTS}/${product}`).forEach(add);
  return files;
}

/** The products, each after those that it composes. */
export function withComposed(wanted: readonly string[]): string[] {
  const ordered = (product: string): string[] => {
    // To compose a request of another product, a variant imports its contract.
    const composed = [...sourcesOf(product)]
      .filter(([name]) => name.startsWith(folderOf(product)))
      .flatMap(([name, source]) => importsOf(name, source))
      .filter(({ isType, target }) => !isType && target.endsWith('/contract.ts'))
      .map(({ target }) => posix.basename(posix.dirname(target)));
    return [...new Set(composed)]
      .filter((other) => other !== product)
      .flatMap(ordered)
      .concat(product);
  };
  return [...new Set([...wanted].sort().flatMap(ordered))];
}

export function classOf(product: string): string {
  return product.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** The clouds for which the product has a variant. There are none if one variant serves them all. */
export function cloudsOf(product: string): string[] {
  return CLOUDS.filter((cloud) => isShipped(`${folderOf(product)}${cloud}.ts`));
}

/** The ids of the variants that the product has on these clouds. A variant's file is named after it. */
export function variantsOf(product: string, clouds: readonly string[]): string[] {
  const offered = cloudsOf(product);
  if (offered.length === 0) {
    const files = shippedFiles(`${PRODUCTS}/${product}`).filter((name) =>
      readShipped(name).includes(' extends Variant<'),
    );
    return files.map((name) => posix.basename(name, '.ts'));
  }
  const variants = clouds.filter((cloud) => offered.includes(cloud));
  if (variants.length > 0) return variants;
  throw new InputError({
    code: 'unavailable-product',
    message: `The product ${product} is written for ${offered.join(' and ')} only.`,
    fix: `Add ${offered.join(' or ')} to --clouds, or start from another product.`,
  });
}

export function requestFile(product: string): string {
  return `${EXAMPLE_REQUESTS}/${product}.yaml`;
}

export function usesOpenTofu(product: string): boolean {
  return [...sourcesOf(product).values()].some((source) => source.includes('/imports/opentofu.'));
}
