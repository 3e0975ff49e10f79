// The process in which `check --watch` runs an app again and again. Packages stay loaded, and the project's own
// modules are loaded anew. It goes through tsx's hook for `require`, because an ES module cannot be unloaded.
import fs = require('node:fs');
import modules = require('node:module');
import os = require('node:os');
import path = require('node:path');
import url = require('node:url');
import util = require('node:util');
import keepCode = require('./kept-code.cjs');
import type { Crash } from '../synth/crash.js';
import type { Order, Outcome } from './resident.js';

/** tsx keeps each text that it has compiled, and a package may leak, so the process is replaced now and then. */
const MOST_RUNS = 500;
/** The time of a file can lag this far behind the clock. */
const CLOCK_TICK_MS = 10;
let runs = 0;

const [entry = '', ...lasting] = process.argv.slice(2);
const fromProject = modules.createRequire(path.resolve('package.json'));
const environment = { ...process.env };
/** When each module that stays was last changed. The lock file speaks for those in `node_modules`. */
const stamps = new Map<string, number | undefined>();

/** The files that the present run has read, such as JSON or `.env`. */
const read = new Set<string>();
/** The names of the variables that the first run has set. */
let firstVariables: string | undefined;
/** What the library keeps from one run to the next, if it is this copy. */
let memory: { forgetUnused(): void } | undefined;

const isInstalled = (file: string): boolean => file.includes(`${path.sep}node_modules${path.sep}`);
const stampOf = (file: string): number | undefined => fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs;

function noteReads(owner: object, name: string): void {
  const original = Reflect.get(owner, name) as () => unknown;
  const apply: ProxyHandler<typeof original>['apply'] = (target, self, args: unknown[]) => {
    const [file] = args;
    if (typeof file === 'string') read.add(path.resolve(file));
    else if (file instanceof URL && file.protocol === 'file:') read.add(url.fileURLToPath(file));
    return Reflect.apply(target, self, args);
  };
  Reflect.set(owner, name, new Proxy(original, { apply }));
}

noteReads(fs, 'readFileSync');
noteReads(fs, 'readFile');
noteReads(fs.promises, 'readFile');
noteReads(process, 'loadEnvFile');
modules.syncBuiltinESMExports();
process.argv.splice(1, Infinity, path.resolve(entry));
// The user's own frame can lie below many of the library's.
Error.stackTraceLimit = 50;

process.on('message', ({ variables }: Order) => {
  if (++runs > MOST_RUNS || [...stamps].some(([file, stamp]) => stampOf(file) !== stamp))
    return answer({ ending: 'outdated' });
  for (const name of Object.keys(process.env)) if (!(name in environment)) delete process.env[name];
  Object.assign(process.env, environment, variables);
  const [started, given] = [Date.now(), { ...process.env }];
  // Only now, because the library reads the variables while it is loaded.
  if (runs === 1) setUpLoading();
  read.clear();
  try {
    // A `require` of its own, because a module holds on to all that it has loaded.
    modules.createRequire(path.resolve('package.json'))(path.resolve(entry));
  } catch (error) {
    const { name, message = '', stack, findings } = Object(error) as Partial<Crash>;
    const crash = Array.isArray(findings) ? { name, message, stack, findings } : undefined;
    const { sources, isWhole } = unload(started);
    if (!setsSameVariables(given)) return answer({ ending: 'outdated' });
    return answer({ ending: 'failed', sources, crash: isWhole ? crash : undefined });
  }
  // The app has ended once it leaves Node nothing to wait for.
  process.channel?.unref();
  process.once('beforeExit', () => {
    process.channel?.ref();
    const { sources, isWhole } = unload(started);
    const ending = isWhole && !process.exitCode ? 'passed' : 'failed';
    answer({ ending: setsSameVariables(given) ? ending : 'outdated', sources });
    if (ending === 'passed') memory?.forgetUnused();
    process.exitCode = undefined;
    if (runs === 1) setImmediate(startEsbuild);
  });
});

function setUpLoading(): void {
  preload();
  (fromProject('tsx/cjs/api') as { register(): void }).register();
  keepCode();
}

/**
 * Loads the library as the ES modules that it is, if the project has this copy. tsx would turn them into CommonJS that
 * goes through a getter for each import, and gives each closure its name by a call.
 */
function preload(): void {
  try {
    if (fromProject.resolve('cdk8s-airframe') !== require.resolve('../../index.js')) return;
    for (const name of ['../../authoring/index.js', '../../authoring/builtin/index.js']) require(name);
    memory = require('../../authoring/run-memory.js') as typeof memory;
    memory?.forgetUnused();
  } catch {
    // The app's own import says what is wrong.
  }
}

/** If tsx had every module in its cache, the first save would wait for its compiler to start. */
function startEsbuild(): void {
  try {
    const fromTsx = modules.createRequire(fromProject.resolve('tsx/cjs/api'));
    (fromTsx('esbuild') as { transformSync(code: string): unknown }).transformSync('');
  } catch {
    // tsx starts what it needs.
  }
}

function answer(outcome: Outcome): void {
  process.send?.(outcome);
}

/** A package such as `dotenv/config` sets variables while it is loaded, which it is only in the first run. */
function setsSameVariables(given: NodeJS.ProcessEnv): boolean {
  const names = Object.keys(process.env).filter((name) => process.env[name] !== given[name]);
  return (firstVariables ??= names.join()) === names.join();
}

/** What the app has written itself is no input, and would start run after run. */
function dataFiles(started: number): string[] {
  const others = [...lasting, path.join(os.tmpdir(), 'tsx-')];
  return [...read].filter((file) => {
    if (isInstalled(file) || others.some((start) => file.startsWith(start)) || !fs.existsSync(file)) return false;
    const stats = fs.statSync(file);
    return stats.isFile() && stats.ctimeMs < started - CLOCK_TICK_MS;
  });
}

/** Forgets the project's modules. Unless that `isWhole`, some may have been loaded as ES modules, and so stay. */
function unload(started: number): { sources: string[]; isWhole: boolean } {
  const sources = dataFiles(started);
  let isWhole = true;
  for (const [file, loaded] of Object.entries(require.cache)) {
    if (isInstalled(file) || stamps.has(file) || !path.isAbsolute(file)) continue;
    if (lasting.some((folder) => file.startsWith(folder))) {
      const stamp = stampOf(file);
      // It may have been read before that change.
      stamps.set(file, stamp !== undefined && stamp < started ? stamp : NaN);
      continue;
    }
    delete require.cache[file];
    sources.push(file);
    const text = fs.existsSync(file) ? fs.readFileSync(file, 'latin1') : '';
    isWhole &&= !util.types.isModuleNamespaceObject(loaded?.exports) && !/(?<!typeof )\bimport\(/.test(text);
    // It may stay for its code, and must not hold on to the values of this run.
    Object.assign(loaded ?? {}, { exports: {}, children: [] });
  }
  return { sources, isWhole };
}
