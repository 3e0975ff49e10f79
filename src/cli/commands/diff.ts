import type { DiffFormat } from '../print/diff.js';
import type { DiffOptions } from '../../analysis/diff/index.js';
import { crdsOption, distOption, environmentOption, formatOption, type RegisterCommand } from '../options.js';

type Options = Omit<DiffOptions, 'requests'> & { readonly requests?: string[]; readonly format: DiffFormat };

export const registerDiff: RegisterCommand = (program, io) => {
  program
    .command('diff')
    .description('show what a change does to the contracts and to live resources')
    .requiredOption('--base <ref-or-dir>', 'what is live: a Git revision ("main..." for the merge base), or a folder')
    .option('--requests <path...>', 'the live requests, as files or folders (default: derived from the contracts)')
    .option('--acknowledgements <file>', 'the reviewed list of accepted changes', 'acknowledgements.yaml')
    .addOption(distOption())
    .addOption(environmentOption())
    .addOption(crdsOption())
    .addOption(formatOption(['text', 'json', 'markdown', 'github']))
    .addHelpText(
      'after',
      '\nExits with 1 on a breaking, undecided, refused or destructive change that is not acknowledged.\n' +
        '\nExample:\n  airframe diff --base main --requests examples/requests',
    )
    .action(async ({ format, requests = [], ...options }: Options) => {
      const [{ diff }, { printReport }, { startProgress }] = await Promise.all([
        import('../../analysis/diff/index.js'),
        import('../print/diff.js'),
        import('../print/output.js'),
      ]);
      const progress = startProgress(io);
      const report = await diff({ ...options, requests }, io, (text) => progress.update(text)).finally(() =>
        progress.done(),
      );
      printReport(io, format, report);
    });
};
