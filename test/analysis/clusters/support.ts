import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocuments, printYaml } from '../../../src/core/manifests/index.js';
import { ROOT, writeFiles } from '../../support/files.js';
import { commit, composition, filesOf, git, repository, request, xrd } from '../diff/support.js';

/** The objects of a file of this repository's dist/, to edit. */
export function shipped(name: string): any[] {
  return parseDocuments(readFileSync(join(ROOT, `dist/${name}.k8s.yaml`)), name).map(({ value }) => value);
}

interface ClusterSettings {
  revision: string;
  /** Changes the source of the team's Application. */
  team?: object;
  extra?: unknown[];
}

/** The files that the ControlPlane writes for a cluster, with the team's requests in `requests/maps/NAME`. */
export function clusterFiles(name: string, { revision, team, extra = [] }: ClusterSettings): Record<string, string> {
  const bootstrap = shipped(`bootstrap-${name}`);
  const applications = bootstrap.filter(({ kind }) => kind === 'Application');
  for (const { spec } of applications.filter(({ metadata }) => !metadata.name.endsWith('.bootstrap'))) {
    for (const source of spec.sources ?? [spec.source]) source.targetRevision = revision;
  }
  const application = shipped(`environment-${name}`).find(({ kind }) => kind === 'Application');
  const { repoURL } = applications[0].spec.source;
  Object.assign(application.spec.source, { repoURL, path: `requests/maps/${name}` }, team);
  application.spec.destination.namespace = 'team';
  return {
    [`dist/bootstrap-${name}.k8s.yaml`]: printYaml(bootstrap),
    [`dist/environment-${name}.k8s.yaml`]: printYaml([application, ...extra]),
  };
}

const FUNCTION = shipped('packages').find(({ kind }) => kind === 'Function');

export function products(template?: string): Record<string, string> {
  return { 'dist/all.yaml': printYaml([xrd(), composition(template)]) };
}

export function requests(cluster: string, ...manifests: unknown[]): Record<string, string> {
  return { [`requests/maps/${cluster}/all.yaml`]: printYaml(manifests) };
}

/** A repository in which staging follows main, and production runs the tag v1. Each has a request `team/a`. */
export function twoClusters(files: Record<string, string> = {}): string {
  const { 'requests/all.yaml': _, ...common } = filesOf();
  const cwd = repository({
    ...common,
    'dist/packages.k8s.yaml': printYaml([FUNCTION]),
    ...clusterFiles('staging', { revision: 'main' }),
    ...clusterFiles('production', { revision: 'v1' }),
    ...requests('staging', request('a')),
    ...requests('production', request('a'), request('b')),
    ...files,
  });
  git(cwd, 'tag', 'v1');
  return cwd;
}

export function merge(cwd: string, files: Record<string, string>, tag?: string): void {
  writeFiles(cwd, files);
  commit(cwd);
  if (tag) git(cwd, 'tag', tag);
}
