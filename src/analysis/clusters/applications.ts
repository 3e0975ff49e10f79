// What an Argo CD Application says about the files that it syncs.
import { basename, posix } from 'node:path';
import { isManifest, type Document, type Enters } from '../../core/manifests/index.js';
import { isJsonObject, valueAt, type Json } from '../../core/model/json.js';
import { groupOf } from '../../core/model/objects.js';
import { matchesGlob } from './glob.js';

const TOOLS = ['chart', 'helm', 'kustomize', 'plugin'];

/** One source of an Application. */
export interface ApplicationSource {
  readonly application: string;
  readonly repoUrl: string;
  /** From the top of the repository. */
  readonly path: string;
  readonly revision: string;
  /** Given to the objects that name none. */
  readonly namespace?: string;
  readonly recurse: boolean;
  readonly include?: string;
  readonly exclude?: string;
  /** What Argo CD renders the source with, where it does not read plain files. */
  readonly tool?: string;
}

/** The sources of an Application; none for any other document. */
export function sourcesOf({ value }: Document): ApplicationSource[] {
  if (!isManifest(value) || value.kind !== 'Application' || groupOf(value.apiVersion) !== 'argoproj.io') return [];
  const text = (from: Json, ...path: string[]): string | undefined => {
    const found = valueAt(from, path);
    return typeof found === 'string' && found !== '' ? found : undefined;
  };
  const several = valueAt(value, ['spec', 'sources']);
  const sources = Array.isArray(several) && several.length > 0 ? several : [valueAt(value, ['spec', 'source'])];
  return sources.filter(isJsonObject).map((source) => ({
    application: text(value, 'metadata', 'name') ?? '',
    repoUrl: text(source, 'repoURL') ?? '',
    path: posix.join('.', text(source, 'path') ?? '.', '.'),
    revision: text(source, 'targetRevision') ?? 'HEAD',
    namespace: text(value, 'spec', 'destination', 'namespace'),
    recurse: valueAt(source, ['directory', 'recurse']) === true,
    include: text(source, 'directory', 'include'),
    exclude: text(source, 'directory', 'exclude'),
    tool: TOOLS.find((tool) => source[tool] !== undefined),
  }));
}

/** Argo CD reads dot folders and `node_modules` too, and follows no link to a folder. */
export const ARGO_CD_ENTERS: Enters = (folder, isLink) => !isLink && basename(folder) !== '.git';

/** Whether the source takes the file with this name, which is given from the source's folder. */
export function syncs({ recurse, include, exclude }: ApplicationSource, name: string): boolean {
  return (
    /\.(ya?ml|json)$/.test(name) &&
    (recurse || !name.includes('/')) &&
    (include === undefined || matchesGlob(include, name)) &&
    (exclude === undefined || !matchesGlob(exclude, name))
  );
}

/** Whether Argo CD leaves a file out, whatever its name, because this marker stands anywhere in it. */
export function isSkipped({ content }: { readonly content: Uint8Array }): boolean {
  return Buffer.from(content.buffer, content.byteOffset, content.length).includes('+argocd:skip-file-rendering');
}

/** Whether two URLs name one repository, over HTTPS or SSH. */
export function sameRepository(one: string, other: string): boolean {
  const plain = (url: string): string =>
    url
      .toLowerCase()
      .replace(/^([a-z+]+:\/\/)?([^@/]*@)?/, '')
      .replace(':', '/')
      .replace(/(\.git)?\/*$/, '');
  return plain(one) === plain(other);
}

/** The cluster whose platform an Application or project of this name syncs. */
export function clusterOfApplication(name: string): string | undefined {
  return /^airframe-([^.]+)(\.team-namespaces)?$/.exec(name)?.[1];
}
