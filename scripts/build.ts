// Compiles beside lib/ and then brings lib/ in line, so that it keeps no stale file and works during the build.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { buildSync } from 'esbuild';
import { listFiles, writeFolder } from '../src/core/manifests/index.js';
import { bundleProducts } from './build-products.js';
import { bundleRender } from './build-render.js';

const ROOT = resolve(import.meta.dirname, '..');
const COMMAND = 'cli/main.js';

/**
 * Node takes longer to find the command's few hundred modules than to run them. The bundle lies as deep as
 * core/package-root.ts, and its threads' entries lie beside it, so paths from `import.meta.url` still hold.
 */
function bundleCommand(lib: string): void {
  buildSync({
    absWorkingDir: lib,
    entryPoints: [
      'cli/program.js',
      'analysis/verify/verify-worker.js',
      'analysis/diff/effects/trace-worker.js',
      'project/watch/analysis-worker.js',
    ],
    outdir: 'cli',
    entryNames: '[name]',
    allowOverwrite: true,
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
}

const compiled = mkdtempSync(join(tmpdir(), 'airframe-build-'));
const built = join(compiled, 'src');
try {
  const tsc = [join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', 'tsconfig.build.json', '--outDir', compiled];
  process.exitCode = spawnSync(process.execPath, tsc, { cwd: ROOT, stdio: 'inherit' }).status ?? 1;
  if (existsSync(join(built, COMMAND))) {
    for (const folder of ['products', 'imports']) renameSync(join(compiled, folder), join(built, folder));
    await bundleProducts(built);
    await bundleRender(built, ROOT);
    bundleCommand(built);
    const names = listFiles(['.'], built, /./).map((name) => join(name).replaceAll(sep, '/'));
    const files = new Map(names.map((name) => [name, readFileSync(join(built, name))]));
    writeFolder(join(ROOT, 'lib'), files, { owns: () => true });
    chmodSync(join(ROOT, 'lib', COMMAND), 0o755);
  }
} finally {
  rmSync(compiled, { recursive: true, force: true });
}
