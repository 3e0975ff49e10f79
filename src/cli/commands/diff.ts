import type { Command } from 'commander';
import type { DiffOptions } from '../../analysis/diff/index.js';
import type { Io } from '../../core/host.js';
import { DEFAULT_ACKNOWLEDGEMENTS } from '../../core/project-paths.js';
import {
  addCommand,
  crdsOption,
  distOption,
  environmentOption,
  functionOption,
  pathList,
  type RegisterCommand,
} from '../options.js';
import type { DiffFormat } from '../print/diff.js';
import { withProgress } from '../print/output.js';

type Options = Omit<DiffOptions, 'requests'> & { readonly requests?: string[]; readonly format: DiffFormat };

export const registerDiff: RegisterCommand = (program, io) => {
  const command = addCommand(program, 'diff', {
    summary: 'Show what a change does to the contracts, the clusters and live resources.',
    failsIf: 'a breaking, undecided, refused or destructive change is not acknowledged',
    examples: [
      'airframe diff --base main',
      'airframe diff --base v1.0.0 --head v1.1.0 --cluster production',
      'airframe diff --base main --requests examples/requests',
    ],
    formats: ['markdown'],
  });
  addComparisonOptions(command, io)
    .option('--head <ref-or-dir>', 'what is proposed: a Git revision or a folder (default: the work tree)')
    .action(async ({ format, requests = [], ...options }: Options) => {
      const { diff } = await import('../../analysis/diff/index.js');
      const { printReport } = await import('../print/diff.js');
      const { loadOrigins } = await import('../../project/synth/origins-file.js');
      const { diffWithLines } = await import('../print/lines.js');
      const report = await withProgress(io, (onProgress) => diff({ ...options, requests }, io, onProgress));
      // The lines are those of the work tree.
      printReport(
        io,
        format,
        options.head === undefined ? diffWithLines(report, loadOrigins(options.dist, io.cwd)) : report,
      );
    });
};

/** The flags that `diff` and `check` share. */
export function addComparisonOptions(command: Command, io: Io): Command {
  return command
    .requiredOption('--base <ref-or-dir>', 'what is live: a Git revision ("main..." for the merge base), or a folder')
    .option(
      '--requests <paths...>',
      'live requests that no Application syncs (default: derived from the contracts)',
      pathList(io),
    )
    .option('--cluster <name>', 'report only what this cluster gets')
    .option('--checkout <team=dir>', "a checkout of the repository that holds a team's requests", pathList(io))
    .option('--acknowledgements <file>', 'the reviewed list of accepted changes', DEFAULT_ACKNOWLEDGEMENTS)
    .addOption(distOption())
    .addOption(crdsOption(io))
    .addOption(environmentOption())
    .addOption(functionOption());
}
