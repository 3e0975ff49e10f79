import { spawn } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Host } from '../../core/host.js';
import { FindingsError } from '../../core/findings/errors.js';
import type { Origins } from '../../core/findings/origins.js';
import { listFiles } from '../../core/manifests/index.js';
import { packagePath } from '../../core/package-root.js';
import { findingsOf, type Crash } from './crash.js';
import type { AppRun } from './origins-file.js';

// Always the built files: the app may be plain JavaScript.
const HOOK = packagePath('lib/project/synth/crash-hook.cjs');
const PRELOAD = pathToFileURL(packagePath('lib/project/synth/preload.js'));

/** Takes what the app prints. */
type OnOutput = (text: string) => void;

/** Runs the app as `cdk8s synth` does, but into a folder of its own, and returns the files that it wrote. */
export async function runApp(command: string, io: Host, onOutput: OnOutput): Promise<AppRun> {
  const scratch = mkdtempSync(join(tmpdir(), 'airframe-synth-'));
  const [output, crashFile] = [join(scratch, 'output'), join(scratch, 'crash.json')];
  const [originsFile, started] = [join(scratch, 'origins.json'), Date.now()];
  try {
    const variables = {
      CDK8S_OUTDIR: output,
      AIRFRAME_CRASH_FILE: crashFile,
      AIRFRAME_ORIGINS_FILE: originsFile,
      AIRFRAME_PROJECT: realpathSync(io.cwd),
    };
    const ending = await run(command, io, variables, scratch, onOutput);
    if (existsSync(crashFile)) {
      const crash = JSON.parse(readFileSync(crashFile, 'utf8')) as Crash;
      if (io.env.AIRFRAME_DEBUG) onOutput(`${crash.stack}\n`);
      throw new FindingsError(findingsOf(crash, realpathSync(io.cwd)));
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

/** Resolves to how the command ended, unless it ended well. */
function run(
  command: string,
  io: Host,
  variables: Readonly<Record<string, string>>,
  scratch: string,
  onOutput: OnOutput,
): Promise<string | undefined> {
  const preloads = canPreload(command, io.cwd);
  const options = [io.env.NODE_OPTIONS ?? '', `--require ${JSON.stringify(HOOK)}`];
  const env = {
    ...io.env,
    ...variables,
    CDK8S_RECORD_CONSTRUCT_METADATA: 'false',
    AIRFRAME_PRELOAD: preloads ? 'true' : undefined,
    NODE_OPTIONS: [...options, ...(preloads ? [`--import=${PRELOAD.href}`] : [])].join(' '),
    PATH: `${join(io.cwd, 'node_modules', '.bin')}${delimiter}${io.env.PATH ?? ''}`,
  };
  // Windows has no process groups.
  const detached = process.platform !== 'win32';
  const child = spawn(command, { cwd: io.cwd, env, shell: true, detached, stdio: ['ignore', 'pipe', 'pipe'] });
  if (detached && child.pid !== undefined) child.on('close', endWithThisProcess(child.pid, scratch));
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', onOutput);
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (code, signal) =>
      resolve(code === 0 ? undefined : signal ? `was ended by ${signal}` : `exited with ${code}`),
    );
  });
}

/**
 * Ends the app's process group and removes its folder once this process is gone, and returns what cancels that. A shell
 * waits for the end of a pipe, which unlike a signal handler also tells of SIGKILL.
 */
function endWithThisProcess(group: number, scratch: string): () => void {
  const script = 'read -r _ || { kill -s TERM -- "-$1"; sleep 1; kill -s KILL -- "-$1"; rm -rf -- "$2"; }';
  const watcher = spawn('/bin/sh', ['-c', script, 'sh', String(group), scratch], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // The app's result does not depend on it.
  for (const emitter of [watcher, watcher.stdin]) emitter.on('error', () => undefined);
  return () => watcher.stdin.end('\n');
}
