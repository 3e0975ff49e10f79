// Bundles the command for src/cli/launcher.ts.
import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, buildSync, transformSync, type Plugin } from 'esbuild';
import { unicodeEscape } from '../src/core/findings/text.js';
import { listFiles } from '../src/core/manifests/index.js';
import { withSharedShapes } from './shared-shapes.js';

/**
 * Most runs need these, or `require` cannot load them, and their licences allow a copy. Other packages are loaded from
 * `node_modules`.
 */
const INSIDE = [
  '@exodus/bytes',
  '@marcbachmann/cel-js',
  'chokidar',
  'commander',
  'fastest-levenshtein',
  'js-yaml',
  'picocolors',
  're2js',
  'readdirp',
];

const packages: Plugin = {
  name: 'packages',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path }) => {
      const isInside = INSIDE.some((name) => `${path}/`.startsWith(`${name}/`));
      return isInside || isBuiltin(path) ? undefined : { path, external: true };
    });
    bundler.onLoad({ filter: /\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8')
        // The bundler cannot see through `lazily`.
        .replace(/\blazily\('([^']+)'\)/g, "(() => require('$1'))")
        // Code that is compiled from bytecode has no `import()`, which a user's file needs.
        .replace(/\bimport\((?=pathToFileURL)/g, 'importModule('),
    }));
  },
};

/** Leaves out what the other commands import when they run. A run of `render` then has half as much to read. */
const onlyRender: Plugin = {
  name: 'only-render',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ path, kind, importer }) => {
      const isOfOther = basename(dirname(importer)) === 'commands' && basename(importer) !== 'render.js';
      return isOfOther && kind !== 'import-statement' ? { path, external: true } : undefined;
    });
  },
};

/**
 * Replaces the JavaScript that tsc wrote into `lib/cli` by the bundle, and a launcher for the command and for each
 * thread. They lie as deep as core/package-root.ts, and beside each other, so paths from `import.meta.url` still hold.
 */
export async function bundleCommand(lib: string, root: string): Promise<void> {
  const modules = join(root, 'node_modules');
  const threads = listFiles(['.'], lib, /-worker\.js$/);
  const files: Record<string, string> = {
    // Node starts an ES module later.
    'package.json': '{ "type": "commonjs" }\n',
    'bundle.js': await bundleOf(['cli/main.js', ...threads], lib, modules, [packages]),
    'bundle-render.js': await bundleOf(['cli/main.js'], lib, modules, [packages, onlyRender]),
    'bundle.LICENSES.txt': INSIDE.map((name) => licenceOf(name, modules)).join('\n\n'),
    'main.js': `#!/usr/bin/env node\n${launcher('launchCommand(__dirname, require)', lib)}`,
  };
  for (const thread of threads)
    files[basename(thread)] = launcher(`launchThread(__dirname, require, '${entryName(thread)}')`, lib);
  rmSync(join(lib, 'cli'), { recursive: true });
  mkdirSync(join(lib, 'cli'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(lib, 'cli', name), text);
}

function entryName(path: string): string {
  return basename(path, '.js');
}

async function bundleOf(entries: readonly string[], lib: string, modules: string, plugins: Plugin[]): Promise<string> {
  const starts = entries.map((path) => `if (entry === '${entryName(path)}') require(${JSON.stringify(`./${path}`)});`);
  const { outputFiles } = await build({
    absWorkingDir: lib,
    stdin: { contents: starts.join('\n'), resolveDir: lib },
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
    plugins,
  });
  // The names of the modules would tell where the build ran.
  const portable = withSharedShapes(outputFiles[0]!.text).replace(/"\.\.\/[^"\n]*\/node_modules\//g, '"');
  // With short lines, a place in a profile or a stack trace tells something.
  const { code: wrapped } = transformSync(portable, { minifyWhitespace: true, lineLimit: 200 });
  // esbuild leaves these in regular expressions, and one of them makes all of the text slow to decode.
  const text = wrapped.replace(/[\u0080-\uffff]/g, unicodeEscape);
  const code = `// bundle.LICENSES.txt has the licences of the packages in this file.
(function (entry, require, bundleFile, importModule) {'use strict';
const bundleUrl = require('node:url').pathToFileURL(bundleFile).href;
${text}})
`;
  return `${code}// ${hash('sha256', code)}\n`;
}

/** A program that makes one call of src/cli/launcher.ts. */
function launcher(call: string, lib: string): string {
  const { outputFiles } = buildSync({
    absWorkingDir: lib,
    stdin: { contents: `import * as launcher from './cli/launcher.js'; launcher.${call};`, resolveDir: lib },
    write: false,
    bundle: true,
    platform: 'node',
    format: 'cjs',
  });
  return `'use strict';\n${outputFiles[0]!.text}`;
}

function licenceOf(name: string, modules: string): string {
  const file = readdirSync(join(modules, name)).find((each) => each.startsWith('LICENSE'));
  return `${name}\n\n${readFileSync(join(modules, name, file ?? 'LICENSE'), 'utf8')}`;
}
