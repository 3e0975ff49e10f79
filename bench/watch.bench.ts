import { deepStrictEqual } from 'node:assert';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { committedCatalogue, resize } from './catalogue.js';
import { CLI, measureInTurn, median, type Row } from './harness.js';

const EDITS = Number(process.env.BENCH_EDITS ?? 200);
/** Between a verdict and the next save. */
const PAUSE_MS = 100;

interface Edit {
  readonly product: string;
  readonly ms: number;
  readonly mb: number;
}

interface Report {
  readonly changed?: unknown;
  readonly steps: readonly unknown[];
  readonly diff?: { readonly effects: unknown };
}

/** Saves two variants in turns of ten, each time with an instance size that it has not had before. */
export default async function watchBenchmark(): Promise<Row[]> {
  const cwd = committedCatalogue();
  const commands = [
    { args: [CLI, 'synth'], cwd },
    { args: [CLI, 'verify'], cwd },
  ] as const;
  const [synth, verify] = measureInTurn(commands, Math.min(3, Math.ceil(EDITS / 20)));
  const edits = await watchEdits(cwd);
  const baseline = { name: 'a cold synth plus verify', value: synth.ms + verify.ms };
  const saving = (product: string, what: string): Row => ({
    measure: `check --watch, from saving ${what} to its verdict`,
    value: median(edits.filter((edit) => edit.product === product).map(({ ms }) => ms)),
    unit: 'ms',
    baseline,
    target: { atMost: Math.min(1000, baseline.value / 5) },
  });
  const quarter = (at: number): number =>
    median(edits.slice(((at - 1) * EDITS) / 4, (at * EDITS) / 4).map(({ mb }) => mb));
  return [
    saving('cache', 'the Cache on AWS'),
    saving('database', 'the Database on AWS, which the WebService nests,'),
    { measure: 'check --watch, the first save after its start', value: edits[0]!.ms, unit: 'ms', baseline },
    {
      measure: `check --watch, memory in the last quarter of ${EDITS} edits`,
      value: quarter(4),
      unit: 'MB',
      baseline: { name: 'in the second quarter', value: quarter(2) },
      target: { atMost: 1.1 * quarter(2) },
    },
  ];
}

async function watchEdits(cwd: string): Promise<Edit[]> {
  const check = [CLI, 'check', '--base', 'HEAD', '--format', 'json'];
  const watch = spawn(process.execPath, [...check, '--watch'], { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
  const ended = once(watch, 'close');
  const lines = createInterface(watch.stdout)[Symbol.asyncIterator]();
  const next = async (): Promise<Report> => JSON.parse(String((await lines.next()).value)) as Report;
  const edits: Edit[] = [];
  let report: Report;
  try {
    report = await next();
    for (let at = 0; at < EDITS; at++) {
      await sleep(PAUSE_MS);
      const product = Math.floor(at / Math.min(10, EDITS / 2)) % 2 === 0 ? 'cache' : 'database';
      const [size, saved] = [`${at + 2}xlarge`, performance.now()];
      resize(cwd, size, product);
      report = await next();
      edits.push({ product, ms: performance.now() - saved, mb: megabytesBelow(watch.pid!) });
      if (!JSON.stringify(report.diff?.effects ?? []).includes(`.${size}`))
        throw new Error(`This is not the verdict on the size ${size}:\n${JSON.stringify(report)}`);
    }
  } finally {
    watch.kill('SIGINT');
    await ended;
  }
  const plain = JSON.parse(execFileSync(process.execPath, check, { cwd, encoding: 'utf8', stdio: 'pipe' })) as Report;
  // Only the watch has written dist/.
  const comparable = (it: Report): Report => ({ ...it, changed: undefined, steps: it.steps.slice(1) });
  deepStrictEqual(comparable(report), comparable(plain));
  return edits;
}

/** The resident memory of a process and its children. */
function megabytesBelow(pid: number): number {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  const own = rows.map((row) => row.trim().split(/\s+/).map(Number)).filter((row) => row.slice(0, 2).includes(pid));
  return own.reduce((sum, row) => sum + row[2]!, 0) / 1024;
}
