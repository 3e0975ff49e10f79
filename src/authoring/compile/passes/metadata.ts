import { call, literal, mapEntries, type Node } from '../../expr/nodes.js';
import { mapResources, type VariantModel } from '../model.js';
import { withEntry } from '../../expr/objects.js';
import { READINESS_ANNOTATION } from '../../../core/model/conventions.js';

/** One label that is not text makes Crossplane drop all of a resource's labels; such an annotation is fatal. */
export function withMetadataText(variant: VariantModel): VariantModel {
  return mapResources(variant, (resource) => ({ ...resource, body: inMetadata(resource.body) }));
}

export function inMetadata(body: Node): Node {
  return changeEntries(body, (metadata, name) =>
    name === 'metadata'
      ? changeEntries(metadata, (map, key) => (key === 'labels' || key === 'annotations' ? asText(map) : map))
      : metadata,
  );
}

function asText(map: Node): Node {
  if (map.op === 'call' && map.name === 'merge') return call('merge', ...map.args.map(asText));
  if (map.op === 'when') return { ...map, value: asText(map.value), otherwise: asText(map.otherwise) };
  if (map.op === 'object') return changeEntries(map, (value) => call('text', value));
  return map.op === 'absent' ? map : call('textValues', map);
}

function changeEntries(node: Node, change: (value: Node, key: string) => Node): Node {
  return node.op === 'object' ? { ...node, entries: mapEntries(node.entries, change) } : node;
}

/** Tells `verify`, and whoever looks at the resource, that its kind's readiness rule does not apply. */
export function withReadinessAnnotations(variant: VariantModel): VariantModel {
  return mapResources(variant, (resource) =>
    resource.readyWhen
      ? {
          ...resource,
          body: withEntry(resource.body, ['metadata', 'annotations', READINESS_ANNOTATION], literal('custom')),
        }
      : resource,
  );
}
