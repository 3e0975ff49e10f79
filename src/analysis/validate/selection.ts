import type { Dist } from '../../core/manifests/index.js';
import { type FieldPath, type JsonObject, valueAt } from '../../core/model/json.js';
import type { Manifest } from '../../core/model/objects.js';
import { SchemaRegistry, scopeOf } from '../../apiserver/schema/index.js';
import { LoadedPlatform } from '../../simulator/platform/platform.js';
import { selectComposition } from '../../simulator/platform/selection.js';
import type { RequestCheck } from './validation.js';
import { installedFrom } from '../../simulator/platform/load.js';

/**
 * Warns of a request that chooses a Composition which `dist` does not offer. The API server accepts it, and another
 * repository may supply the Composition, so it is no error.
 */
export function selectionCheck(dist: Dist): RequestCheck {
  const installed = installedFrom(dist, []);
  const platform = new LoadedPlatform({ ...installed, schemas: new SchemaRegistry({ xrds: installed.xrds }) });
  return (request) => {
    const xrd = platform.xrdOf(request as Manifest);
    const path = xrd && choiceIn(request, scopeOf(xrd) === 'LegacyCluster' ? ['spec'] : ['spec', 'crossplane']);
    if (!xrd || !path || platform.compositionsOf(xrd).length === 0) return [];
    const selection = selectComposition(platform, xrd, request);
    return 'error' in selection ? [{ ...selection.error, severity: 'warning', path }] : [];
  };
}

function choiceIn(request: JsonObject, parent: FieldPath): FieldPath | undefined {
  return ['compositionRef', 'compositionSelector']
    .map((field) => [...parent, field])
    .find((path) => valueAt(request, path));
}
