// The process in which `check --watch` runs an app again and again. Packages stay loaded, and the project's own
// modules are loaded anew. It goes through tsx's hook for `require`, because an ES module cannot be unloaded.
import fs = require('node:fs');
import modules = require('node:module');
import path = require('node:path');
import util = require('node:util');
import type { Crash } from '../synth/crash.js';
import type { Order, Outcome } from './resident.js';

/** The process grows by about 100 KB with each edit, so it is replaced now and then. */
const MOST_RUNS = 500;
let runs = 0;

const [entry = '', ...lasting] = process.argv.slice(2);
const fromProject = modules.createRequire(path.resolve('package.json'));
const environment = { ...process.env };
/** When each module that stays was last changed. The lock file speaks for those in `node_modules`. */
const stamps = new Map<string, number | undefined>();

const isInstalled = (file: string): boolean => file.includes(`${path.sep}node_modules${path.sep}`);
const stampOf = (file: string): number | undefined => fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs;

process.argv.splice(1, Infinity, path.resolve(entry));
// The user's own frame can lie below many of the library's.
Error.stackTraceLimit = 50;
(fromProject('tsx/cjs/api') as { register(): void }).register();

process.on('message', ({ variables }: Order) => {
  if (++runs > MOST_RUNS || [...stamps].some(([file, stamp]) => stampOf(file) !== stamp))
    return answer({ ending: 'outdated' });
  for (const name of Object.keys(process.env)) if (!(name in environment)) delete process.env[name];
  Object.assign(process.env, environment, variables);
  const started = Date.now();
  try {
    // A `require` of its own, because a module holds on to all that it has loaded.
    modules.createRequire(path.resolve('package.json'))(path.resolve(entry));
  } catch (error) {
    const { name, message = '', stack, findings } = Object(error) as Partial<Crash>;
    const crash = Array.isArray(findings) ? { name, message, stack, findings } : undefined;
    const { sources, isWhole } = unload(started);
    return answer({ ending: 'failed', sources, crash: isWhole ? crash : undefined });
  }
  // The app has ended once it leaves Node nothing to wait for.
  process.channel?.unref();
  process.once('beforeExit', () => {
    process.channel?.ref();
    const { sources, isWhole } = unload(started);
    answer({ ending: isWhole && !process.exitCode ? 'passed' : 'failed', sources });
    process.exitCode = undefined;
  });
});

function answer(outcome: Outcome): void {
  process.send?.(outcome);
}

/** Forgets the project's modules. Unless that `isWhole`, some may have been loaded as ES modules, and so stay. */
function unload(started: number): { sources: string[]; isWhole: boolean } {
  const sources: string[] = [];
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
  }
  return { sources, isWhole };
}
