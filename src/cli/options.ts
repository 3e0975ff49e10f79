import { Option } from 'commander';

export type Format = 'text' | 'json' | 'github';

/** Read where it exists and `--environment` is not given, whatever `--dist` is. */
export const DEFAULT_ENVIRONMENT = 'examples/environment.yaml';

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
