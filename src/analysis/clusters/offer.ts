import { isManifest, type Document } from '../../core/manifests/index.js';
import { NOT_OFFERED_ANNOTATION } from '../../core/model/conventions.js';
import { textOf } from '../../core/model/json.js';
import { annotationsOf } from '../../core/model/objects.js';

/** The Compositions for which the cluster with these documents refuses new requests, as it lacks their cloud. */
export function compositionsNotOffered(documents: readonly Document[]): string[] {
  const lists = documents.map(({ value }) =>
    isManifest(value) ? textOf(annotationsOf(value)[NOT_OFFERED_ANNOTATION]) : '',
  );
  return [...new Set(lists.flatMap((list) => (list === '' ? [] : list.split(','))))];
}
