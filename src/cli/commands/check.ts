import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CheckOptions, StepResult } from '../../analysis/check/index.js';
import { count } from '../../core/findings/text.js';
import type { Io } from '../../core/host.js';
import { addCommand, outputOption, pathList, type RegisterCommand } from '../options.js';
import type { DiffFormat } from '../print/diff.js';
import { withProgress } from '../print/output.js';
import { addComparisonOptions } from './diff.js';

interface Options extends Omit<CheckOptions, 'requests'> {
  readonly requests?: string[];
  readonly output?: string;
  readonly format: DiffFormat;
}

export const registerCheck: RegisterCommand = (program, io) => {
  const command = addCommand(program, 'check', {
    summary: 'Run all that a pull request needs, and give one report.',
    details:
      'It runs synth --check, validate, verify and diff for every cluster. A variant whose inputs are the same as in ' +
      'the base is skipped, and the report names it.',
    failsIf: 'dist/ is stale, a check found an error, or a change is not acknowledged',
    examples: ['airframe check --base main', 'airframe check --base main --cluster production --checkout maps=../maps'],
    formats: ['markdown'],
  });
  addComparisonOptions(command, io)
    .option('--all', 'skip no variant')
    .option('--policies <paths>', 'policy files, or folders with policies.ts files (default: products)', pathList(io))
    .option('--no-policies', 'check no policies')
    .addOption(outputOption('also write report.json, comment.md and summary.md to this folder'))
    .action(async ({ format, output, requests = [], ...given }: Options) => {
      const { check } = await import('../../analysis/check/index.js');
      const { printCheck, writeCheck } = await import('../print/check.js');
      const options = { ...given, requests };
      const host = { cwd: io.cwd, env: io.env, checkDist: await distCheck(io, options.dist) };
      const found = await withProgress(io, (onProgress) => check(options, { ...host, onProgress }));
      const { loadOrigins } = await import('../../project/synth/origins-file.js');
      const { checkWithLines } = await import('../print/lines.js');
      const report = checkWithLines(found, loadOrigins(options.dist, io.cwd));
      printCheck(io, format, options, report);
      if (output !== undefined) writeCheck(resolve(io.cwd, output), { given: options, cwd: io.cwd }, report);
    });
};

/** `synth --check` as a step. Its modules are loaded first, so that the app starts as soon as the step does. */
async function distCheck(io: Io, dist: string): Promise<() => Promise<StepResult>> {
  const { APP_CONFIG, readAppConfig } = await import('../../project/synth/app-config.js');
  const { synth } = await import('../../project/synth/synth.js');
  return async () => {
    if (!existsSync(resolve(io.cwd, APP_CONFIG))) return { skipped: true, summary: `There is no ${APP_CONFIG}.` };
    const { output } = readAppConfig(io.cwd);
    if (resolve(io.cwd, output) !== resolve(io.cwd, dist)) {
      return { skipped: true, summary: `The app writes ${output}, not ${dist}.` };
    }
    const { differing, findings } = await synth(true, io, (text) => io.stderr.write(text));
    const stale = differing.size;
    const summary = stale === 0 ? `${output} is up to date.` : `${count(stale, 'file')} in ${output} out of date.`;
    return { findings, summary, pending: differing };
  };
}
