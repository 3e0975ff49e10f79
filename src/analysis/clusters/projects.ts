// What an Argo CD project lets its Applications sync.
import { listOf, mapOf, textOf, type Json } from '../../core/model/json.js';
import { groupOf, nameOf, namespaceOf, type Manifest } from '../../core/model/objects.js';
import { matchesGlob } from './glob.js';

/** The project of the Application with this name, if both are among `objects`. */
export function projectOf(objects: readonly Manifest[], application: string): Manifest | undefined {
  const find = (kind: string, name: Json | undefined): Manifest | undefined =>
    objects.find((it) => it.kind === kind && groupOf(it.apiVersion) === 'argoproj.io' && nameOf(it) === name);
  return find('AppProject', mapOf(find('Application', application)?.spec).project);
}

/** Why the project refuses an object, as a sentence. A kind of unknown scope passes if it does with either scope. */
export function projectRefusal(project: Manifest, object: Manifest): string | undefined {
  const spec = mapOf(project.spec);
  const names = (list: Json | undefined): boolean =>
    listOf(list)
      .map(mapOf)
      .some(
        ({ group, kind }) =>
          matchesGlob(textOf(group), groupOf(object.apiVersion)) && matchesGlob(textOf(kind), object.kind),
      );
  if (names(spec.clusterResourceWhitelist) && !names(spec.clusterResourceBlacklist)) return undefined;
  const isListed = listOf(spec.namespaceResourceWhitelist).length === 0 || names(spec.namespaceResourceWhitelist);
  if (!isListed || names(spec.namespaceResourceBlacklist))
    return `The project ${nameOf(project)} does not admit the kind ${object.kind}.`;
  const namespace = namespaceOf(object);
  const patterns = listOf(spec.destinations).map((destination) => textOf(mapOf(destination).namespace));
  const isDenied = patterns.some((it) => it.startsWith('!') && matchesGlob(it.slice(1), namespace));
  const isAllowed = patterns.some((it) => it.startsWith('!') || matchesGlob(it, namespace));
  return namespace === '' || (isAllowed && !isDenied)
    ? undefined
    : `The project ${nameOf(project)} does not admit the namespace ${namespace}.`;
}
