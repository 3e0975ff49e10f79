import { count, printable } from '../../core/findings/text.js';
import type { AdoptOptions } from '../../project/adopt/run.js';
import { addCommand, outputOption, type RegisterCommand, type WithFormat } from '../options.js';
import { printFindings } from '../print/output.js';

export const registerAdopt: RegisterCommand = (program, io) => {
  addCommand(program, 'adopt', {
    summary: 'Turn existing XRDs into contracts.',
    details: 'Each XRD becomes a TypeScript module that exports `contract` and synthesizes to the same API.',
    examples: ['airframe adopt apis/bucket/definition.yaml --output products/bucket'],
  })
    .argument('<xrd...>', 'files or folders with XRDs, or - for standard input')
    .addOption(outputOption('the folder for the modules, one for each kind').makeOptionMandatory())
    .option('--force', 'overwrite modules that exist and differ')
    .action(async (paths: string[], { format, ...options }: WithFormat<AdoptOptions>) => {
      const { runAdopt } = await import('../../project/adopt/run.js');
      const { modules, warnings, skipped } = await runAdopt(paths, options, io);
      const summary = [
        ...modules.map(({ xrd, file, outcome }) => `${xrd} → ${file} (${outcome})`),
        `Adopted ${count(modules.length, 'XRD')}${warnings.length > 0 ? `, with ${count(warnings.length, 'warning')}` : ''}.` +
          (skipped > 0 ? ` Skipped ${count(skipped, 'other document')}.` : ''),
      ].join('\n');
      printFindings(io, format, warnings, { summary: printable(summary), json: { modules } });
    });
};
