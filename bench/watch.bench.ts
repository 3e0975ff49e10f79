import { deepStrictEqual } from 'node:assert';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { committedCatalogue, resize } from './catalogue.js';
import { CLI, measureCli, measureInTurn, median, type Row } from './harness.js';

const EDITS = Number(process.env.BENCH_EDITS ?? 200);
/** Between a verdict and the next save. */
const PAUSE_MS = 100;

/** Saves one variant again and again, each time with an instance size that it has not had before. */
export default async function watchBenchmark(): Promise<Row[]> {
  const cwd = committedCatalogue();
  const [synth, verify] = measureInTurn(
    [
      { args: [CLI, 'synth'], cwd },
      { args: [CLI, 'verify'], cwd },
    ],
    3,
  );
  const watch = spawn(process.execPath, [CLI, 'check', '--watch', '--format', 'json'], {
    cwd,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const ended = once(watch, 'close');
  const verdicts = createInterface(watch.stdout)[Symbol.asyncIterator]();
  const [times, sizes]: [number[], number[]] = [[], []];
  let last = '';
  try {
    await verdicts.next();
    for (let edit = 1; edit <= EDITS; edit++) {
      await sleep(PAUSE_MS);
      const [size, saved] = [`${edit + 1}xlarge`, performance.now()];
      resize(cwd, size);
      const { value } = await verdicts.next();
      times.push(performance.now() - saved);
      expectVerdict((last = String(value)), size);
      sizes.push(megabytesBelow(watch.pid!));
    }
  } finally {
    watch.kill('SIGINT');
    await ended;
  }
  const { changed: _, ...verdict } = JSON.parse(last) as { changed: unknown; steps: unknown[] };
  const plain = JSON.parse(
    measureCli(['check', '--base', 'HEAD', '--format', 'json'], { cwd, runs: 0 }).stdout,
  ) as typeof verdict;
  // Only the watch has written dist/.
  const withoutSynth = (report: typeof verdict): unknown => ({ ...report, steps: report.steps.slice(1) });
  deepStrictEqual(withoutSynth(verdict), withoutSynth(plain), 'The last verdict must be that of a plain check.');
  const cold = { name: 'a cold synth plus verify', value: synth.ms + verify.ms };
  const quarter = (at: number): number => median(sizes.slice(((at - 1) * EDITS) / 4, (at * EDITS) / 4));
  return [
    {
      measure: `check --watch, from a save to its verdict (${EDITS} edits)`,
      value: median(times),
      unit: 'ms',
      baseline: cold,
      target: { atMost: Math.min(1000, cold.value / 5) },
    },
    { measure: 'check --watch, the first of those edits', value: times[0]!, unit: 'ms', baseline: cold },
    {
      measure: 'check --watch, memory in the last quarter of the edits',
      value: quarter(4),
      unit: 'MB',
      baseline: { name: 'in the second quarter', value: quarter(2) },
      target: { atMost: 1.1 * quarter(2) },
    },
  ];
}

/** A quick answer counts only if it has verified the variant, and shows what this edit does. */
function expectVerdict(line: string, size: string): void {
  const { verified = [], diff } = JSON.parse(line) as { verified?: { product: string }[]; diff?: { effects: unknown } };
  if (verified.some(({ product }) => product === 'database') && JSON.stringify(diff?.effects).includes(`.${size}`))
    return;
  throw new Error(`This is not the verdict on the size ${size}:\n${line}`);
}

/** The resident memory of a process and its children. */
function megabytesBelow(pid: number): number {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  const own = rows.map((row) => row.trim().split(/\s+/).map(Number)).filter((row) => row.slice(0, 2).includes(pid));
  return own.reduce((sum, row) => sum + row[2]!, 0) / 1024;
}
