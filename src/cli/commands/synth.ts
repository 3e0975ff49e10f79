import { formatOption, type Format, type RegisterCommand } from '../options.js';

export const registerSynth: RegisterCommand = (program, io) => {
  program
    .command('synth')
    .description('Run the app of cdk8s.yaml, and replace dist/ only if it succeeds.')
    .option('--check', 'write nothing, and fail if dist/ is stale')
    .addOption(formatOption())
    .addHelpText('after', '\nExample:\n  airframe synth --check')
    .action(async ({ check = false, format }: { check?: boolean; format: Format }) => {
      const [{ synth }, { formatTable, printFindings }, { count }] = await Promise.all([
        import('../../project/synth/synth.js'),
        import('../print/output.js'),
        import('../../core/findings/text.js'),
      ]);
      const { output, files, findings } = await synth(check, io);
      const changed = files.filter(({ change }) => change !== 'unchanged').length;
      const verdict =
        changed === 0
          ? `${output} is up to date`
          : `${count(changed, 'file')} in ${output} ${check ? 'out of date' : 'updated'}`;
      const table = check ? '' : `${formatTable(files.map(({ change, file }) => [change, file])).trimEnd()}\n`;
      printFindings(io, format, findings, { summary: `${table}${verdict}.`, json: { files } });
    });
};
