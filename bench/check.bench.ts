import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, measureInTurn, ROOT, scratch, type Row } from './harness.js';

const VARIANT = 'products/database/aws.ts';

/** A project with the whole catalogue on `main`, and another instance size for one variant in its work tree. */
function pullRequest(): string {
  const cwd = scratch({ 'package.json': '{ "type": "module" }\n', '.gitignore': 'node_modules\n' });
  for (const path of ['products', 'imports', 'examples', 'cdk8s.yaml']) {
    cpSync(join(ROOT, path), join(cwd, path), { recursive: true });
  }
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/cdk8s-airframe'));
  for (const name of ['cdk8s', 'cdk8s-plus-29', 'constructs', 'tsx', 'zod']) {
    symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name));
  }
  const synth = (): unknown => execFileSync(process.execPath, [CLI, 'synth'], { cwd });
  const git = (...args: string[]): unknown =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.org', ...args], { cwd });
  synth();
  git('init', '-b', 'main');
  git('add', '-A');
  git('commit', '--no-gpg-sign', '-m', 'The catalogue');
  const source = readFileSync(join(cwd, VARIANT), 'utf8');
  writeFileSync(join(cwd, VARIANT), source.replace(/db\.t4g\.\w+/, 'db.t4g.2xlarge'));
  synth();
  return cwd;
}

export default function checkBenchmark(): Row[] {
  const cwd = pullRequest();
  const command = (...args: string[]): { args: string[]; cwd: string } => ({
    args: [CLI, ...args, '--format', 'json'],
    cwd,
  });
  const [check, verify, diff] = measureInTurn([
    command('check', '--base', 'main'),
    command('verify'),
    command('diff', '--base', 'main'),
  ]);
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
