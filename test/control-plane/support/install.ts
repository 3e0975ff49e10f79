// The two ways in which a project's `dist/` gets into a control plane.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readFiles } from '../../../src/core/manifests/index.js';
import { readEnvironment } from '../../../src/simulator/platform/load.js';
import { docExample } from '../../support/docs.js';
import { ROOT } from '../../support/files.js';
import { accepted } from './layout.js';
import { isTrue, type Plane } from './plane.js';

const objectsIn = (plane: Plane, ...files: string[]): any[] =>
  readFiles(
    files.map((file) => join('dist', file)),
    plane.project,
  ).map(({ value }) => value);

const PAGE = 'operate/argo-cd.md';

/** The size of the circuit breaker's bucket that the docs ask for. */
export function documentedBurst(): number {
  const page = readFileSync(join(ROOT, 'docs', PAGE), 'utf8');
  const [, burst] = /--circuit-breaker-burst=(\d+)/.exec(page) ?? [];
  if (!burst) throw new Error(`docs/${PAGE} does not set the circuit breaker.`);
  return Number(burst);
}

/**
 * Does what the docs ask of a platform team: pushes `dist/`, runs the bootstrap command, and waits for Argo CD. The
 * environment's revision becomes a tag if it is no branch, and each team's folder starts empty.
 */
export async function bootstrap(plane: Plane, environment: string): Promise<void> {
  await applyFoundation(plane);
  const isApplication = ({ kind }) => kind === 'Application';
  const applications = objectsIn(plane, `bootstrap-${environment}.k8s.yaml`).filter(isApplication);
  const { repoURL, path, targetRevision } = applications.find(({ spec }) => spec.sources).spec.sources[0];
  const platform = plane.repository(repoURL);
  if (!platform.has(path)) {
    cpSync(join(plane.project, 'dist'), join(platform.folder, path), { recursive: true });
    platform.commit();
  }
  for (const { spec } of objectsIn(plane, `environment-${environment}.k8s.yaml`).filter(isApplication)) {
    const team = plane.repository(spec.source.repoURL);
    if (!team.has(spec.source.path)) team.commit({ [`${spec.source.path}/.gitkeep`]: '' });
  }
  if (!['HEAD', 'main', ...platform.git('tag').split('\n')].includes(targetRevision))
    platform.git('tag', targetRevision);

  await plane.sh(docExample(PAGE, 'bootstrap').replaceAll('bootstrap-staging', `bootstrap-${environment}`));
  for (const { metadata } of applications) await plane.synced(metadata.name, 900);
}

/** Applies `dist/` wave by wave, without the objects of Argo CD. */
export async function applyDist(plane: Plane, environment: string): Promise<void> {
  await applyFoundation(plane);
  const files = readdirSync(join(plane.project, 'dist')).filter(
    (name) =>
      name.endsWith('.yaml') &&
      (!/^(bootstrap|environment)-/.test(name) || name === `environment-${environment}.k8s.yaml`),
  );
  const objects = objectsIn(plane, ...files).filter(({ apiVersion }) => !apiVersion.startsWith('argoproj.io/'));
  const waveOf = ({ metadata }) => Number(metadata.annotations?.['argocd.argoproj.io/sync-wave'] ?? 0);
  for (const wave of [...new Set(objects.map(waveOf))].sort((a, b) => a - b)) {
    const own = objects.filter((object) => waveOf(object) === wave);
    for (const object of own) await plane.submit(object);
    for (const object of own) {
      const awaited = { Provider: 'Healthy', Function: 'Healthy', CompositeResourceDefinition: 'Established' }[
        object.kind
      ];
      if (awaited) await plane.until(object, (live) => isTrue(live, awaited), `to be ${awaited}`, 600);
    }
  }
}

/** The EnvironmentConfigs that the cluster's foundation would have made. */
async function applyFoundation(plane: Plane): Promise<void> {
  for (const object of readEnvironment(undefined, plane.project)) {
    if (object.kind === 'EnvironmentConfig') accepted(await plane.api.apply(object));
  }
}
