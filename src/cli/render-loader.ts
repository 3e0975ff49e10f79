// Most of one `render` would be spent finding and compiling code. So it is one file, and V8's bytecode for it is kept
// between runs, as `module.enableCompileCache` does from Node 22 on.
import type { Io } from '../core/host.js';

// An `import` would also load all that these modules offer lazily.
const fs = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { fileURLToPath } = process.getBuiltinModule('node:url');
const { Script } = process.getBuiltinModule('node:vm');

type Bundle = typeof import('./render-bundle.js');
type Factory = (module: { exports?: Bundle }, require: NodeJS.Require, url: string) => void;

const BUNDLE = new URL('render-bundle.cjs', import.meta.url);
const FOLDER = fileURLToPath(new URL('../../node_modules/.cache/airframe/', import.meta.url));
const CACHE = `${FOLDER}render-${process.version}-${process.arch}`;

/** Runs the command line, and gives false if there is no bundle, as in the TypeScript source. */
export async function runRenderBundle(args: readonly string[], io: Io): Promise<boolean> {
  if (!fs.existsSync(BUNDLE)) return false;
  const source = fs.readFileSync(BUNDLE, 'utf8');
  // The last line is the digest of the bundle. V8 itself compares only the length.
  const digest = Buffer.from(source.slice(source.lastIndexOf('//')));
  const kept = unlessFailing(() => fs.readFileSync(CACHE));
  const cachedData = kept?.subarray(0, digest.length).equals(digest) ? kept.subarray(digest.length) : undefined;
  const script = new Script(source, { filename: fileURLToPath(BUNDLE), cachedData });
  const module: { exports?: Bundle } = {};
  (script.runInThisContext() as Factory)(module, createRequire(BUNDLE), BUNDLE.href);
  await module.exports?.run(args, io);

  // The bytecode holds only the functions that have run.
  const hasRendered = io.exitCode === 0 && !args.some((it) => it === '--help' || it === '-h');
  if (hasRendered && script.cachedDataRejected !== false) keep(() => [digest, script.createCachedData()]);
  return true;
}

function keep(parts: () => Buffer[]): void {
  const staged = `${CACHE}.${process.pid}`;
  unlessFailing(() => {
    fs.mkdirSync(FOLDER, { recursive: true });
    try {
      fs.writeFileSync(staged, Buffer.concat(parts()), { flush: true });
      fs.renameSync(staged, CACHE);
    } finally {
      fs.rmSync(staged, { force: true });
    }
  });
}

/** Without the bytecode, as in a read-only installation, the command is only slower. */
function unlessFailing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
