import { call, mapEntries, type Node } from '../../expr/nodes.js';
import { EMPTY, entryAt, withEntry } from '../../expr/objects.js';
import { isSecret, mapResources, type ResourceModel, type VariantModel } from '../model.js';

/**
 * Moves each Secret's `stringData` to `data`. The server never shows the former, so it could not be kept or removed.
 */
export function withoutStringData(variant: VariantModel): VariantModel {
  return mapResources(variant, withDataOnly);
}

export function withDataOnly(resource: ResourceModel): ResourceModel {
  const text = entryAt(resource.body, ['stringData']);
  if (!isSecret(resource) || text === undefined) return resource;
  const data = entryAt(resource.body, ['data']) ?? EMPTY;
  const merged =
    text.op === 'object'
      ? mapEntries(text.entries, encoded).reduce((all, [key, value]) => withEntry(all, [key], value), data)
      : call('merge', data, call('base64Values', text));
  return { ...resource, body: withEntry(withEntry(resource.body, ['stringData'], undefined), ['data'], merged) };
}

function encoded(value: Node): Node {
  const [only, ...others] = value.op === 'call' && value.name === 'text' ? value.args : [value];
  const decoded = others.length === 0 && only?.op === 'call' && only.name === 'fromBase64' ? only.args[0] : undefined;
  return decoded ?? call('base64', value);
}
