// Compiles beside lib/ and then brings lib/ in line, so that it keeps no stale file and works during the build.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { listFiles, writeFolder } from '../src/core/manifests/index.js';
import { bundleCommand } from './build-command.js';
import { bundleLibrary } from './build-library.js';
import { bundleProducts } from './build-products.js';

const ROOT = resolve(import.meta.dirname, '..');
const COMMAND = 'cli/main.js';

const compiled = mkdtempSync(join(tmpdir(), 'airframe-build-'));
const built = join(compiled, 'src');
try {
  const tsc = [join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', 'tsconfig.build.json', '--outDir', compiled];
  process.exitCode = spawnSync(process.execPath, tsc, { cwd: ROOT, stdio: 'inherit' }).status ?? 1;
  if (existsSync(join(built, COMMAND))) {
    for (const folder of ['products', 'imports']) renameSync(join(compiled, folder), join(built, folder));
    await bundleProducts(built);
    await bundleCommand(built, ROOT);
    await bundleLibrary(built);
    const names = listFiles(['.'], built, /./).map((name) => join(name).replaceAll(sep, '/'));
    const files = new Map(names.map((name) => [name, readFileSync(join(built, name))]));
    writeFolder(join(ROOT, 'lib'), files, { owns: () => true });
    chmodSync(join(ROOT, 'lib', COMMAND), 0o755);
  }
} finally {
  rmSync(compiled, { recursive: true, force: true });
}
