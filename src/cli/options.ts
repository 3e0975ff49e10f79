import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Io } from '../core/host.js';
import { DEFAULT_DIST, DEFAULT_ENVIRONMENT } from '../core/project-paths.js';
import type { FunctionAddress } from '../simulator/functions/remote/addresses.js';

export type Format = 'text' | 'json' | 'github';

/** A command's options, with the `--format` that every command has. */
export type WithFormat<Options, Formats = Format> = Options & { readonly format: Formats };

/** Declares one command. Its action imports its work when it runs, so that no command loads another's. */
export type RegisterCommand = (program: Command, io: Io) => void;

interface CommandHelp {
  /** What the command does, as one sentence. */
  readonly summary: string;
  readonly details?: string;
  /** What exit code 1 means, for a command that has it. */
  readonly failsIf?: string;
  readonly examples: readonly string[];
  /** Formats beside text, JSON and GitHub annotations. */
  readonly formats?: readonly string[];
}

/** Adds a command, with `--format` and the help text that all commands have in common. */
export function addCommand(program: Command, name: string, help: CommandHelp): Command {
  const { summary, details = [], failsIf, examples, formats = [] } = help;
  const exits = ['0  success', ...(failsIf ? [`1  ${failsIf}`] : []), '2  wrong usage, or input that cannot be read'];
  const format = new Option('--format <format>', 'how to print the result');
  return program
    .command(name)
    .summary(summary)
    .description([summary, details].flat().join(' '))
    .addOption(format.choices(['text', 'json', 'github', ...formats]).default('text'))
    .addHelpText('after', `\nExit codes:\n  ${exits.join('\n  ')}\n\nExamples:\n  ${examples.join('\n  ')}`);
}

/** The parser of a flag that takes names: with commas between them, repeated, or both. */
export function nameList(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...value.replace(/^[\s,]+|[\s,]+$/g, '').split(/[\s,]+/)];
}

/** The same for paths. A comma can be part of a path, so it separates only where that finds a file and the whole does not. */
export function pathList({ cwd }: Io): (value: string, earlier?: readonly string[] | false) => string[] {
  const exists = (path: string): boolean => existsSync(resolve(cwd, path));
  return (value, earlier) => {
    const parts = value.split(',').filter((part) => part !== '');
    return [...(earlier || []), ...(!exists(value) && parts.some(exists) ? parts : [value])];
  };
}

export function distOption(): Option {
  return new Option('--dist <dir>', 'a folder of XRDs and Compositions').default(DEFAULT_DIST);
}

export function crdsOption(io: Io): Option {
  return new Option('--crds <paths>', 'CRDs to add to the imported ones').argParser(pathList(io)).default([], 'none');
}

export function environmentOption(): Option {
  return new Option('--environment <file>', `the cluster's EnvironmentConfigs (default: ${DEFAULT_ENVIRONMENT})`);
}

export function functionOption(): Option {
  const description = 'send the steps that call this function to one that you have started (repeatable)';
  return new Option('--function <name=host:port>', description).argParser((value, earlier?: FunctionAddress[]) => [
    ...(earlier ?? []),
    // The path of a socket can hold a comma, so one separates only before the next name.
    ...value.split(/,(?=[^=,/]+=)/).map(functionAddress),
  ]);
}

function functionAddress(text: string): FunctionAddress {
  const [, name, address, port = '1'] = /^([^=\s]+)=(unix:\D.*|(?:[\w.-]+|\[[\da-f:]+\]):(\d+))$/i.exec(text) ?? [];
  if (name === undefined || address === undefined || Number(port) < 1 || Number(port) > 65_535)
    throw new InvalidArgumentError('Expected NAME=HOST:PORT, such as function-kcl=localhost:9443, or NAME=unix:PATH.');
  return { name, address };
}

export function outputOption(description: string): Option {
  return new Option('-o, --output <dir>', description).argParser((value) => {
    // An unset shell variable must not fill the working directory with generated files.
    if (value === '') throw new InvalidArgumentError('Name a folder, or "." for this one.');
    return value;
  });
}
