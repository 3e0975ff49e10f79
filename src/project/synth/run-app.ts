import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Host } from '../../core/host.js';
import { FindingsError } from '../../core/findings/errors.js';
import type { Origins } from '../../core/findings/origins.js';
import { listFiles } from '../../core/manifests/index.js';
import { packagePath } from '../../core/package-root.js';
import { endApp, startApp, type OnOutput } from './app-process.js';
import { findingsOf, type Crash } from './crash.js';
import type { AppRun } from './origins-file.js';

// Always the built files: the app may be plain JavaScript.
const HOOK = packagePath('lib/project/synth/crash-hook.cjs');
const PRELOAD = pathToFileURL(packagePath('lib/project/synth/preload.js'));

type Variables = Readonly<Record<string, string>>;

/** How an app ended: by an error that it did not catch, or as `ending` says, or else well. */
interface Ending {
  readonly crash?: Crash;
  readonly ending?: string;
}

/** Runs the app as `cdk8s synth` does, but into a folder of its own, and returns the files that it wrote. */
export function runApp(command: string, io: Host, onOutput: OnOutput, signal?: AbortSignal): Promise<AppRun> {
  return collectRun(command, io, tmpdir(), onOutput, async (variables, scratch) => {
    const crashFile = join(scratch, 'crash.json');
    const env = { ...io.env, ...variables, ...nodeOptions(command, io), AIRFRAME_CRASH_FILE: crashFile };
    const child = startApp(command, { cwd: io.cwd, env }, scratch, onOutput);
    const end = (): void => endApp(child);
    signal?.addEventListener('abort', end);
    const [code, cause] = await once(child, 'close').finally(() => signal?.removeEventListener('abort', end));
    signal?.throwIfAborted();
    return {
      crash: existsSync(crashFile) ? (JSON.parse(readFileSync(crashFile, 'utf8')) as Crash) : undefined,
      ending: code === 0 ? undefined : cause ? `was ended by ${cause}` : `exited with ${code}`,
    };
  });
}

/** Has `launch` run the app with the variables that direct its output into a new folder below `parent`, and reads that. */
export async function collectRun(
  command: string,
  io: Host,
  parent: string,
  onOutput: OnOutput,
  launch: (variables: Variables, scratch: string) => Promise<Ending>,
): Promise<AppRun> {
  const scratch = mkdtempSync(join(parent, 'airframe-synth-'));
  const [output, originsFile, started] = [join(scratch, 'output'), join(scratch, 'origins.json'), Date.now()];
  const project = realpathSync(io.cwd);
  try {
    const variables = { CDK8S_OUTDIR: output, AIRFRAME_ORIGINS_FILE: originsFile, AIRFRAME_PROJECT: project };
    const { crash, ending } = await launch(variables, scratch);
    if (crash) {
      if (io.env.AIRFRAME_DEBUG) onOutput(`${crash.stack}\n`);
      throw new FindingsError(findingsOf(crash, project));
    }
    if (ending !== undefined) throw failure(`The app (${command}) ${ending}.`, 'See its output above.');
    const names = existsSync(output) ? listFiles(['.'], output, /./) : [];
    if (names.length === 0) {
      throw failure(`The app (${command}) wrote nothing.`, 'End it with app.synth(), and give its App no outdir.');
    }
    const written = new Map(names.map((name) => [join(name).replaceAll(sep, '/'), readFileSync(join(output, name))]));
    // An app without a Platform reports none.
    const origins = existsSync(originsFile) ? (JSON.parse(readFileSync(originsFile, 'utf8')) as Origins) : undefined;
    return { written, origins: origins ?? { owners: [], charts: [] }, started };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function failure(message: string, fix: string): FindingsError {
  return new FindingsError([{ code: 'app-failed', severity: 'error', message, fix }]);
}

/** Whether the app is one process under tsx, in a project that has this copy of the library installed. */
function canPreload(command: string, cwd: string): boolean {
  const installed = join(cwd, 'node_modules/cdk8s-airframe/lib/project/synth/preload.js');
  if (!/^node --import[ =]tsx \S+$/.test(command) || !existsSync(installed)) return false;
  return realpathSync(installed) === fileURLToPath(PRELOAD);
}

function nodeOptions(command: string, io: Host): Host['env'] {
  const preloads = canPreload(command, io.cwd);
  const options = [io.env.NODE_OPTIONS ?? '', `--require ${JSON.stringify(HOOK)}`];
  return {
    AIRFRAME_PRELOAD: preloads ? 'true' : undefined,
    NODE_OPTIONS: [...options, ...(preloads ? [`--import=${PRELOAD.href}`] : [])].join(' '),
  };
}
