import { isAbsolute, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { explainTokens } from '../../authoring/expr/token-text.js';
import type { Finding } from '../../core/findings/finding.js';
import { packagePath } from '../../core/package-root.js';
import { IMPORTS } from '../../core/project-paths.js';
import { CompileError } from '../../core/findings/errors.js';

/** An error that ended the app. */
export interface Crash {
  readonly name?: string;
  readonly message: string;
  readonly stack?: string;
  readonly findings?: readonly Finding[];
}

const LIBRARY = ['src/', 'lib/'].map(packagePath);

export function findingsOf(crash: Crash, cwd: string): readonly Finding[] {
  const place = crash.name === CompileError.NAME ? {} : userFrame(crash.stack ?? '', cwd);
  if (crash.findings) return crash.findings.map((finding) => ({ ...place, ...finding }));
  const message = crash.name && crash.name !== 'Error' ? `${crash.name}: ${crash.message}` : crash.message;
  const fix = crash.message.includes('already a Construct with name')
    ? { fix: 'Two constructs in one scope would share a key. Give the second another id.' }
    : {};
  return [{ code: 'app-failed', severity: 'error', ...place, ...explainTokens(message), ...fix }];
}

/** The innermost frame in the project's own, written code. */
function userFrame(stack: string, cwd: string): Pick<Finding, 'file' | 'line' | 'column'> {
  for (const [, location = '', line, column] of stack.matchAll(/^\s+at (?:.*? \()?(.+?):(\d+):(\d+)\)?$/gm)) {
    const path = location.startsWith('file:') ? fileURLToPath(location) : location;
    const parts = relative(cwd, path).split(sep);
    if (!isAbsolute(path) || LIBRARY.some((folder) => path.startsWith(folder))) continue;
    if (parts[0] === '..' || parts[0] === IMPORTS || parts.includes('node_modules')) continue;
    return { file: parts.join('/'), line: Number(line), column: Number(column) };
  }
  return {};
}
