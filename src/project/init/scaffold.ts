import { basename } from 'node:path';
import { PRODUCTS } from '../../core/project-paths.js';
import { printJson } from '../importer/folder.js';
import type { Choices } from './choices.js';
import type { Dependency } from './dependency.js';
import { cloudsOf, importsOf, requestFile, usesOpenTofu, variantsOf, withComposed } from './products.js';
import { isShipped, PACKAGE_NAME, readShipped, SHIPPED_GROUP, shippedFiles, shippedManifest } from './shipped.js';
import { PLATFORM_FILE, quoted, SETTINGS_FILE, wiringOf, type Style } from './wiring.js';

/** npm leaves a .gitignore out of a package, and our own tools would obey the others. */
const COPIED = {
  '.github/workflows/airframe.yml': 'templates/.github/workflows/airframe.yml',
  '.gitattributes': 'templates/gitattributes',
  '.gitignore': 'templates/gitignore',
  '.oxlintrc.json': 'templates/oxlintrc.json',
  'cdk8s.yaml': 'templates/cdk8s.yaml',
  'README.md': 'templates/README.md',
  'products/app-config/index.ts': 'templates/products/app-config/index.ts.txt',
  'products/app-config/policies.ts': 'templates/products/app-config/policies.ts.txt',
  'products/control-plane.ts': 'templates/products/control-plane.ts',
  'products/main.ts': 'templates/products/main.ts.txt',
  'test/app-config.test.ts': 'templates/test/app-config.test.ts.txt',
};

const TOOLS = ['@types/node', 'cdk8s-cli', 'oxlint', 'oxlint-tsgolint', 'tsx', 'typescript', 'vitest'];

const SCRIPTS = {
  // tsc accepts `!expr`. With --allow all, only the rules that .oxlintrc.json sets for products/ apply.
  synth: 'tsc && oxlint --type-aware --allow all products && airframe synth',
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

/** What a new project has besides the files of Airframe's products, which are in `sources` if it copies them. */
export function projectFiles(
  path: string,
  dependency: Dependency,
  { products, group, clouds }: Choices,
  style: Style,
  sources: ReadonlyMap<string, string>,
): Map<string, string> {
  const { imports, statements } = wiringOf(products, style, PRODUCTS);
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
    [SETTINGS_FILE, filled('products/settings.ts', { group, clouds: quoted(clouds) })],
    [PLATFORM_FILE, filled('products/platform.ts', { imports: imports.join('\n'), products: statements.join('\n') })],
    [requestFile('app-config'), filled('app-config.yaml', { group })],
  ]);
}

/** A product's example request in the project's group, and the example modules of one that runs OpenTofu. */
export function exampleFiles(product: string, group: string): [string, string][] {
  const names = [
    ...[requestFile(product)].filter(isShipped),
    ...(usesOpenTofu(product) ? shippedFiles('examples/modules') : []),
  ];
  return names.map((name) => [name, readShipped(name).replaceAll(SHIPPED_GROUP, group)]);
}

/** A test of the product: in the project's own platform if it can be imported, and otherwise in one made for it. */
export function testFiles(product: string, style: Style): [string, string][] {
  if (!isShipped(requestFile(product))) return [];
  const followsSettings = style.hasSettings && cloudsOf(product).length > 0;
  const { imports, statements } = wiringOf(withComposed([product]), style, 'test');
  const setup = style.hasSettings
    ? [
        "import { app } from '../products/platform.js';",
        ...(followsSettings ? ["import { settings } from '../products/settings.js';"] : []),
        '',
      ]
    : [
        "import { App } from 'cdk8s';",
        `import { Platform } from '${PACKAGE_NAME}';`,
        ...imports,
        '\nconst app = new App();',
        "const platform = new Platform(app, 'platform');",
        ...statements,
      ];
  const variants = followsSettings ? 'settings.clouds' : quoted(variantsOf(product, style.clouds));
  const values = { setup: setup.join('\n'), request: requestFile(product), variants };
  return [[`test/${product}.test.ts`, filled('test/product.test.ts', values)]];
}

/** The packages that a project needs beside Airframe, with those that its sources import, in the tested versions. */
export function librariesOf(sources: ReadonlyMap<string, string>): Record<string, string> {
  const imported = [...sources].flatMap(([name, source]) => importsOf(name, source).map(({ target }) => target));
  return versionsOf(['cdk8s', 'constructs', 'zod', ...imported]);
}

function versionsOf(names: readonly string[]): Record<string, string> {
  const { dependencies, devDependencies } = shippedManifest();
  return Object.fromEntries(
    Object.entries({ ...dependencies, ...devDependencies }).filter(([name]) => names.includes(name)),
  );
}

function manifestOf(path: string, dependency: string, sources: ReadonlyMap<string, string>): object {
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

function filled(template: string, values: Readonly<Record<string, string>>): string {
  return readShipped(`templates/${template}.txt`).replace(
    /\{\{(\w+)\}\}/g,
    (whole, name: string) => values[name] ?? whole,
  );
}
