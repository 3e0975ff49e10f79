import { existsSync } from 'node:fs';
import { join, posix, resolve, sep } from 'node:path';
import type { Host } from '../../core/host.js';
import type { Finding } from '../../core/findings/finding.js';
import { listFiles, undoInterrupted, writeFolder } from '../../core/manifests/index.js';
import { writtenMark } from '../../core/model/conventions.js';
import { readAppConfig } from './app-config.js';
import { checkNewFields } from './new-fields.js';
import { saveOrigins, type AppRun } from './origins-file.js';

export type FileChange = 'added' | 'changed' | 'removed' | 'unchanged';

export interface SynthResult {
  readonly output: string;
  readonly files: readonly { readonly file: string; readonly change: FileChange }[];
  readonly findings: readonly Finding[];
  /** The files that differ, by their names in the output folder. One that is removed has no content. */
  readonly differing: ReadonlyMap<string, Uint8Array | undefined>;
}

/** Runs the app, and only once it has succeeded brings the output folder up to date, or with `check` compares it. */
export async function synth(
  check: boolean,
  io: Host,
  runApp: (command: string) => Promise<AppRun>,
): Promise<SynthResult> {
  const { command, output, hasValidations } = readAppConfig(io.cwd);
  const run = await runApp(command);
  const { written } = run;
  const folder = resolve(io.cwd, output);
  if (!check) undoInterrupted(folder);
  const { added, changed } = writeFolder(folder, written, { dryRun: true });
  const differing = [...written].filter(([name]) => added.includes(name) || changed.includes(name));
  checkNewFields(differing, output, io.cwd, run.origins);
  saveOrigins(run, output, io.cwd);
  const changes = writeFolder(folder, written, { owns: isOurs, dryRun: check });
  const changeOf = (name: string): FileChange =>
    (['added', 'changed', 'removed'] as const).find((change) => changes[change].includes(name)) ?? 'unchanged';
  const names = [...written.keys(), ...changes.removed].sort();
  const files = names.map((name) => ({ file: posix.join(output, name), change: changeOf(name) }));
  const present = existsSync(folder) ? listFiles(['.'], folder).map((name) => join(name).replaceAll(sep, '/')) : [];
  const findings = [
    ...(check ? files.filter(({ change }) => change !== 'unchanged').map(stale) : []),
    ...present.filter((name) => !names.includes(name)).map((name) => foreign(posix.join(output, name))),
    ...(hasValidations ? [VALIDATIONS] : []),
  ];
  const removed = changes.removed.map((name) => [name, undefined] as const);
  return { output, files, findings, differing: new Map([...differing, ...removed]) };
}

/** A copy under another name is not ours. cdk8s numbers the files once a chart depends on another. */
function isOurs(name: string, read: () => string): boolean {
  const chart = name.replace(/^\d{4}-/, '').replace(/(\.k8s)?\.ya?ml$/, '');
  return name.endsWith('ml') && (read().split('\n', 1)[0] ?? '').includes(writtenMark(chart));
}

function stale({ file, change }: SynthResult['files'][number]): Finding {
  const how = {
    added: 'is missing',
    changed: 'differs from what the app writes',
    removed: 'is no longer written by the app',
    unchanged: '',
  };
  return {
    code: 'stale',
    severity: 'error',
    file,
    message: `It is stale: it ${how[change]}.`,
    fix: 'Run airframe synth, and commit the result.',
  };
}

function foreign(file: string): Finding {
  const message = 'The app does not write this file, so it was left alone. cdk8s synth would delete it.';
  return {
    code: 'foreign-file',
    severity: 'warning',
    file,
    message,
    fix: 'Remove it if it is left over, or move it elsewhere.',
  };
}

const VALIDATIONS: Finding = {
  code: 'validations-not-run',
  severity: 'warning',
  file: 'cdk8s.yaml',
  message: 'airframe synth does not run validation plugins.',
  fix: 'Run cdk8s synth for those.',
};
