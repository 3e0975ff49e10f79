import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readFiles } from '../../../src/core/manifests/index.js';
import { ROOT } from '../../support/files.js';

/** The committed dist/, by file name. */
export const DIST = new Map<string, any[]>(
  readdirSync(join(ROOT, 'dist')).map((name) => [
    name,
    readFiles([join('dist', name)], ROOT).map(({ value }) => value),
  ]),
);

export const OBJECTS = [...DIST.values()].flat();

export const ENVIRONMENTS = [...DIST.keys()].flatMap((name) => /^bootstrap-(.+)\.k8s\.yaml$/.exec(name)?.[1] ?? []);

export const waveOf = (object) => Number(object.metadata.annotations?.['argocd.argoproj.io/sync-wave'] ?? 0);

export const syncOptionsOf = (object): string[] =>
  object.metadata.annotations?.['argocd.argoproj.io/sync-options']?.split(',') ?? [];

/** The part of Argo CD's globs that we write: `*` and `{a,b}`. */
function matches(glob: string, name: string): boolean {
  const pattern = glob.replace(/[.*{},]/g, (char) => ({ '.': '\\.', '*': '.*', '{': '(', '}': ')', ',': '|' })[char]!);
  return new RegExp(`^${pattern}$`).test(name);
}

/** What an environment's Applications sync, each with the files that its sources select. */
export function applicationsOf(environment: string) {
  const own = DIST.get(`bootstrap-${environment}.k8s.yaml`)!;
  const [bootstrap, platform, teams] = own
    .filter(({ kind }) => kind === 'Application')
    .map(({ spec }) => {
      const files: string[] = (spec.sources ?? [spec.source]).flatMap(({ directory: { include, exclude = '' } }) =>
        [...DIST.keys()].filter((name) => matches(include, name) && !matches(exclude, name)),
      );
      return { files, objects: files.flatMap((name) => DIST.get(name)!) };
    });
  const project = own.find(({ kind }) => kind === 'AppProject');
  return { project, bootstrap: bootstrap!, platform: platform!, teams: teams! };
}
