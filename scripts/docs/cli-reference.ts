// Describes each command from its commander definition, so that the manual and `--help` cannot disagree.
import { Readable } from 'node:stream';
import type { Argument, Command, Option } from 'commander';
import { createProgram } from '../../src/cli/program.js';
import { sentence, table } from './markdown.js';

/** The generated part of docs/reference/cli.md. */
export function cliReference(): string {
  const nowhere = { write: () => true };
  const io = { cwd: '.', env: {}, stdin: Readable.from([]), stdout: nowhere, stderr: nowhere, exitCode: 0 };
  const { commands } = createProgram(io);
  const index = commands.map((command) => [
    `[\`airframe ${command.name()}\`](#airframe-${command.name()})`,
    sentence(command.summary()),
  ]);
  return [table(['Command', 'Purpose'], index), ...commands.flatMap(describeCommand)].join('\n\n');
}

function describeCommand(command: Command): string[] {
  const usage = ['airframe', command.name(), command.usage()].join(' ');
  const rows = [
    ...command.registeredArguments.map((argument) => [`\`${argument.name()}\``, meaningOf(argument)]),
    ...command.options.filter(({ hidden }) => !hidden).map((option) => [`\`${option.flags}\``, meaningOf(option)]),
  ];
  const help = helpOf(command);
  const [, failure] = /^Exit codes:$.*?^ {2}1 {2}(.+?)$/ms.exec(help) ?? [];
  const [, examples] = /^Examples:\n((?: {2}.*\n?)+)/m.exec(help) ?? [];
  if (examples === undefined) throw new Error(`The help of airframe ${command.name()} has no example.`);
  return [
    `## \`airframe ${command.name()}\``,
    `\`${usage}\``,
    sentence(command.description()) + (failure === undefined ? '' : ` Exit code 1: ${sentence(failure)}`),
    table(['Argument or flag', 'Meaning'], rows),
    `\`\`\`sh\n${examples.replace(/^ {2}/gm, '').trim()}\n\`\`\``,
  ];
}

function meaningOf(input: Argument | Option): string {
  const code = (text: string): string => `\`${text}\``;
  return [
    sentence(input.description),
    input.argChoices && `One of ${input.argChoices.map(code).join(', ')}.`,
    typeof input.defaultValue === 'string' && `The default is ${code(input.defaultValue)}.`,
    'mandatory' in input && input.mandatory && 'Required.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Commander gives the text of `addHelpText` only to its output. */
function helpOf(command: Command): string {
  let help = '';
  command.configureOutput({ writeOut: (text) => void (help += text) }).outputHelp();
  return help;
}
