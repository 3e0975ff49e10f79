import { basename } from 'node:path';
import { DEFAULT_ENVIRONMENT } from '../../core/project-paths.js';
import { printJson } from '../importer/folder.js';
import type { Dependency } from './dependency.js';
import {
  CLOUDS,
  forClouds,
  importsOf,
  productSources,
  requestFile,
  usageOf,
  variantsOf,
  type ProductSources,
} from './products.js';
import { mentions, prune } from './prune.js';
import { isShipped, PACKAGE_NAME, readShipped, shippedManifest } from './shipped.js';

/** npm leaves a .gitignore out of a package, and our own tools would obey the others. */
const COPIED = {
  '.github/workflows/airframe.yml': 'templates/.github/workflows/airframe.yml',
  '.gitattributes': 'templates/gitattributes',
  '.gitignore': 'templates/gitignore',
  '.oxlintrc.json': 'templates/oxlintrc.json',
  'cdk8s.yaml': 'templates/cdk8s.yaml',
  'README.md': 'templates/README.md',
};

const TOOLS = ['@types/node', 'cdk8s-cli', 'oxlint', 'oxlint-tsgolint', 'tsx', 'typescript', 'vitest'];

const SCRIPTS = {
  synth: 'tsc && airframe synth',
  verify: 'airframe verify && airframe validate examples/requests',
  test: 'vitest run',
  typecheck: 'tsc',
  lint: 'oxlint --type-aware --deny-warnings',
};

// A linked checkout has its own copies of these, and tsc takes the classes of two versions for different types.
// For a .ts file that is not there, tsc takes the declarations beside it, and tsx resolves the package as usual.
const OWN_COPIES = {
  cdk8s: ['./node_modules/cdk8s/lib/index.ts'],
  constructs: ['./node_modules/constructs/lib/index.ts'],
  zod: ['./node_modules/zod/index.ts'],
};

/** What a new project has besides its products. */
export function projectFiles(
  path: string,
  dependency: Dependency,
  sources: ProductSources,
  clouds: readonly string[],
): Map<string, string> {
  const usages = sources.products.map((product) => usageOf(product, 'products'));
  const controlPlane = forClouds(readShipped('templates/products/control-plane.ts'), clouds);
  const { compilerOptions, ...tsconfig } = JSON.parse(readShipped('templates/tsconfig.project.json')) as {
    compilerOptions: object;
  };
  return new Map([
    ...Object.entries(COPIED).map(([name, template]): [string, string] => [name, readShipped(template)]),
    ['package.json', printJson(manifestOf(path, dependency.spec, sources))],
    [
      'tsconfig.json',
      printJson({
        compilerOptions: { ...compilerOptions, ...(dependency.isLinked && { paths: OWN_COPIES }) },
        ...tsconfig,
      }),
    ],
    ['products/main.ts', filled('templates/products/main.ts.txt', wiringOf(usages))],
    [
      'products/control-plane.ts',
      usesOpenTofu(sources.files) ? controlPlane : prune(controlPlane, (line) => /opentofu/i.test(line)),
    ],
  ]);
}

export function usesOpenTofu(files: ReadonlyMap<string, string>): boolean {
  return [...files.values()].some((source) => source.includes('/imports/opentofu.'));
}

export function testFile(product: string): string {
  return `test/${product}.test.ts`;
}

/** A test for each product. It builds what the product composes as well. */
export function testFiles(sources: ProductSources, clouds: readonly string[]): Map<string, string> {
  const tested = sources.products.filter((product) => isShipped(requestFile(product)));
  return new Map(
    tested.map((product) => [
      testFile(product),
      filled('templates/test/product.test.ts.txt', {
        ...wiringOf(productSources([product], clouds).products.map((each) => usageOf(each, 'test'))),
        request: requestFile(product),
        variants: variantsOf(product, sources)
          .map((variant) => `'${variant}'`)
          .join(', '),
      }),
    ]),
  );
}

export function environmentFor(clouds: readonly string[]): string {
  const [, heading = '', body = ''] = /^((?:#.*\n)*)([^]*)$/.exec(readShipped(DEFAULT_ENVIRONMENT)) ?? [];
  const isWanted = (name = ''): boolean => mentions(name, clouds) || !mentions(name, CLOUDS);
  const documents = body.split(/^---\n/m).filter((document) => isWanted(/^ {2}name: (.*)/m.exec(document)?.[1]));
  return heading + documents.join('---\n');
}

/** The packages that the sources need beside Airframe, in the versions that it is tested with. */
export function librariesOf({ files }: ProductSources): Record<string, string> {
  const imported = [...files].flatMap(([name, source]) => importsOf(name, source).map(({ target }) => target));
  return versionsOf(['cdk8s', 'constructs', 'zod', ...imported]);
}

function versionsOf(names: readonly string[]): Record<string, string> {
  const { dependencies, devDependencies } = shippedManifest();
  return Object.fromEntries(
    Object.entries({ ...dependencies, ...devDependencies }).filter(([name]) => names.includes(name)),
  );
}

function manifestOf(path: string, dependency: string, sources: ProductSources): object {
  const dependencies = Object.entries({ ...librariesOf(sources), [PACKAGE_NAME]: dependency });
  return {
    name:
      basename(path)
        .toLowerCase()
        .replace(/[^a-z0-9._-]+/g, '-')
        .replace(/^[._-]+/, '') || 'platform',
    private: true,
    type: 'module',
    engines: shippedManifest().engines,
    scripts: SCRIPTS,
    dependencies: Object.fromEntries(dependencies.sort(([a], [b]) => (a < b ? -1 : 1))),
    devDependencies: versionsOf(TOOLS),
  };
}

function wiringOf(usages: readonly ReturnType<typeof usageOf>[]): Record<string, string> {
  return {
    imports: usages.map(({ imports }) => imports).join('\n'),
    products: usages.map(({ statement }) => statement).join('\n'),
  };
}

function filled(template: string, values: Readonly<Record<string, string>>): string {
  return readShipped(template).replace(/\{\{(\w+)\}\}/g, (whole, name: string) => values[name] ?? whole);
}
