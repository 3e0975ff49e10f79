import { deepStrictEqual } from 'node:assert';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { committedCatalogue, resize } from './catalogue.js';
import { CLI, median, type Row } from './harness.js';

const EDITS = Number(process.env.BENCH_EDITS ?? 200);
/** Of each of the two variants. */
const TIMED_EDITS = 11;
/** Between a verdict and the next save. */
const PAUSE_MS = 50;

const ONLY_BUCKET = `import { App } from 'cdk8s';
import { Platform } from 'cdk8s-airframe';
import { Bucket } from './bucket/index.js';

const app = new App();
new Bucket(new Platform(app, 'platform'), { group: 'platform.example.org', clouds: ['aws'] });
app.synth();
`;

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

interface Save {
  readonly product: string;
  /** What the report on this save must hold. */
  readonly shows: string;
  readonly write: () => void;
}

export default async function watchBenchmark(): Promise<Row[]> {
  return [...(await times()), await memory()];
}

/** Saves two variants of the catalogue, each time with an instance size that it has not had before. */
async function times(): Promise<Row[]> {
  const cwd = committedCatalogue();
  // Once, and without a warm-up: making the project has just read the same files.
  const began = performance.now();
  for (const command of ['synth', 'verify']) execFileSync(process.execPath, [CLI, command], { cwd, stdio: 'pipe' });
  const baseline = { name: 'a cold synth plus verify', value: performance.now() - began };
  const saves = ['cache', 'database'].flatMap((product) =>
    Array.from({ length: Math.min(TIMED_EDITS, EDITS) }, (_, at): Save => {
      const size = `${product}${at + 2}xlarge`;
      return { product, shows: `.${size}`, write: () => resize(cwd, size, product) };
    }),
  );
  const edits = await watchEdits(cwd, saves);
  const saving = (product: string, what: string): Row => ({
    measure: `check --watch, from saving ${what} to its verdict`,
    value: median(edits.filter((edit) => edit.product === product).map(({ ms }) => ms)),
    unit: 'ms',
    baseline,
    target: { atMost: Math.min(1000, baseline.value / 5) },
  });
  return [
    saving('cache', 'the Cache on AWS'),
    saving('database', 'the Database on AWS, which the WebService nests,'),
    { measure: 'check --watch, the first save after its start', value: edits[0]!.ms, unit: 'ms', baseline },
  ];
}

/** So many edits of the whole catalogue would take minutes, so this project has only the Bucket on AWS. */
async function memory(): Promise<Row> {
  const cwd = committedCatalogue({ name: 'bucket', app: ONLY_BUCKET });
  const file = join(cwd, 'products/bucket/aws.ts');
  const source = readFileSync(file, 'utf8');
  const saves = Array.from({ length: EDITS }, (_, at): Save => {
    const shows = `rule-${at}-of-expiry`;
    return { product: 'bucket', shows, write: () => writeFileSync(file, source.replace(/(?<=\bid: ')[^']+/, shows)) };
  });
  const edits = await watchEdits(cwd, saves);
  const quarter = (at: number): number =>
    median(edits.slice(((at - 1) * EDITS) / 4, (at * EDITS) / 4).map(({ mb }) => mb));
  return {
    measure: `check --watch, memory in the last quarter of ${EDITS} edits of the Bucket`,
    value: quarter(4),
    unit: 'MB',
    baseline: { name: 'in the second quarter', value: quarter(2) },
    target: { atMost: 1.1 * quarter(2) },
  };
}

async function watchEdits(cwd: string, saves: readonly Save[]): Promise<Edit[]> {
  const check = [CLI, 'check', '--base', 'HEAD', '--format', 'json'];
  const watch = spawn(process.execPath, [...check, '--watch'], { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
  const ended = once(watch, 'close');
  const lines = createInterface(watch.stdout)[Symbol.asyncIterator]();
  const next = async (): Promise<Report> => JSON.parse(String((await lines.next()).value)) as Report;
  const edits: Edit[] = [];
  let report: Report;
  try {
    report = await next();
    for (const { product, shows, write } of saves) {
      await sleep(PAUSE_MS);
      const saved = performance.now();
      write();
      report = await next();
      edits.push({ product, ms: performance.now() - saved, mb: megabytesBelow(watch.pid!) });
      if (!JSON.stringify(report.diff?.effects ?? []).includes(shows))
        throw new Error(`This is not the verdict on ${shows}:\n${JSON.stringify(report)}`);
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
