import { call, literal, mapEntries, type Node } from '../../expr/nodes.js';
import { mapResources, type VariantModel } from '../model.js';
import { entryAt, withEntry } from '../../expr/objects.js';
import { READINESS_ANNOTATION } from '../../../core/model/conventions.js';

/**
 * Converts labels and annotations to text. Crossplane drops all labels of a resource if one is not text, and fails on
 * such an annotation.
 */
export function withMetadataText(variant: VariantModel): VariantModel {
  return mapResources(variant, (resource) =>
    entryAt(resource.body, ['metadata']) ? { ...resource, body: inMetadata(resource.body) } : resource,
  );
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

/** Annotates each resource that has its own `readyWhen`, so that `verify` does not apply the rule of its kind. */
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
