import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { InputError } from '../../../core/findings/errors.js';
import type { Finding } from '../../../core/findings/finding.js';
import type { Crd } from '../../../core/model/objects.js';
import { parseReference, type PackageReference } from '../../../core/model/package-reference.js';

export const STDIN = '-';

interface Named {
  /** As messages call it. */
  readonly shown: string;
  /** As the record holds it: the same on every machine. */
  readonly recorded: string;
}

export type ImportSource = Named &
  (
    | { readonly type: 'path' }
    | { readonly type: 'url'; readonly url: URL }
    | { readonly type: 'package'; readonly reference: PackageReference }
  );

export interface LoadedSource extends Named {
  readonly crds: readonly Crd[];
  /** The kinds of the documents that define no kind. */
  readonly others: readonly string[];
  /** The packages of the Provider objects among the documents. */
  readonly installed: readonly string[];
  /** Only a package has one. */
  readonly digest?: string;
  readonly findings: readonly Finding[];
  fileOf(crd: Crd): string;
}

/** What an argument names. A path that exists wins over a package reference that reads the same. */
export function sourceOf(text: string, cwd: string, output: string): ImportSource {
  if (text === STDIN) return { type: 'path', shown: STDIN, recorded: STDIN };
  const path = resolve(cwd, text);
  if (existsSync(path)) return { type: 'path', shown: text, recorded: recordedPath(path, output) };
  const remote = remoteSource(text);
  if (remote) return remote;
  throw new InputError({
    code: 'missing-source',
    file: text,
    message: 'There is no such file or folder.',
    expected: 'a file, a folder, an https URL, a package as REGISTRY/REPOSITORY:TAG, or - for standard input',
    fix: /^[A-Z]\w*$/.test(text) ? 'If it is a kind, separate the values of --kinds with commas.' : undefined,
  });
}

export function recordedSource(recorded: string, cwd: string, output: string): ImportSource {
  const remote = remoteSource(recorded);
  if (remote) return remote;
  const path = resolve(output, recorded);
  const shown = relative(cwd, path) || '.';
  if (existsSync(path)) return { type: 'path', shown, recorded };
  throw new InputError({
    code: 'missing-source',
    file: shown,
    message: 'An earlier import read this path, and it is not there now.',
    fix: 'Put it back, or import its kinds from where they are now: airframe import SOURCE',
  });
}

/** Warns of a recorded path that a clone does not have. Without Git, the working directory stands for the repository. */
export function outsideRepository({ shown, recorded }: ImportSource, output: string, cwd: string): Finding[] {
  let root = output;
  while (!existsSync(join(root, '.git')) && dirname(root) !== root) root = dirname(root);
  const from = relative(existsSync(join(root, '.git')) ? root : cwd, resolve(output, recorded));
  if (recorded === STDIN || (from.split(sep)[0] !== '..' && !isAbsolute(from))) return [];
  return [
    {
      code: 'source-outside-repository',
      severity: 'warning',
      file: shown,
      message: 'This source is recorded, and lies outside the repository. In another clone, a bare import will fail.',
      fix: 'Copy the files into the repository and import them from there, or import their URL or package.',
    },
  ];
}

function recordedPath(path: string, output: string): string {
  // What a pipe gave, such as that of `<(command)`, cannot be read again.
  if (/^\/dev\/(fd\/|stdin$)/.test(path) || statSync(path).isFIFO()) return STDIN;
  const from = relative(output, path);
  // On another Windows drive there is no relative path. The leading dot tells a path from a package.
  return isAbsolute(from) ? from : (from.startsWith('..') ? from : `./${from}`).replaceAll(sep, '/');
}

function remoteSource(text: string): ImportSource | undefined {
  const bare = text.replace(/^oci:\/\//, '');
  const reference = parseReference(bare);
  if (reference) return { type: 'package', reference, shown: bare, recorded: bare };
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return undefined;
  const url = new URL(text);
  const shown = url.origin + url.pathname;
  if (url.username === '' && url.password === '') return { type: 'url', url, shown, recorded: shown + url.search };
  throw new InputError({
    code: 'credentials-in-url',
    file: shown,
    message: 'The URL holds a user name or password, and sources are recorded in a file that you commit.',
    fix: 'Download the file yourself, and import the file or pipe it in.',
  });
}
