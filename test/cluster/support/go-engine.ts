import { execFile, execFileSync, spawn } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { JsonObject } from '../../../src/core/model/json.js';

const SOURCE = join(import.meta.dirname, '../go-engine');

export interface GoJob {
  template: string;
  request?: unknown;
  options?: readonly string[];
  delims?: { left?: string; right?: string };
}

/** What the function's YAML-or-JSON stream decoder makes of a text. */
export interface GoDocuments {
  documents?: JsonObject[];
  decodeError?: string;
}

export interface GoResult extends GoDocuments {
  output?: string;
  /** Why the template did not parse or run. */
  error?: string;
}

export interface GoEngine {
  run(job: GoJob): Promise<GoResult>;
  decode(text: string): Promise<GoDocuments>;
  /** The names that templates can call, besides Go's built-ins. */
  functions(): Promise<string[]>;
  stop(): Promise<void>;
}

async function go(...args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)('go', args, { cwd: SOURCE })).stdout;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'ENOENT') throw cause;
    throw new Error('The cluster tests need Go 1.25 or later, and there is no `go` on PATH.', { cause });
  }
}

/** The path of the program, which is built once for each version of its source and of Go. */
export async function buildGoEngine(): Promise<string> {
  const hash = createHash('sha256').update(await go('version'));
  const files = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' }).filter((name) => name.includes('.'));
  for (const name of files.sort()) hash.update(readFileSync(join(SOURCE, name)));
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'airframe-tests');
  const program = join(cache, `go-engine-${hash.digest('hex').slice(0, 16)}`);
  if (existsSync(program)) return program;
  mkdirSync(cache, { recursive: true });
  // Test files build at once, so none may see another's half-written program.
  const draft = `${program}.${randomUUID()}`;
  try {
    await go('build', '-buildvcs=false', '-o', draft, '.');
    renameSync(draft, program);
  } finally {
    rmSync(draft, { force: true });
  }
  return program;
}

/** One process for one job. */
export function runGoEngineOnce(program: string, job: GoJob): GoResult {
  return JSON.parse(execFileSync(program, { input: JSON.stringify(job), encoding: 'utf8', maxBuffer: Infinity }));
}

/** A process that answers jobs in order until it is stopped. */
export async function startGoEngine(): Promise<GoEngine> {
  const child = spawn(await buildGoEngine(), { stdio: 'pipe' });
  const waiting: { resolve(line: string): void; reject(error: Error): void }[] = [];
  let unread = '';
  let complaint = '';
  let ended: Error | undefined;
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = (unread + chunk).split('\n');
    unread = lines.pop()!;
    for (const line of lines) waiting.shift()!.resolve(line);
  });
  child.stderr.on('data', (chunk) => (complaint += chunk));
  child.stdin.on('error', (error) => (complaint += error.message));
  const closed = once(child, 'close').then(() => {
    ended = new Error(`The Go engine has ended. ${complaint.slice(0, 2000)}`);
    for (const job of waiting.splice(0)) job.reject(ended);
  });

  async function ask<T>(job: object): Promise<T> {
    if (ended) throw ended;
    child.stdin.write(`${JSON.stringify(job)}\n`);
    return JSON.parse(await new Promise<string>((resolve, reject) => waiting.push({ resolve, reject })));
  }

  return {
    run: (job) => ask(job),
    decode: (text) => ask({ decode: text }),
    functions: async () => (await ask<{ functions: string[] }>({ listFunctions: true })).functions,
    async stop() {
      child.stdin.end();
      await closed;
    },
  };
}
