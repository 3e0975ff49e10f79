import { crdsOption, distOption, type Format, formatOption, type RegisterCommand } from '../options.js';

interface Options {
  readonly dist: string;
  readonly crds: string[];
  readonly format: Format;
}

const HELP = `
Documents of other kinds are counted and passed over, unless --crds defines them.
Exit 0: every request is valid. 1: findings, or no request at all. 2: input that cannot be read.

Examples:
  airframe validate examples/requests
  kustomize build overlays/production | airframe validate - --format github`;

export const registerValidate: RegisterCommand = (program, io) => {
  program
    .command('validate')
    .description('Check that the API server would accept these requests.')
    .argument('<path...>', 'YAML or JSON files, folders of them, or - for standard input')
    .addOption(distOption())
    .addOption(crdsOption())
    .option('--environment <file>', 'has no effect here; it is taken so that the commands can share their options')
    .addOption(formatOption())
    .addHelpText('after', HELP)
    .action(async (paths: string[], { dist, crds, format }: Options) => {
      const { summarize, validate } = await import('../../analysis/validate/index.js');
      const { printFindings, printWarnings, startProgress } = await import('../print/output.js');
      const progress = startProgress(io);
      const onProgress = (text: string): void => progress.update(text);
      const report = await validate(paths, { cwd: io.cwd, stdin: io.stdin, dist, crds, onProgress }).finally(() =>
        progress.done(),
      );
      printWarnings(io, report.unreadable);
      const findings = format === 'text' ? report.findings : [...report.unreadable, ...report.findings];
      printFindings(io, format, findings, { summary: summarize(report), json: report.counts });
      if (report.unreadable.length > 0) io.exitCode = 2;
    });
};
