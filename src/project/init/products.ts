import { posix } from 'node:path';
import { InputError } from '../../core/findings/errors.js';
import { mentions, prune } from './prune.js';
import { isShipped, readShipped, shippedFiles } from './shipped.js';

export const CLOUDS: readonly string[] = ['aws', 'azure', 'gcp'];

/** A contract is left whole, because it must hold when another cloud is added. So is a cloud's own file. */
const WHOLE = /\/(contract|aws|azure|gcp)\.ts$|(?<!\.ts)$/;
const IMPORT = /^import (type )?([^;]*?) from '([^']+)';$/gm;

export interface Import {
  readonly isType: boolean;
  readonly bindings: string;
  /** A package, or a file by its name in the project. */
  readonly target: string;
}

export interface ProductSources {
  /** Those that were asked for, and those that they compose. */
  readonly products: readonly string[];
  readonly files: ReadonlyMap<string, string>;
}

export function importsOf(name: string, source: string): Import[] {
  return [...source.matchAll(IMPORT)].map(([, type, bindings = '', from = '']) => {
    const target = from.startsWith('.') ? posix.join(posix.dirname(name), from).replace(/(\.js)?$/, '.ts') : from;
    return { isType: type !== undefined, bindings, target };
  });
}

/** The source without what is for other clouds alone. */
export function forClouds(source: string, clouds: readonly string[]): string {
  const others = CLOUDS.filter((cloud) => !clouds.includes(cloud));
  return prune(source, (opening) => mentions(opening, others) && !mentions(opening, clouds));
}

/** The sources of products, with whatever they import from products/, for some of the clouds. */
export function productSources(wanted: readonly string[], clouds: readonly string[]): ProductSources {
  const products = new Set<string>();
  const files = new Map<string, string>();

  const addFile = (name: string, product: string): void => {
    if (files.has(name)) return;
    const ours = readShipped(name);
    const source = WHOLE.test(name) ? ours : forClouds(withDefault(ours, product, clouds), clouds);
    files.set(name, source);
    for (const { isType, target } of importsOf(name, source)) {
      // To compose a request of another product, a variant imports its contract.
      const composed = isType ? undefined : /^products\/([^/]+)\/contract\.ts$/.exec(target)?.[1];
      if (composed !== undefined && !name.startsWith(`products/${composed}/`)) addProduct(composed);
      if (target.startsWith('products/')) addFile(target, product);
    }
    for (const [folder] of source.matchAll(/\bexamples\/(?!requests|environment)[\w-]+/g)) {
      for (const example of isShipped(folder) ? shippedFiles(folder) : []) files.set(example, readShipped(example));
    }
  };

  const addProduct = (product: string): void => {
    if (products.has(product)) return;
    products.add(product);
    const offered = cloudsOf(product);
    if (offered.length > 0 && !offered.some((cloud) => clouds.includes(cloud))) throw unavailable(product, offered);
    const roots = ['index.ts', 'policies.ts'].map((name) => `products/${product}/${name}`);
    for (const name of [...roots, requestFile(product)].filter(isShipped)) addFile(name, product);
  };

  wanted.forEach(addProduct);
  return { products: [...products].sort(), files };
}

export function requestFile(product: string): string {
  return `examples/requests/${product}.yaml`;
}

/** The import and the statement that add a product to a platform, for a module in `folder`. */
export function usageOf(product: string, folder: string): { readonly imports: string; readonly statement: string } {
  const [, name] = /^export class (\w+) extends Product\b/m.exec(readShipped(`products/${product}/index.ts`)) ?? [];
  const path = posix.relative(folder, `products/${product}/index.js`).replace(/^(?!\.)/, './');
  return { imports: `import { ${name} } from '${path}';`, statement: `new ${name}(platform);` };
}

function cloudsOf(product: string): string[] {
  return CLOUDS.filter((cloud) => isShipped(`products/${product}/${cloud}.ts`));
}

/** The first of the chosen clouds serves the requests that select none. */
function withDefault(source: string, product: string, clouds: readonly string[]): string {
  const first = clouds.find((cloud) => cloudsOf(product).includes(cloud));
  return source.replace(/(?<=defaultVariant: ')\w+/, (ours) => (CLOUDS.includes(ours) ? (first ?? ours) : ours));
}

function unavailable(product: string, clouds: readonly string[]): InputError {
  return new InputError({
    code: 'unavailable-product',
    message: `The product ${product} is written for ${clouds.join(' and ')} only.`,
    fix: `Add ${clouds.join(' or ')} to --clouds, or start from another product.`,
  });
}

export function variantsOf(product: string, { files }: ProductSources): string[] {
  const own = [...files].filter(([name]) => name.startsWith(`products/${product}/`));
  return own.flatMap(([, source]) => /\bsuper\(product, '([^']+)'/.exec(source)?.[1] ?? []);
}
