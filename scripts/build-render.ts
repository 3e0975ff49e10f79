// Bundles `airframe render` for src/cli/render-loader.ts.
import { hash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import { unicodeEscape } from '../src/core/findings/text.js';

/** Every run needs these, and their licences allow a copy. Other packages are loaded from `node_modules`. */
const INSIDE = [
  '@exodus/bytes',
  '@marcbachmann/cel-js',
  'commander',
  'fastest-levenshtein',
  'js-yaml',
  'picocolors',
  're2js',
];

const packages: Plugin = {
  name: 'packages',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind }) => {
      const isInside = kind === 'entry-point' || INSIDE.some((name) => `${path}/`.startsWith(`${name}/`));
      return isInside || isBuiltin(path) ? undefined : { path, external: true };
    });
    // The bundler cannot see through `lazily`.
    bundler.onLoad({ filter: /\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/\blazily\('([^']+)'\)/g, "(() => require('$1'))"),
    }));
  },
};

export async function bundleRender(lib: string, root: string): Promise<void> {
  const modules = join(root, 'node_modules');
  const { outputFiles } = await build({
    absWorkingDir: lib,
    entryPoints: ['./cli/render-bundle.js'],
    nodePaths: [modules],
    write: false,
    bundle: true,
    platform: 'node',
    format: 'cjs',
    // It is both imported and required, which would give two copies.
    alias: { 'js-yaml': fileURLToPath(import.meta.resolve('js-yaml')) },
    minifyWhitespace: true,
    legalComments: 'none',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundleUrl' },
    plugins: [packages],
  });
  const text = outputFiles[0]!.text
    // The names of the modules would tell where the build ran.
    .replace(/"\.\.\/[^"\n]*\/node_modules\//g, '"')
    // esbuild leaves these in regular expressions, and one of them makes all of the text slow to decode.
    .replace(/[\u0080-\uffff]/g, unicodeEscape);
  const notice = '// render-bundle.LICENSES.txt has the licences of the packages in this file.';
  const code = `${notice}\n(function (module, require, bundleUrl) {'use strict';${text}})\n`;
  writeFileSync(join(lib, 'cli/render-bundle.cjs'), `${code}// ${hash('sha256', code)}\n`);

  const licences = INSIDE.map((name) => {
    const file = readdirSync(join(modules, name)).find((each) => each.startsWith('LICENSE'));
    return `${name}\n\n${readFileSync(join(modules, name, file ?? 'LICENSE'), 'utf8')}`;
  });
  writeFileSync(join(lib, 'cli/render-bundle.LICENSES.txt'), licences.join('\n\n'));
}
