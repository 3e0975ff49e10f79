import type { AdoptOptions } from '../../adopt/run.js';
import { folder } from '../folder.js';
import type { RegisterCommand } from '../io.js';
import { formatOption } from '../options.js';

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
    .action(async (paths: string[], options: AdoptOptions) => {
      const { runAdopt } = await import('../../adopt/run.js');
      await runAdopt(paths, options, io);
    });
};
