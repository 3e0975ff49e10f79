import { resolve } from 'node:path';
import { Option } from 'commander';
import type { DistResult } from '../../analysis/check/index.js';
import type { CheckOptions } from '../../analysis/check/steps.js';
import { InputError } from '../../core/findings/errors.js';
import { count } from '../../core/findings/text.js';
import type { Io } from '../../core/host.js';
import type { WatchOptions } from '../../project/watch/index.js';
import { addCommand, outputOption, pathList, type RegisterCommand } from '../options.js';
import type { DiffFormat } from '../print/diff.js';
import { withProgress } from '../print/output.js';
import { addComparisonOptions } from './diff.js';

interface Options extends Omit<CheckOptions, 'requests'> {
  readonly requests?: string[];
  readonly output?: string;
  readonly watch?: boolean;
  readonly format: DiffFormat;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export const registerCheck: RegisterCommand = (program, io) => {
  const command = addCommand(program, 'check', {
    summary: 'Run all that a pull request needs, and give one report.',
    details:
      'It runs synth --check, validate, verify and diff for every cluster. A variant whose inputs are the same as in ' +
      'the base is skipped, and the report names it.',
    failsIf: 'dist/ is stale, a check found an error, or a change is not acknowledged',
    examples: [
      'airframe check --base main',
      'airframe check --base main --cluster production --checkout maps=../maps',
      'airframe check --watch',
    ],
    formats: ['markdown'],
  });
  addComparisonOptions(command, io)
    .option('--all', 'skip no variant')
    .option('--policies <paths>', 'policy files, or folders with policies.ts files (default: products)', pathList(io))
    .option('--no-policies', 'check no policies')
    .addOption(outputOption('also write report.json, comment.md and summary.md to this folder'))
    .addOption(
      new Option('--watch', 'write dist/ and check again after each save; --base is then HEAD unless it is given')
        .implies({ base: 'HEAD' })
        .conflicts('output'),
    )
    .action(async ({ format, output, watch: watches, requests = [], ...given }: Options) => {
      const options = { ...given, requests };
      const isDefaultBase = command.getOptionValueSource('base') === 'implied';
      if (watches) return watch(io, format, { ...options, isDefaultBase });
      const { check } = await import('../../analysis/check/index.js');
      const { printCheck, writeCheck } = await import('../print/check.js');
      const host = { cwd: io.cwd, env: io.env, checkDist: await distCheck(io, options.dist) };
      const found = await withProgress(io, (onProgress) => check(options, { ...host, onProgress }));
      const { loadOrigins } = await import('../../project/synth/origins-file.js');
      const { checkWithLines } = await import('../print/lines.js');
      const report = checkWithLines(found, loadOrigins(options.dist, io.cwd));
      printCheck(io, format, options, report);
      if (output !== undefined) writeCheck(resolve(io.cwd, output), { given: options, cwd: io.cwd }, report);
    });
};

async function watch(io: Io, format: DiffFormat, options: WatchOptions): Promise<void> {
  if (format !== 'text' && format !== 'json') {
    const message = `--watch prints text or JSON, and not ${format}.`;
    throw new InputError({ code: 'wrong-usage', message, fix: 'Leave out --format, or --watch.' });
  }
  const { watchProject } = await import('../../project/watch/index.js');
  const { watchPrinter } = await import('../print/watch.js');
  const stop = new AbortController();
  const end = (): void => stop.abort();
  for (const signal of SIGNALS) process.on(signal, end);
  try {
    await watchProject(options, io, watchPrinter(io, format, options), stop.signal);
  } finally {
    for (const signal of SIGNALS) process.off(signal, end);
  }
}

/** `synth --check` as a step. Its modules are loaded first, so that the app starts as soon as the step does. */
async function distCheck(io: Io, dist: string): Promise<() => Promise<DistResult>> {
  const { whyAppIsSkipped } = await import('../../project/synth/app-config.js');
  const { runApp } = await import('../../project/synth/run-app.js');
  const { synth } = await import('../../project/synth/synth.js');
  return async () => {
    const reason = whyAppIsSkipped(io.cwd, dist);
    if (reason !== undefined) return { skipped: true, summary: reason };
    const { output, differing, findings } = await synth(true, io, (command) =>
      runApp(command, io, (text) => io.stderr.write(text)),
    );
    const stale = differing.size;
    const summary = stale === 0 ? `${output} is up to date.` : `${count(stale, 'file')} in ${output} out of date.`;
    return { findings, summary, pending: differing };
  };
}
