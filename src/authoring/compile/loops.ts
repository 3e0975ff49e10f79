import { childrenOf, readsIn, type Node } from '../expr/nodes.js';
import type { Analysis } from './analysis.js';
import type { EachEnclosure, Enclosure, ResourceModel, VariantModel } from './model.js';

/** The `Each` whose item is `id`, and the enclosures around it. The model has only those that hold a resource. */
export function findLoop(
  variant: VariantModel,
  id: string,
): { readonly each: EachEnclosure; readonly around: readonly Enclosure[] } | undefined {
  for (const { enclosures } of variant.resources) {
    const each = itemLoops(enclosures).find(({ item }) => item === id);
    if (each) return { each, around: enclosures.slice(0, enclosures.indexOf(each)) };
  }
  return undefined;
}

export function itemLoops(enclosures: readonly Enclosure[]): EachEnclosure[] {
  return enclosures.filter((each) => each.kind === 'each');
}

/** The loops that `other` is in and `resource` is not. */
export function loopsBetween(resource: ResourceModel, other: ResourceModel): EachEnclosure[] {
  return itemLoops(other.enclosures).filter((each) => !resource.enclosures.includes(each));
}

/** The item ids of the loops that are collected, looked up or depended on from outside. */
export function loopsReadFromOutside(analysis: Analysis, expressions: readonly Node[]): Set<string> {
  const ids = new Set<string>();
  const visit = (node: Node): void => {
    if (node.op === 'collect' || node.op === 'lookup') ids.add(node.loop);
    childrenOf(node).forEach(visit);
  };
  if (analysis.variant.resources.some(({ enclosures }) => itemLoops(enclosures).length > 0)) expressions.forEach(visit);
  for (const resource of analysis.variant.resources) {
    for (const other of resource.dependsOn.flatMap((id) => analysis.resource(id) ?? [])) {
      for (const { item } of loopsBetween(resource, other)) ids.add(item);
    }
  }
  return ids;
}

export function readsIndex(expressions: readonly Node[], id: string): boolean {
  return expressions.some((node) => readsIn(node).some(({ source }) => source.from === 'index' && source.id === id));
}
