import type { AdoptOptions } from '../../project/adopt/run.js';
import {
  addCommand,
  crdsOption,
  environmentOption,
  functionOption,
  outputOption,
  pathList,
  type RegisterCommand,
  type WithFormat,
} from '../options.js';
import { withProgress } from '../print/output.js';

export const registerAdopt: RegisterCommand = (program, io) => {
  addCommand(program, 'adopt', {
    summary: 'Turn existing XRDs and Compositions into TypeScript.',
    details:
      'Each XRD becomes a module that exports `contract`, and each Composition a variant. With Compositions it also writes main.ts, synthesizes it, and runs diff against the original.',
    failsIf: 'the code cannot be synthesized, or diff finds an error or an effect other than added Usages',
    examples: [
      'airframe adopt apis --output products',
      'airframe adopt apis/bucket/definition.yaml --output products/bucket',
    ],
  })
    .argument('<paths...>', 'files or folders with XRDs and Compositions, or - for standard input')
    .addOption(outputOption('the folder for the modules').makeOptionMandatory())
    .option('--force', 'overwrite modules that exist and differ')
    .option('--requests <paths...>', 'live requests to compare on (default: derived from the contracts)', pathList(io))
    .addOption(crdsOption(io))
    .addOption(environmentOption())
    .addOption(functionOption())
    .action(async (paths: string[], { format, ...options }: WithFormat<AdoptOptions>) => {
      const { runAdopt } = await import('../../project/adopt/run.js');
      const { printAdoption } = await import('../print/adopt.js');
      printAdoption(io, format, await withProgress(io, (onProgress) => runAdopt(paths, options, io, onProgress)));
    });
};
