// Starts the built command, or one of its threads. A short run would be spent finding and compiling code. So the code is
// one file, and V8's bytecode for it is kept between runs, as `module.enableCompileCache` does from Node 22 on.
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

/** What `scripts/build-command.ts` makes of the command: a function that runs one of its entries. */
type Bundle = (entry: string, require: NodeJS.Require, file: string, importModule: (url: string) => unknown) => void;

const SIMULATING = ['verify', 'diff', 'check', 'watch'];
const BYTECODE_NAME = 'airframe.bytecode';
const SHA1_LENGTH = 40;
/** In a longer run, V8 may have dropped the bytecode of the start. */
const LONGEST_RUN_SECONDS = 15;

/** Runs the command line. `folder` holds the bundle. */
export function launchCommand(folder: string, require: NodeJS.Require): void {
  const args = process.argv.slice(2);
  const name = bytecodeName(args);
  if (SIMULATING.includes(name)) {
    process.getBuiltinModule('node:worker_threads').setEnvironmentData(BYTECODE_NAME, name);
    // They are set here because V8 takes only bytecode that was made with the same flags.
    process.getBuiltinModule('node:v8').setFlagsFromString(simulationFlags(name).join(' '));
  }
  const bundle = new CompiledBundle(folder, name);
  process.on('exit', (code) => {
    // A run that ends early has compiled little. Of `render`, so has one with findings.
    const isWhole = code === 0 || (code === 1 && name !== 'render');
    if (isWhole && process.uptime() < LONGEST_RUN_SECONDS) bundle.keepBytecode();
  });
  bundle.run('main', require);
}

/** Runs the entry of a thread, with the bytecode of the command that started it. */
export function launchThread(folder: string, require: NodeJS.Require, entry: string): void {
  const name = process.getBuiltinModule('node:worker_threads').getEnvironmentData(BYTECODE_NAME);
  new CompiledBundle(folder, typeof name === 'string' ? name : 'watch').run(entry, require);
}

/**
 * A simulation runs thousands of small functions for a few seconds, in each of its threads, and optimising them as
 * eagerly as V8 does costs more than it saves. Inlining nothing saves 11% of the CPU time of `verify --product database`.
 * On Node 20, optimising later, inlining only the smallest functions and collecting young objects on one thread saves
 * another 10 to 20% of a `diff` of 1,000 requests on two cores.
 */
function simulationFlags(name: string): string[] {
  const optimising = process.versions.node.startsWith('20.')
    ? [
        '--interrupt-budget=220000',
        '--bytecode-size-allowance-per-tick=30',
        '--max-inlined-bytecode-size=60',
        '--max-inlined-bytecode-size-cumulative=200',
        '--no-parallel-scavenge',
      ]
    : ['--no-turbo-inlining'];
  // V8 lets a heap grow fourfold between two full collections. Twofold saves 30% of the memory of a `diff` of 10,000
  // requests, in the same time.
  return name === 'diff' || name === 'watch' ? [...optimising, '--heap-growing-percent=100'] : optimising;
}

/** Bytecode holds only the functions that have run, so each command has its own. */
function bytecodeName(args: readonly string[]): string {
  const [command = ''] = args;
  if (!/^[a-z]+$/.test(command) || args.some((it) => /^(--help|-h|--version|-V)$/.test(it))) return 'help';
  return args.includes('--watch') ? 'watch' : command;
}

class CompiledBundle {
  readonly #file: string;
  readonly #bytecodeFile: string;
  readonly #digest: string;
  readonly #script: Script;

  constructor(folder: string, name: string) {
    // `render` is so short that it gains from a bundle without the other commands' code.
    this.#file = join(folder, name === 'render' ? 'bundle-render.js' : 'bundle.js');
    this.#bytecodeFile = join(folder, `../../node_modules/.cache/airframe/${name}-${process.version}-${process.arch}`);
    // The bundle is ASCII.
    const source = readFileSync(this.#file, 'latin1');
    // The last line is the digest of the bundle. V8 itself compares only the length.
    this.#digest = source.slice(source.lastIndexOf('//'));
    this.#script = new Script(source, { filename: this.#file, cachedData: unlessFailing(() => this.#keptBytecode()) });
  }

  run(entry: string, require: NodeJS.Require): void {
    (this.#script.runInThisContext() as Bundle)(entry, require, this.#file, (url) => import(url));
  }

  keepBytecode(): void {
    if (this.#script.cachedDataRejected === false) return;
    const staged = `${this.#bytecodeFile}.${process.pid}`;
    unlessFailing(() => {
      mkdirSync(dirname(staged), { recursive: true });
      try {
        const bytecode = this.#script.createCachedData();
        writeFileSync(staged, Buffer.concat([bytecode, this.#seal(bytecode)]));
        renameSync(staged, this.#bytecodeFile);
      } finally {
        rmSync(staged, { force: true });
      }
    });
  }

  #keptBytecode(): Buffer | undefined {
    const kept = readFileSync(this.#bytecodeFile);
    // The bytecode comes first, because V8 copies one that is not aligned.
    const bytecode = kept.subarray(0, -(this.#digest.length + SHA1_LENGTH));
    return kept.subarray(bytecode.length).equals(this.#seal(bytecode)) ? bytecode : undefined;
  }

  /** V8 also takes damaged bytecode, and then crashes or computes something else. */
  #seal(bytecode: Buffer): Buffer {
    return Buffer.from(this.#digest + hash('sha1', bytecode));
  }
}

/** Without the bytecode, as in a read-only installation, the command is only slower. */
function unlessFailing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
