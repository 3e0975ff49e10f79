import { isManifest, type Document } from '../../core/manifests/index.js';
import { ENVIRONMENT_CONFIG } from '../../core/model/crossplane.js';
import { groupOf, identityOf, type Manifest } from '../../core/model/objects.js';
import { clusterOfFile } from '../../core/project-paths.js';

/** The EnvironmentConfigs among these documents. */
export function environmentConfigsIn(documents: readonly Document[]): Manifest[] {
  const group = groupOf(ENVIRONMENT_CONFIG.apiVersion);
  return documents
    .map(({ value }) => value)
    .filter(isManifest)
    .filter(({ apiVersion, kind }) => kind === ENVIRONMENT_CONFIG.kind && groupOf(apiVersion) === group);
}

/** The objects that `others` does not name. */
export function notNamedIn(objects: readonly Manifest[], others: readonly Manifest[]): Manifest[] {
  const taken = new Set(others.map(identityOf));
  return objects.filter((object) => !taken.has(identityOf(object)));
}

/** Joins environments. Of two objects with one name, that of the earlier environment counts. */
export function joinEnvironments(...environments: (readonly Manifest[])[]): Manifest[] {
  return environments.reduce<Manifest[]>((all, next) => [...all, ...notNamedIn(next, all)], []);
}

/**
 * The environment of a simulation that is for no cluster in particular: the EnvironmentConfigs of `dist/` that every
 * cluster gets, then the example, then whatever only single clusters have.
 */
export function commonEnvironment(dist: readonly Document[], example: readonly Manifest[]): Manifest[] {
  const shared = dist.filter(({ file }) => clusterOfFile(file) === undefined);
  const single = environmentConfigsIn(dist).map((config) => [config]);
  return joinEnvironments(environmentConfigsIn(shared), example, ...single);
}
