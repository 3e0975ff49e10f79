import { variantName, type Dist } from '../../core/manifests/index.js';
import { type FieldPath, type JsonObject, valueAt } from '../../core/model/json.js';
import type { Manifest, Xrd } from '../../core/model/objects.js';
import { clusterOfFile } from '../../core/project-paths.js';
import { SchemaRegistry, scopeOf } from '../../apiserver/schema/index.js';
import { LoadedPlatform } from '../../simulator/platform/platform.js';
import { selectComposition } from '../../simulator/platform/selection.js';
import { compositionsNotOffered } from '../clusters/offer.js';
import type { Remark } from './request.js';
import type { RequestCheck } from './validation.js';
import { installedFrom } from '../../simulator/platform/load.js';

/**
 * Warns of a request that chooses a Composition which `dist` does not offer. The API server accepts it, and another
 * repository may supply the Composition, so it is no error. One whose cloud the request's cluster lacks is an error.
 */
export function selectionCheck(dist: Dist): RequestCheck {
  const installed = installedFrom(dist, []);
  const platform = new LoadedPlatform({ ...installed, schemas: new SchemaRegistry({ xrds: installed.xrds }) });
  const clusters = new Set(dist.others.flatMap(({ file }) => clusterOfFile(file) ?? []));
  const notOffered = new Map(
    [...clusters].map((name) => [
      name,
      compositionsNotOffered(dist.others.filter(({ file }) => clusterOfFile(file) === name)),
    ]),
  );
  const refusalIn = (cluster: string, xrd: Xrd, request: JsonObject): Remark[] => {
    const lacking = notOffered.get(cluster) ?? [];
    const selection = lacking.length > 0 ? selectComposition(platform, xrd, request) : undefined;
    if (!selection || 'error' in selection || !lacking.includes(selection.composition.metadata.name)) return [];
    const offered = platform.compositionsOf(xrd).filter(({ metadata }) => !lacking.includes(metadata.name));
    return [
      {
        code: 'variant-not-offered',
        path: ['spec'],
        message: `The cluster ${cluster} lacks the cloud of the variant ${variantName(selection.composition)}, so it refuses to create this request.`,
        expected: offered.length > 0 ? `one of the variants ${offered.map(variantName).join(', ')}` : undefined,
        fix: 'Select a variant that the cluster offers, or add the cloud to its environment.',
      },
    ];
  };
  return (request, destinations) => {
    const xrd = platform.xrdOf(request as Manifest);
    const refusals = xrd ? destinations.flatMap(({ cluster }) => refusalIn(cluster, xrd, request)) : [];
    if (refusals.length > 0) return refusals;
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
