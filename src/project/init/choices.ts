import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/findings/errors.js';
import { didYouMean } from '../../core/findings/suggest.js';
import { listFiles } from '../../core/manifests/index.js';
import { PRODUCTS } from '../../core/project-paths.js';
import { CLOUDS } from './products.js';
import { SHIPPED_GROUP, shippedProducts } from './shipped.js';

export interface Flags {
  readonly clouds?: readonly string[];
  readonly products?: readonly string[];
  readonly group?: string;
  readonly from?: string;
  readonly add?: boolean;
}

export interface Choices {
  readonly clouds: readonly string[];
  readonly products: readonly string[];
  readonly group: string;
}

/** The flags, checked. What they leave open follows the products that the project has already. */
export function choicesOf(flags: Flags, project: string): Choices {
  const folder = join(project, PRODUCTS);
  const files = flags.add && existsSync(folder) ? listFiles(['.'], folder, /\.ts$/) : [];
  const sources = files.map((name) => readFileSync(join(folder, name), 'utf8')).join('\n');
  const stated = [...sources.matchAll(/(?:defaultVariant:|super\(product,|new Environment\()\s*['"](\w+)/g)];
  const byDefaultFirst = stated.sort(([a], [b]) => Number(b.startsWith('default')) - Number(a.startsWith('default')));
  const used = byDefaultFirst.map(([, name = '']) => name).filter((name) => CLOUDS.includes(name));
  const group = flags.group ?? /defineContract\(\{\s*group: ['"]([\w.-]+)/.exec(sources)?.[1] ?? SHIPPED_GROUP;
  return {
    clouds: among('--clouds', flags.clouds ?? (used.length > 0 ? used : CLOUDS), CLOUDS),
    products: among('--products', flags.products ?? ['database'], shippedProducts()),
    group,
  };
}

function among(field: string, given: readonly string[], known: readonly string[]): string[] {
  const names = given.map((name) =>
    known.find((each) => each.replace('-', '') === name.toLowerCase().replace('-', '')),
  );
  const unknown = given.find((_, at) => names[at] === undefined);
  if (unknown === undefined) return [...new Set(names.filter((name) => name !== undefined))];
  throw new InputError({
    code: 'invalid-option',
    field,
    message: `There is no ${JSON.stringify(unknown)} to choose.${didYouMean(unknown, known)}`,
    expected: `one or more of ${known.join(', ')}, separated by commas`,
  });
}
