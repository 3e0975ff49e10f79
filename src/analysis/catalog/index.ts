import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { readDist, writeFolder, type FolderChanges } from '../../core/manifests/index.js';
import { loadPlatform, type PlatformSources } from '../../simulator/platform/load.js';
import { backstageFiles, type GitHost } from './backstage/templates.js';
import { consumerPage, indexPage } from './consumer-page.js';
import { jsonSchemaOf } from './json-schema.js';
import { GENERATED } from '../shared/markdown.js';
import { productsOf } from './product.js';
import { platformPage } from './platform-page.js';

export interface CatalogOptions extends PlatformSources {
  readonly dist: string;
  readonly output: string;
  /** Write nothing, and report each file that differs. */
  readonly check?: boolean;
  /** Also write Backstage templates, which open their pull requests on this kind of host. */
  readonly backstage?: GitHost;
}

export interface CatalogResult extends FolderChanges {
  readonly products: number;
  readonly findings: readonly Finding[];
}

const OUR_PLACES = /^((platform\/)?[^/]+\.md|schemas\/[^/]+\.schema\.json|backstage\/([^/]+\/)?[^/]+\.(yaml|njk))$/;

export function writeCatalog(options: CatalogOptions): CatalogResult {
  const { cwd, output, check = false } = options;
  const platform = loadPlatform(options);
  const findings: Finding[] = [];
  const products = productsOf(platform, findings);
  const files = new Map([['README.md', indexPage(products)]]);
  for (const product of products) {
    files.set(`${product.name}.md`, consumerPage(product));
    files.set(`schemas/${product.name}.schema.json`, `${JSON.stringify(jsonSchemaOf(product), null, 2)}\n`);
    files.set(`platform/${product.name}.md`, platformPage(product, platform, findings));
  }
  if (options.backstage) {
    const storefront = { host: options.backstage, platform, dist: readDist(options.dist, cwd), folder: options.dist };
    for (const [name, content] of backstageFiles(products, storefront, findings))
      files.set(`backstage/${name}`, content);
  }

  const folder = resolve(cwd, output);
  const owns = (name: string, read: () => string): boolean => OUR_PLACES.test(name) && isGenerated(read());
  const changes = writeFolder(folder, files, { owns, dryRun: true });
  if (check) findings.push(...staleFiles(changes, output));
  else {
    const foreign = changes.changed.find((name) => !isGenerated(readFileSync(join(folder, name), 'utf8')));
    if (foreign !== undefined) {
      throw new InputError({
        code: 'foreign-file',
        file: join(output, foreign),
        message: 'The catalogue would overwrite this file, which it did not write. Nothing was changed.',
        fix: 'Give the catalogue a folder of its own, or remove the file.',
      });
    }
    writeFolder(folder, files, { owns });
  }
  return { ...changes, products: products.length, findings };
}

function isGenerated(content: string): boolean {
  return content.slice(0, 200).includes(GENERATED);
}

function staleFiles({ added, changed, removed }: FolderChanges, output: string): Finding[] {
  const stale =
    (message: string) =>
    (name: string): Finding => ({
      code: 'stale-catalog',
      severity: 'error',
      file: join(output, name),
      message,
      fix: 'Run the same command without --check, and commit the result.',
    });
  return [
    ...added.map(stale('This file of the catalogue is missing.')),
    ...changed.map(stale('This file of the catalogue is out of date.')),
    ...removed.map((name) =>
      stale(
        name.startsWith('backstage/')
          ? 'This file is for a product that is gone, or --backstage is missing.'
          : 'This file describes a product that is gone.',
      )(name),
    ),
  ];
}
