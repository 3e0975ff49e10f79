// Bundles cdk8s-airframe/products. Its source imports every provider's classes, and cdk8s-plus, at the top of a file,
// as a user's project does. In the bundle each of those modules is loaded when a variant first takes a class from it.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, transformSync, type Plugin } from 'esbuild';
import { listFiles } from '../src/core/manifests/index.js';

/** A constructor cannot wait for `import()`. The library is handed over, because `require` could load it a second time. */
const LOADER = `
import { createRequire } from 'node:module';
import * as airframe from 'cdk8s-airframe';
const load = createRequire(import.meta.url);
export const providerModule = (name) => load('../imports/' + name + '.cjs')(() => airframe);
export const packageModule = (name) => load(name);
`;

/** esbuild gives a namespace the prototype of the CommonJS module that it stands for. */
const standIn = (loader: string, name: string): string => `
import { ${loader} } from 'lazy:loader';
let loaded;
const get = (_, key) => (key === '__esModule' ? undefined : (loaded ??= ${loader}(${JSON.stringify(name)}))[key]);
module.exports = Object.create(new Proxy({}, { get }));
`;

const lazyImports: Plugin = {
  name: 'lazy-imports',
  setup(bundler) {
    bundler.onResolve({ filter: /^lazy:|\/imports\/|^cdk8s-plus/ }, ({ path }) => ({ path, namespace: 'lazy' }));
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => {
      if (path === 'lazy:loader') return { contents: LOADER };
      const isProvider = path.startsWith('.');
      return {
        contents: isProvider ? standIn('providerModule', basename(path, '.js')) : standIn('packageModule', path),
      };
    });
  },
};

/** Replaces the JavaScript that tsc wrote into `lib/products` and `lib/imports`. The declarations stay. */
export async function bundleProducts(lib: string): Promise<void> {
  const [products, imports] = [join(lib, 'products'), join(lib, 'imports')];
  const { outputFiles } = await build({
    absWorkingDir: products,
    // `verify` loads a product's policies by their path.
    entryPoints: ['index.js', ...listFiles(['.'], products, /^policies\.js$/)],
    outdir: '.',
    outbase: '.',
    write: false,
    allowOverwrite: true,
    bundle: true,
    packages: 'external',
    external: ['cdk8s-airframe'],
    platform: 'node',
    format: 'esm',
    plugins: [lazyImports],
  });
  for (const name of listFiles(['.'], products, /\.js$/)) rmSync(join(products, name));
  for (const { path, contents } of outputFiles) writeFileSync(path, contents);

  for (const name of readdirSync(imports).filter((each) => each.endsWith('.js'))) {
    const { code } = transformSync(readFileSync(join(imports, name), 'utf8'), { format: 'cjs' });
    const wrapped = `module.exports = (require, module = {}) => {\n${code}return module.exports;\n};\n`;
    writeFileSync(join(imports, name.replace(/js$/, 'cjs')), wrapped);
    rmSync(join(imports, name));
  }
}
