import { groupKindOf, identityOf, type Manifest } from '../../../core/model/objects.js';
import type { Installed } from '../../../simulator/platform/load.js';
import { asAbsent } from '../../../simulator/reconcile/references.js';
import { referencesOf } from '../../shared/references.js';
import type { Sides } from '../sides.js';
import type { RequestPair } from './requests.js';

/**
 * Adds to each side's environment the requests of the kinds that other requests read, so that a change to one reaches
 * its readers. One that only the other side has is absent there, and is not made up.
 */
export function withReadRequests(installed: Sides<Installed>, pairs: readonly RequestPair[]): Sides<Installed> {
  const compositions = [...installed.base.compositions, ...installed.head.compositions];
  const kinds = new Set(
    compositions.flatMap(referencesOf).map(({ apiVersion, kind }) => groupKindOf({ apiVersion, kind })),
  );
  const anyOf = (pair: RequestPair): Manifest => pair.base ?? pair.head;
  const read = pairs.filter((pair) => kinds.has(groupKindOf(anyOf(pair))));
  if (read.length === 0) return installed;
  const given = new Set(read.map((pair) => identityOf(anyOf(pair))));
  const on = (side: keyof Sides<unknown>): Installed => {
    const requests = read.map((pair) => {
      const { status: _, ...request } = pair[side] ?? asAbsent(anyOf(pair));
      return request;
    });
    const others = installed[side].environment.filter((object) => !given.has(identityOf(object)));
    return { ...installed[side], environment: [...others, ...requests] };
  };
  return { base: on('base'), head: on('head') };
}
