import { isAbsolute, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { packagePath } from '../package-root.js';
import { IMPORTS } from '../project-paths.js';

/** A place in the project's own code. */
export interface SourceLine {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

const LIBRARY = ['src/', 'lib/'].map(packagePath);

/** The innermost frame of a stack trace that lies in the project's own, written code. */
export function userFrame(stack: string, cwd: string): SourceLine | undefined {
  for (const [, location = '', line, column] of stack.matchAll(/^\s+at (?:.*? \()?(.+?):(\d+):(\d+)\)?$/gm)) {
    const path = location.startsWith('file:') ? fileURLToPath(location) : location;
    if (!isAbsolute(path) || LIBRARY.some((folder) => path.startsWith(folder))) continue;
    const parts = relative(cwd, path).split(sep);
    if (parts[0] === '..' || parts[0] === IMPORTS || parts.includes('node_modules')) continue;
    return { file: parts.join('/'), line: Number(line), column: Number(column) };
  }
  return undefined;
}
