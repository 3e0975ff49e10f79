import { Option, type Command } from 'commander';
import type { Io } from '../core/host.js';
import { DEFAULT_ENVIRONMENT } from '../core/project-paths.js';

export type Format = 'text' | 'json' | 'github';

/** Declares one command. Its action imports what it needs when it runs, which keeps `--help` quick. */
export type RegisterCommand = (program: Command, io: Io) => void;

/** The parser of a flag that can be repeated. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** The parser of a flag that takes names with commas between them, and can be repeated. */
export function commaList(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...value.replace(/^[\s,]+|[\s,]+$/g, '').split(/[\s,]+/)];
}

export function distOption(): Option {
  return new Option('--dist <dir>', 'a folder of XRDs and Compositions').default('dist');
}

export function crdsOption(): Option {
  return new Option('--crds <dir>', 'CRD files to add to the schemas in imports/; can be repeated')
    .argParser(collect)
    .default([], 'none');
}

export function environmentOption(): Option {
  return new Option('--environment <file>', `the cluster's EnvironmentConfigs (default: ${DEFAULT_ENVIRONMENT})`);
}

export function formatOption(formats: readonly string[] = ['text', 'json', 'github']): Option {
  return new Option('--format <format>', 'how to print the result').choices(formats).default(formats[0]);
}
