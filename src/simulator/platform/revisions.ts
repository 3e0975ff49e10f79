import { mapOf, textOf, type JsonObject } from '../../core/model/json.js';
import { hasLabels, type Composition } from '../../core/model/objects.js';
import { digest } from '../../core/model/encoding.js';
import type { LoadedPlatform } from './platform.js';
import { Fatal, type Warning } from '../reconcile/result.js';

export interface Revision {
  readonly name: string;
  readonly composition: Composition;
}

const REVISIONS = new WeakMap<Composition, Revision>();

// Named like Crossplane's, but with a hash of our own.
function revisionOf(composition: Composition): Revision {
  let revision = REVISIONS.get(composition);
  if (!revision) {
    const { name, labels, annotations } = composition.metadata;
    const hash = digest(JSON.stringify([labels, annotations, composition.spec]));
    REVISIONS.set(composition, (revision = { name: `${name}-${hash.slice(0, 7)}`, composition }));
  }
  return revision;
}

/** A Composition's revisions, oldest first, from the platforms installed so far. They go when it is removed. */
function revisionsOf(name: string, history: readonly LoadedPlatform[]): { all: Revision[]; complete: boolean } {
  let all: Revision[] = [];
  let complete = false;
  for (const platform of history) {
    const composition = platform.compositions.find((candidate) => candidate.metadata.name === name);
    if (composition) all.push(revisionOf(composition));
    else [all, complete] = [[], true];
  }
  return { all, complete };
}

/** The revision that a request follows, given its `spec.crossplane`. */
export function selectRevision(
  name: string,
  fields: JsonObject,
  history: readonly LoadedPlatform[],
  warnings: Warning[],
): Revision {
  const { all, complete } = revisionsOf(name, history);
  const policy = fields.compositionUpdatePolicy;
  const pinned = policy === 'Manual' ? textOf(mapOf(fields.compositionRevisionRef).name) : '';
  // Without a stated policy Crossplane ignores the selector.
  const labels = mapOf(policy === 'Automatic' ? mapOf(fields.compositionRevisionSelector).matchLabels : undefined);
  const match = all.findLast((revision) =>
    pinned ? revision.name === pinned : hasLabels(revision.composition, labels),
  );
  if (match) return match;

  const wanted = pinned ? `is named "${pinned}"` : `has the labels ${JSON.stringify(labels)}`;
  const [oldest] = all;
  if (complete || !oldest) throw new Fatal('revision-missing', `No revision of Composition "${name}" ${wanted}.`);
  // The cluster may hold revisions from before the first platform that we saw.
  warnings.push({
    code: 'revision-assumed',
    message: `No known revision of Composition "${name}" ${wanted}, so the oldest known one stands in. A cluster runs an earlier revision that matches, and fails if it has none.`,
  });
  return { name: pinned || oldest.name, composition: oldest.composition };
}
