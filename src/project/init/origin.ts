import { existsSync, readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '../../core/findings/errors.js';
import { valueAt, type Json } from '../../core/model/json.js';
import { PACKAGE_NAME } from './shipped.js';

/** Where a project gets Airframe from. Never the registry: anyone could publish under the name. */
export type Origin =
  { readonly kind: 'tarball' | 'folder'; readonly path: string } | { readonly kind: 'url'; readonly url: string };

const GIT = /^(git(\+\w+)?:\/\/|(github|gitlab|bitbucket):|git@)/;
const WEB = /^https?:\/\//;

/** Where the package in `root` came from, if that was recorded and is still there. A global install records nothing. */
export function originOf(root: string): Origin | undefined {
  const at = root.indexOf(`${sep}node_modules${sep}`);
  // npm runs the build of a folder that it links, which only a checkout can do.
  if (at < 0) return existsSync(join(root, 'src')) ? { kind: 'folder', path: root } : undefined;
  const host = root.slice(0, at + 1);
  const key = relative(host, root).replaceAll(sep, '/');
  const resolved = textAt(join(host, 'node_modules/.package-lock.json'), ['packages', key, 'resolved']);
  const declared = ['dependencies', 'devDependencies']
    .map((section) => textAt(join(host, 'package.json'), [section, PACKAGE_NAME]))
    .find((spec) => spec !== undefined);
  // npm resolves every GitHub URL to SSH, for which a CI job has no key.
  const commit = /#[\da-f]{40,}$/.exec(resolved ?? '')?.[0];
  const spec = commit && declared && GIT.test(declared) ? declared.replace(/#.*|$/, commit) : (resolved ?? declared);
  if (spec === undefined) return undefined;
  if (GIT.test(spec) || WEB.test(spec)) return { kind: 'url', url: withoutCredentials(spec) };
  return spec.startsWith('file:') ? localOrigin(spec, host) : undefined;
}

/** What `--from` names. */
export function namedOrigin(spec: string, cwd: string): Origin {
  const origin =
    GIT.test(spec) || WEB.test(spec) ? { kind: 'url' as const, url: withoutCredentials(spec) } : localOrigin(spec, cwd);
  if (origin) return origin;
  throw new InputError({
    code: 'invalid-origin',
    field: '--from',
    message: 'Airframe is not there.',
    found: JSON.stringify(spec),
    expected: 'a tarball from npm pack, a checkout, a Git URL such as git+https://…, or the URL of a tarball',
    fix: 'Correct it, or leave --from out to depend on the copy that is running.',
  });
}

/** As package.json holds it. A file in the project moves with it, and one outside does not. */
export function dependencyOn(origin: Origin, project: string): string {
  if (origin.kind === 'url') return origin.url;
  const inner = relative(project, origin.path);
  const isInside = !isAbsolute(inner) && inner.split(sep)[0] !== '..';
  return `file:${(isInside ? inner : origin.path).replaceAll(sep, '/')}`;
}

function localOrigin(spec: string, from: string): Origin | undefined {
  const path = spec.startsWith('file:///') ? fileURLToPath(spec) : resolve(from, spec.replace(/^file:/, ''));
  if (!existsSync(path)) return undefined;
  if (statSync(path).isFile()) return /\.(tgz|tar|tar\.gz)$/.test(path) ? { kind: 'tarball', path } : undefined;
  const isCheckout = textAt(join(path, 'package.json'), ['name']) === PACKAGE_NAME && existsSync(join(path, 'src'));
  return isCheckout ? { kind: 'folder', path } : undefined;
}

/** package.json is committed. Git and npm find credentials in their own settings. */
function withoutCredentials(url: string): string {
  return url.replace(/^((?:git\+)?https?:\/\/)[^/]*@/, '$1');
}

function textAt(file: string, path: readonly string[]): string | undefined {
  try {
    const value = valueAt(JSON.parse(readFileSync(file, 'utf8')) as Json, path);
    return typeof value === 'string' ? value : undefined;
  } catch {
    return undefined;
  }
}
