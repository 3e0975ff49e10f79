// The lines that put products into a platform.
import { PRODUCTS } from '../../core/project-paths.js';
import type { Choices } from './choices.js';
import { specifierOf } from './copy.js';
import { classOf, cloudsOf, folderOf, variantsOf } from './products.js';
import { PACKAGE_NAME } from './shipped.js';

export const PLATFORM_FILE = `${PRODUCTS}/platform.ts`;
export const SETTINGS_FILE = `${PRODUCTS}/settings.ts`;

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
    statements: products.map((product) => `new ${classOf(product)}(platform, ${propsOf(product, style)});`),
  };
}

export function quoted(names: readonly string[]): string {
  return `[${names.map((name) => `'${name}'`).join(', ')}]`;
}

function propsOf(product: string, { group, clouds, hasSettings }: Style): string {
  if (hasSettings) return 'settings';
  return `{ group: '${group}'${cloudsOf(product).length > 0 ? `, clouds: ${quoted(variantsOf(product, clouds))}` : ''} }`;
}
