// What the API server would accept, and Argo CD does not deliver as it is written.
import { isManifest, type Document } from '../../core/manifests/index.js';
import { isJsonObject, valueAt, type FieldPath, type Json, type JsonObject } from '../../core/model/json.js';
import { annotationsOf } from '../../core/model/objects.js';
import { inNamespace } from '../clusters/cluster.js';
import { projectRefusal } from '../clusters/projects.js';
import type { Destination } from '../clusters/request-files.js';
import { judgeSyncAnnotation } from '../diff/objects/argo.js';
import { isBlocking } from '../diff/objects/change.js';
import type { Remark } from './request.js';

/** Of a request that an Application syncs. `stored` is what the API server makes of it. */
export function syncRemarks(request: JsonObject, stored: JsonObject): Remark[] {
  const annotations = Object.entries(annotationsOf(request)).flatMap(([key, to]): Remark[] => {
    const path = ['metadata', 'annotations', key];
    const judgement = judgeSyncAnnotation({ path, to });
    if (!judgement || !isBlocking(judgement)) return [];
    return [{ code: 'sync-annotation', path, message: judgement.message, fix: 'Remove the annotation.' }];
  });
  const nulls = [['spec'], ['metadata', 'labels']]
    .flatMap((path) => nullsBelow(valueAt(request, path), path))
    .filter((path) => path[0] === 'metadata' || valueAt(stored, path) !== null)
    .map((path): Remark => ({
      code: 'null-value',
      severity: 'warning',
      path,
      message: 'The cluster does not store this null, so Argo CD can show the request as OutOfSync for good.',
      fix: 'Give the field a value, or leave it out.',
    }));
  return [...annotations, ...nulls];
}

function nullsBelow(value: Json | undefined, path: FieldPath): FieldPath[] {
  const parts = Array.isArray(value) ? [...value.entries()] : isJsonObject(value) ? Object.entries(value) : [];
  return parts.flatMap(([key, part]) => (part === null ? [[...path, key]] : nullsBelow(part, [...path, key])));
}

/** Several teams can use one path, each in its own repository, so an object is refused only if every project does so. */
export function refusedByProject(document: Document, destinations: readonly Destination[]): Remark[] {
  const refusals = destinations.map(({ project, namespace }) => {
    const { value } = inNamespace(document, namespace, true);
    return project && isManifest(value) ? projectRefusal(project, value) : undefined;
  });
  if (refusals.length === 0 || refusals.includes(undefined)) return [];
  const message = `${refusals[0]} Every sync of the Application fails for as long as its folder holds this object.`;
  return [{ code: 'not-admitted', path: [], message, fix: 'Move the object to where it is admitted, or remove it.' }];
}
