import { stripVTControlCharacters } from 'node:util';
import { count } from '../../core/findings/text.js';
import { addCommand, type RegisterCommand, type WithFormat } from '../options.js';
import { formatTable, printFindings } from '../print/output.js';

export const registerSynth: RegisterCommand = (program, io) => {
  addCommand(program, 'synth', {
    summary: 'Run the app of cdk8s.yaml, and replace dist/ only if it succeeds.',
    failsIf: 'the app fails or, with --check, dist/ is stale',
    examples: ['airframe synth --check'],
  })
    .option('--check', 'leave dist/ as it is, and fail if it is stale')
    .action(async ({ check = false, format }: WithFormat<{ check?: boolean }>) => {
      const { synth } = await import('../../project/synth/synth.js');
      const { runApp } = await import('../../project/synth/run-app.js');
      const { output, files, findings } = await synth(check, io, (command) =>
        runApp(command, io, (text) => io.stderr.write(stripVTControlCharacters(text))),
      );
      const changed = files.filter(({ change }) => change !== 'unchanged').length;
      const verdict =
        changed === 0
          ? `${output} is up to date`
          : `${count(changed, 'file')} in ${output} ${check ? 'out of date' : 'updated'}`;
      const table = check ? '' : `${formatTable(files.map(({ change, file }) => [change, file])).trimEnd()}\n`;
      printFindings(io, format, findings, { summary: `${table}${verdict}.`, json: { files } });
    });
};
