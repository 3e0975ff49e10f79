import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '..');

/** The built command. `npm run bench` builds it first. */
export const CLI = join(ROOT, 'lib/cli/main.js');

/** One line of the table. A `*.bench.ts` file default-exports a function that returns its rows. */
export interface Row {
  readonly measure: string;
  readonly value: number;
  /** `ms`, `MB`, `renders/s`, … */
  readonly unit: string;
  /** What the value is to be compared with, in the same unit. */
  readonly baseline: { readonly name: string; readonly value: number };
  readonly target?: { readonly atMost: number } | { readonly atLeast: number };
}

export type Benchmark = () => readonly Row[] | Promise<readonly Row[]>;

export interface ProcessOptions {
  /** @default the repository */
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** @default 5 */
  readonly runs?: number;
  /** Any other exit code stops the benchmark: a quick failure is no result. @default 0 */
  readonly exitCode?: number;
  /** Runs before every start, off the clock. */
  readonly before?: () => void;
}

export interface ProcessCost {
  /** Median wall time. */
  readonly ms: number;
  /** Peak resident memory of the largest Node process in the tree. */
  readonly mb: number;
  readonly stdout: string;
}

const RECORD_PEAK = `process.on('exit', () =>
  require('node:fs').appendFileSync(__dirname + '/peaks', process.resourceUsage().maxRSS + '\\n'));`;

/** `node ARGS…`. */
export interface NodeCommand extends Omit<ProcessOptions, 'runs'> {
  readonly args: readonly string[];
  /** Another program than Node, whose memory is not measured. */
  readonly program?: string;
}

function start(command: NodeCommand): { ms: number; stdout: string } {
  const { program = process.execPath, args, cwd = ROOT, env, exitCode = 0, before } = command;
  before?.();
  const began = performance.now();
  const result = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
  });
  const ms = performance.now() - began;
  if (result.status !== exitCode) {
    throw new Error(`${program} ${args.join(' ')} ended with ${result.error ?? result.status}:\n${result.stderr}`);
  }
  return { ms, stdout: result.stdout };
}

/** This run measures memory, so that the timed runs carry no probe. */
function warmUp(command: NodeCommand): Omit<ProcessCost, 'ms'> {
  if (command.program) return { mb: NaN, stdout: start(command).stdout };
  const probe = scratch({ 'probe.cjs': RECORD_PEAK });
  const NODE_OPTIONS = `--require ${JSON.stringify(join(probe, 'probe.cjs'))}`;
  const { stdout } = start({ ...command, env: { ...command.env, NODE_OPTIONS } });
  const kilobytes = readFileSync(join(probe, 'peaks'), 'utf8').trim().split('\n').map(Number);
  return { mb: Math.max(...kilobytes) / 1024, stdout };
}

/** The commands take turns, so that a machine whose speed drifts favours none. */
export function measureInTurn<const Commands extends readonly NodeCommand[]>(
  commands: Commands,
  runs = 5,
): { [At in keyof Commands]: ProcessCost } {
  const warm = commands.map(warmUp);
  const rounds = Array.from({ length: runs }, () => commands.map((command) => start(command).ms));
  const costs = warm.map((cost, at) => ({ ...cost, ms: median(rounds.map((round) => round[at]!)) }));
  return costs as { [At in keyof Commands]: ProcessCost };
}

/** Runs `node ARGS…`. */
export function measureNode(args: readonly string[], options: ProcessOptions = {}): ProcessCost {
  return measureInTurn([{ ...options, args }], options.runs)[0];
}

/** Runs `airframe ARGS…`. */
export function measureCli(args: readonly string[], options?: ProcessOptions): ProcessCost {
  return measureNode([CLI, ...args], options);
}

/** The median milliseconds of `work` in this process, after one warm-up. */
export async function measure(work: () => unknown, runs = 5): Promise<number> {
  await work();
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return median(times);
}

let scratchRoot: string | undefined;

/** A folder that holds `files` until the process ends. */
export function scratch(files: Readonly<Record<string, string | Uint8Array>> = {}): string {
  if (scratchRoot === undefined) {
    const root = (scratchRoot = mkdtempSync(join(tmpdir(), 'airframe-bench-')));
    process.on('exit', () => rmSync(root, { recursive: true, force: true }));
  }
  const folder = mkdtempSync(join(scratchRoot, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}
