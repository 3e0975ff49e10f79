import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { InputError } from '../../../core/findings/errors.js';
import { remembered } from '../../../core/run-memory.js';

type Env = Readonly<Record<string, string | undefined>>;

const LARGEST_OUTPUT = 1024 ** 3;

/** Asks Git questions: without a shell, and never one that writes to the work tree or the index. */
export class Repository {
  private constructor(
    readonly root: string,
    private readonly env: Env,
  ) {}

  /** The repository that holds `folder`, or why there is none. */
  static at(folder: string, env: Env): Repository | { readonly missing: string } {
    const result = spawnGit(folder, env, ['rev-parse', '--show-toplevel']);
    if (result.error) return { missing: `Git could not be run (${result.error.message})` };
    if (result.status !== 0) return { missing: `Git says: ${firstLine(result.stderr)}` };
    return new Repository(realpathSync(result.stdout.toString().replace(/\r?\n$/, '')), env);
  }

  /** The answer, or undefined where Git says no. */
  ask(...args: string[]): string | undefined {
    const result = spawnGit(this.root, this.env, args);
    return result.status === 0 ? result.stdout.toString().trim() : undefined;
  }

  read(args: string[], input?: string): Buffer {
    const result = spawnGit(this.root, this.env, ['--literal-pathspecs', ...args], input);
    if (result.status === 0) return result.stdout;
    throw new InputError({
      code: 'git-failed',
      message: `git ${args[0]} failed: ${result.error?.message ?? firstLine(result.stderr)}`,
      fix: 'Check the repository with "git fsck", or fetch the base again.',
    });
  }

  /** The same for a question about objects by their ids, whose answer never changes. */
  readObjects(args: string[], input?: string): Buffer {
    return remembered(
      () => `git ${JSON.stringify([this.root, args, input])}`,
      () => this.read(args, input),
    );
  }

  commitOf(revision: string): string | undefined {
    const idOf = (name: string): string | undefined =>
      this.ask('rev-parse', '--verify', '--quiet', '--end-of-options', name)?.match(/^[0-9a-f]+$/)?.[0];
    // A suffix would become part of a revision such as ":/message".
    const object = revision.includes(':') ? idOf(revision) : revision;
    return object ? idOf(`${object}^{commit}`) : undefined;
  }

  /** The commit of each of several names, none of which holds a colon or white space. */
  commitsOf(names: readonly string[]): (string | undefined)[] {
    const input = names.map((name) => `${name}^{commit}\n`).join('');
    const answers = this.read(['cat-file', '--batch-check=%(objectname)'], input).toString().split('\n');
    return names.map((_, at) => answers[at]?.match(/^[0-9a-f]+$/)?.[0]);
  }

  get isShallow(): boolean {
    return this.ask('rev-parse', '--is-shallow-repository') === 'true';
  }

  /** Git's name for an absolute path, or undefined if this repository does not keep it. */
  pathOf(absolute: string): string | undefined {
    const inside = pathInside(this.root, realPath(absolute));
    if (inside === undefined) return undefined;
    for (let folder = inside; folder !== '.'; folder = dirname(folder)) {
      if (existsSync(join(this.root, folder, '.git'))) return undefined;
    }
    return inside.split(sep).join('/');
  }

  ignores(path: string): boolean {
    return this.ask('check-ignore', '--quiet', '--', `./${path}`) !== undefined;
  }
}

/** `path` relative to `folder` ("." for the folder itself), or undefined if it lies outside. */
export function pathInside(folder: string, path: string): string | undefined {
  const inside = relative(folder, path);
  return inside.split(sep)[0] === '..' || isAbsolute(inside) ? undefined : inside || '.';
}

/** Resolves the links in as much of the path as exists. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

function spawnGit(
  cwd: string,
  env: Env,
  args: string[],
  input?: string,
): ReturnType<typeof spawnSync> & { stdout: Buffer } {
  return spawnSync('git', args, {
    cwd,
    input,
    env: { ...env, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0' },
    maxBuffer: LARGEST_OUTPUT,
  });
}

function firstLine(output: Buffer | string): string {
  return output.toString().trim().split('\n')[0] ?? '';
}
