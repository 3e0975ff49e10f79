import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '../../support/files.js';

/** An XRD without the differences that no program can see: blanks, empty lists, and the order of `required`. */
export function normalised(xrd: any): unknown {
  const copy = JSON.parse(JSON.stringify(xrd), (key, value) => {
    if (key === 'required' && Array.isArray(value)) return value.length === 0 ? undefined : value.map(String).sort();
    return (key === 'properties' && Object.keys(value).length === 0) || key === 'creationTimestamp' ? undefined : value;
  });
  if (copy.apiVersion.endsWith('/v2')) copy.spec.scope ??= 'Namespaced';
  return copy;
}

/** The compiler's complaints about a scratch project's own files. */
export function typeErrors(project: string): string[] {
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const { stdout, stderr } = spawnSync(process.execPath, [tsc, '-p', '.', '--pretty', 'false'], {
    cwd: project,
    encoding: 'utf8',
  });
  return `${stdout}${stderr}`.split('\n').filter((line) => /^[^.\s]/.test(line));
}
