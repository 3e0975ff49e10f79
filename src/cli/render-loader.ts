// Most of one `render` would be spent finding and compiling code. So it is one file, and V8's bytecode for it is kept
// between runs, as `module.enableCompileCache` does from Node 22 on.
import type { Io } from '../core/host.js';

// An `import` would also load all that these modules offer lazily.
const { hash } = process.getBuiltinModule('node:crypto');
const fs = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { fileURLToPath } = process.getBuiltinModule('node:url');
const { Script } = process.getBuiltinModule('node:vm');

type Bundle = typeof import('./render-bundle.js');
type Factory = (module: { exports?: Bundle }, require: NodeJS.Require, url: string) => void;

const BUNDLE = new URL('render-bundle.cjs', import.meta.url);
const FOLDER = fileURLToPath(new URL('../../node_modules/.cache/airframe/', import.meta.url));
const CACHE = `${FOLDER}render-${process.version}-${process.arch}`;
const SHA1_LENGTH = 40;

/** Runs the command line, and gives false if there is no bundle, as in the TypeScript source. */
export async function runRenderBundle(args: readonly string[], io: Io): Promise<boolean> {
  if (!fs.existsSync(BUNDLE)) return false;
  // The bundle is ASCII.
  const source = fs.readFileSync(BUNDLE).toString('latin1');
  // The last line is the digest of the bundle. V8 itself compares only the length.
  const digest = source.slice(source.lastIndexOf('//'));
  // V8 also takes damaged bytecode, and then crashes or computes something else.
  const seal = (bytecode: Buffer): Buffer => Buffer.from(digest + hash('sha1', bytecode));
  const kept = unlessFailing(() => fs.readFileSync(CACHE));
  const bytecode = kept?.subarray(digest.length + SHA1_LENGTH);
  const cachedData = bytecode && kept?.subarray(0, -bytecode.length).equals(seal(bytecode)) ? bytecode : undefined;
  const script = new Script(source, { filename: fileURLToPath(BUNDLE), cachedData });
  const module: { exports?: Bundle } = {};
  (script.runInThisContext() as Factory)(module, createRequire(BUNDLE), BUNDLE.href);
  await module.exports?.run(args, io);

  // The bytecode holds only the functions that have run.
  const hasRendered = io.exitCode === 0 && !args.some((it) => it === '--help' || it === '-h');
  if (hasRendered && script.cachedDataRejected !== false) keep(() => script.createCachedData(), seal);
  return true;
}

function keep(compile: () => Buffer, seal: (bytecode: Buffer) => Buffer): void {
  const staged = `${CACHE}.${process.pid}`;
  unlessFailing(() => {
    fs.mkdirSync(FOLDER, { recursive: true });
    try {
      const bytecode = compile();
      fs.writeFileSync(staged, Buffer.concat([seal(bytecode), bytecode]));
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
