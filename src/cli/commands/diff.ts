import type { DiffOptions } from '../../analysis/diff/index.js';
import { DEFAULT_ACKNOWLEDGEMENTS } from '../../core/project-paths.js';
import { addCommand, crdsOption, distOption, environmentOption, pathList, type RegisterCommand } from '../options.js';
import type { DiffFormat } from '../print/diff.js';
import { withProgress } from '../print/output.js';

type Options = Omit<DiffOptions, 'requests'> & { readonly requests?: string[]; readonly format: DiffFormat };

export const registerDiff: RegisterCommand = (program, io) => {
  addCommand(program, 'diff', {
    summary: 'Show what a change does to the contracts and to live resources.',
    failsIf: 'a breaking, undecided, refused or destructive change is not acknowledged',
    examples: ['airframe diff --base main --requests examples/requests'],
    formats: ['markdown'],
  })
    .requiredOption('--base <ref-or-dir>', 'what is live: a Git revision ("main..." for the merge base), or a folder')
    .option('--requests <paths...>', 'the live requests (default: derived from the contracts)', pathList(io))
    .option('--acknowledgements <file>', 'the reviewed list of accepted changes', DEFAULT_ACKNOWLEDGEMENTS)
    .addOption(distOption())
    .addOption(crdsOption(io))
    .addOption(environmentOption())
    .action(async ({ format, requests = [], ...options }: Options) => {
      const { diff } = await import('../../analysis/diff/index.js');
      const { printReport } = await import('../print/diff.js');
      printReport(io, format, await withProgress(io, (onProgress) => diff({ ...options, requests }, io, onProgress)));
    });
};
