import type { AdoptOptions } from '../../project/adopt/run.js';
import { folder } from '../folder.js';
import { formatOption, type Format, type RegisterCommand } from '../options.js';

export const registerAdopt: RegisterCommand = (program, io) => {
  program
    .command('adopt')
    .summary('turn existing XRDs into contracts')
    .description('Turn each XRD into a TypeScript module that exports `contract` and synthesizes to the same API.')
    .argument('<xrd...>', 'files or folders with XRDs, or - for standard input')
    .requiredOption('--output <dir>', 'the folder for the modules, one for each kind', folder)
    .option('--force', 'overwrite modules that exist and differ')
    .addOption(formatOption())
    .addHelpText('after', '\nExample:\n  airframe adopt apis/bucket/definition.yaml --output products/bucket')
    .action(async (paths: string[], { format, ...options }: AdoptOptions & { readonly format: Format }) => {
      const { runAdopt } = await import('../../project/adopt/run.js');
      const { count, printable } = await import('../../core/findings/text.js');
      const { printWritten } = await import('../print/written.js');
      const { modules, warnings, skipped } = await runAdopt(paths, options, io);
      const summary = [
        ...modules.map(({ xrd, file, outcome }) => `${xrd} → ${file} (${outcome})`),
        `Adopted ${count(modules.length, 'XRD')}${warnings.length > 0 ? `, with ${count(warnings.length, 'warning')}` : ''}.` +
          (skipped > 0 ? ` Passed over ${count(skipped, 'other document')}.` : ''),
      ].join('\n');
      printWritten(io, format, warnings, { summary: printable(summary), json: { modules } });
    });
};
