import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { arch, availableParallelism, cpus, loadavg, platform, totalmem } from 'node:os';
import { messageOf } from '../src/core/findings/errors.js';
import { ROOT, type Benchmark, type Row } from './harness.js';

const SUFFIX = '.bench.ts';

function amount(value: number, unit: string): string {
  const digits = value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return `${value.toLocaleString('en-US', digits)} ${unit}`;
}

function isMet({ value, target }: Row): boolean {
  return !target || ('atMost' in target ? value <= target.atMost : value >= target.atLeast);
}

function cells(row: Row): string[] {
  const { measure, value, unit, baseline, target } = row;
  const compared = [measure, amount(value, unit), `${amount(baseline.value, unit)} (${baseline.name})`];
  if (!target) return [...compared, '', ''];
  const bound = 'atMost' in target ? `≤ ${amount(target.atMost, unit)}` : `≥ ${amount(target.atLeast, unit)}`;
  return [...compared, bound, isMet(row) ? 'yes' : 'NO'];
}

function table(rows: readonly Row[]): string {
  const head = ['Measure', 'Result', 'Baseline', 'Target', 'Met'];
  const body = rows.map(cells);
  const widths = head.map((title, at) => Math.max(title.length, ...body.map((line) => line[at]!.length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...body]
    .map((line) => `| ${line.map((cell, at) => cell.padEnd(widths[at]!)).join(' | ')} |`)
    .join('\n');
}

const known = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length))
  .sort();
const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`There is no benchmark ${unknown.join(', ')}. Choose from: ${known.join(', ')}.`);
  process.exit(2);
}

if (!process.env.BENCH_NO_BUILD) execFileSync('npm', ['run', '--silent', 'build'], { cwd: ROOT, stdio: 'inherit' });
console.log(
  `${cpus()[0]?.model ?? 'Unknown CPU'}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ` +
    `${platform()} ${arch()}, Node ${process.versions.node}, load ${loadavg()[0]!.toFixed(1)}\n`,
);

const rows: Row[] = [];
for (const name of asked.length > 0 ? asked : known) {
  console.error(`Running ${name}…`);
  try {
    const { default: benchmark } = (await import(`./${name}${SUFFIX}`)) as { default: Benchmark };
    rows.push(...(await benchmark()));
  } catch (error) {
    console.error(`${name} failed: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
console.log(table(rows));
if (!rows.every(isMet)) process.exitCode = 1;
