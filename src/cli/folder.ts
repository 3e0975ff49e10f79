import { InvalidArgumentError } from 'commander';

/** The parser of `--output`. An unset shell variable must not fill the working directory with generated files. */
export function folder(value: string): string {
  if (value === '') throw new InvalidArgumentError('Name a folder, or "." for this one.');
  return value;
}
