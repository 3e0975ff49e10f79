import { execFileSync } from 'node:child_process';
import { committedCatalogue, resize } from './catalogue.js';
import { CLI, measureInTurn, type Row } from './harness.js';

export default function checkBenchmark(): Row[] {
  const cwd = committedCatalogue();
  resize(cwd, '2xlarge');
  execFileSync(process.execPath, [CLI, 'synth'], { cwd });
  const command = (...args: string[]): { args: string[]; cwd: string } => ({
    args: [CLI, ...args, '--format', 'json'],
    cwd,
  });
  const [check, verify, diff] = measureInTurn(
    [command('check', '--base', 'main'), command('verify'), command('diff', '--base', 'main')],
    3,
  );
  const report = JSON.parse(check.stdout) as { verified: unknown[]; skipped: unknown[]; diff: { effects: unknown[] } };
  const { effects } = JSON.parse(diff.stdout) as { effects: unknown[] };
  if (effects.length === 0 || JSON.stringify(effects) !== JSON.stringify(report.diff.effects)) {
    throw new Error('check and diff must find the same effects, and at least one.');
  }
  const variants = report.verified.length + report.skipped.length;
  return [
    {
      measure: `check, one changed variant (${report.verified.length} of ${variants} verified)`,
      value: check.ms,
      unit: 'ms',
      baseline: { name: 'verify plus diff', value: verify.ms + diff.ms },
      target: { atMost: (verify.ms + diff.ms) / 2 },
    },
  ];
}
