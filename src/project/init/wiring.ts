// The lines that put products into a platform.
import { PRODUCTS } from '../../core/project-paths.js';
import type { Choices } from './choices.js';
import { specifierOf } from './copy.js';
import { classOf, cloudsOf, folderOf, variantsOf } from './products.js';
import { PACKAGE_NAME, readShipped } from './shipped.js';

export const PLATFORM_FILE = `${PRODUCTS}/platform.ts`;
export const SETTINGS_FILE = `${PRODUCTS}/settings.ts`;
const NETWORK = 'network';

export interface Style extends Pick<Choices, 'group' | 'clouds'> {
  /** Whether the project holds the source of this product. */
  readonly isCopy: (product: string) => boolean;
  readonly isModule: boolean;
  /** Whether the group and the clouds are taken from products/settings.ts. */
  readonly hasSettings: boolean;
}

export interface Lines {
  readonly imports: readonly string[];
  readonly statements: readonly string[];
}

/** For a module in `folder` that has `platform`, and `settings` if the project does. */
export function wiringOf(products: readonly string[], style: Style, folder: string): Lines {
  const library = products.filter((product) => !style.isCopy(product)).map(classOf);
  const copies = products.filter(style.isCopy).map((product) => {
    return `import { ${classOf(product)} } from '${specifierOf(folder, `${folderOf(product)}index.ts`, style.isModule)}';`;
  });
  return {
    imports: [
      ...(library.length > 0 ? [`import { ${library.sort().join(', ')} } from '${PACKAGE_NAME}/products';`] : []),
      ...copies,
    ],
    statements: statementsOf(products, style),
  };
}

export function quoted(names: readonly string[]): string {
  return `[${names.map((name) => `'${name}'`).join(', ')}]`;
}

/** If the Network is among the products, it comes first, and is passed to those whose requests can name one. */
function statementsOf(products: readonly string[], style: Style): string[] {
  const create = (product: string, ...further: string[]): string =>
    `new ${classOf(product)}(platform, ${propsOf(product, style, further)});`;
  const placed = products.includes(NETWORK) ? products.filter(takesNetwork) : [];
  if (placed.length === 0) return products.map((product) => create(product));
  return [
    `const ${NETWORK} = ${create(NETWORK)}`,
    ...products
      .filter((product) => product !== NETWORK)
      .map((product) => (placed.includes(product) ? create(product, NETWORK) : create(product))),
  ];
}

function takesNetwork(product: string): boolean {
  return readShipped(`${folderOf(product)}index.ts`).includes('InNetworkProps');
}

function propsOf(product: string, { group, clouds, hasSettings }: Style, further: readonly string[]): string {
  if (hasSettings && further.length === 0) return 'settings';
  const ofClouds = (): string[] =>
    cloudsOf(product).length > 0 ? [`clouds: ${quoted(variantsOf(product, clouds))}`] : [];
  const common = hasSettings ? ['...settings'] : [`group: '${group}'`, ...ofClouds()];
  return `{ ${[...common, ...further].join(', ')} }`;
}
