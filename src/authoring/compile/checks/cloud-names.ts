import { childrenOf, readsIn, type Node } from '../../expr/nodes.js';
import { entryAt } from '../../expr/objects.js';
import type { Finding } from '../../../core/findings/finding.js';
import { factsOf } from '../../../core/kinds/index.js';
import { EXTERNAL_NAME_ANNOTATION } from '../../../core/model/crossplane.js';
import { awaitedResource, type Analysis } from '../analysis.js';
import type { EachEnclosure, ResourceModel, VariantModel } from '../model.js';
import { isManagedResource } from '../passes/retention.js';
import { errorAt, placeOf } from '../sites.js';

const ANNOTATIONS = ['metadata', 'annotations'];

/** Checks that no two resources have one cloud name: a provider would adopt the same cloud resource for both. */
export function checkCloudNames(variant: VariantModel, analysis: Analysis): Finding[] {
  const owners = new Map<string, ResourceModel>();
  return variant.resources.flatMap((resource): Finding | Finding[] => {
    const { apiVersion, kind } = resource.type;
    const rule = factsOf(apiVersion, kind, variant.declaredKinds).name;
    const path = rule?.field?.split('.') ?? [...ANNOTATIONS, EXTERNAL_NAME_ANNOTATION];
    const name = entryAt(resource.body, path);
    if (name === undefined || !holdsCloudName(name)) return [];
    const identity = [
      name,
      ...(rule?.uniqueWithin ?? []).flatMap((field) => entryAt(resource.body, field.split('.')) ?? []),
    ];
    const error = (message: string, suffix: string): Finding =>
      errorAt(placeOf(variant, resource, ...path), {
        code: 'name-collision',
        message,
        fix: `Give cloudName a suffix: ${suffix}.`,
      });
    const loop = resource.enclosures.find(
      (each) => each.kind === 'each' && !identity.some((part) => variesIn(each, part, analysis)),
    );
    if (loop && identity.some((part) => readsIn(part).some(({ source }) => source.from === 'index'))) {
      return error(
        `An item of ${loop.path} would take another's name in the cloud when the list changes.`,
        "the item's key, and not its index",
      );
    }
    if (loop) return error(`Every item of ${loop.path} would get the same name in the cloud.`, "the item's key");
    const claim = JSON.stringify([apiVersion, kind, identity, resource.enclosures]);
    const first = owners.get(claim);
    owners.set(claim, resource);
    if (first) return error(`${first.path} gets the same name in the cloud.`, 'another for each');
    if (!hasObservedCloudName(name)) return [];
    const problem = {
      code: 'unstable-name',
      message: 'This cloudName is made from a value of another object. If that changes, the live resource is renamed.',
      fix: 'Make the name from an immutable field of the spec.',
    };
    return { ...errorAt(placeOf(variant, resource, ...path), problem), severity: 'warning' };
  });
}

function holdsCloudName(node: Node): boolean {
  return (node.op === 'call' && node.name === 'cloudName') || childrenOf(node).some(holdsCloudName);
}

function hasObservedCloudName(node: Node): boolean {
  if (node.op !== 'call' || node.name !== 'cloudName') return childrenOf(node).some(hasObservedCloudName);
  return readsIn(node).some(({ source }) => awaitedResource(source) !== undefined);
}

function variesIn(loop: EachEnclosure, node: Node, analysis: Analysis): boolean {
  return readsIn(node).some(({ source }) => {
    if (source.from === 'item') return source.id === loop.item || variesIn(loop, source.list, analysis);
    return 'resource' in source && analysis.resource(source.resource)?.enclosures.includes(loop) === true;
  });
}

export function checkPassedAnnotations(variant: VariantModel, analysis: Analysis): Finding[] {
  const fromRequest = (node: Node): boolean =>
    node.op === 'read'
      ? node.source.from === 'request' && analysis.describe(node).schema?.additionalProperties !== undefined
      : node.op !== 'object' && childrenOf(node).some(fromRequest);
  return variant.resources.flatMap((resource): Finding[] => {
    const annotations = entryAt(resource.body, ANNOTATIONS);
    if (annotations === undefined || !isManagedResource(resource)) return [];
    if (!fromRequest(annotations) && !hasOpenKey(annotations)) return [];
    const message = `A requester could set ${EXTERNAL_NAME_ANNOTATION} here, and so take over any ${resource.type.kind}.`;
    const problem = {
      code: 'passed-annotations',
      message,
      fix: 'Pass single annotations on with at(…), and start a computed key with a prefix of your own.',
    };
    return [{ ...errorAt(placeOf(variant, resource, ...ANNOTATIONS), problem), severity: 'warning' }];
  });
}

/** Whether a map has a computed key that can turn out to be the external name's. */
function hasOpenKey(node: Node, inEntries = false): boolean {
  const key = inEntries ? entryAt(node, ['key']) : undefined;
  if (key === undefined) {
    if (inEntries && node.op === 'read') return true;
    const entries = inEntries || (node.op === 'call' && node.name === 'fromEntries');
    return (node.op === 'map' ? [node.body] : childrenOf(node)).some((child) => hasOpenKey(child, entries));
  }
  const [start] = key.op === 'call' && key.name === 'text' ? key.args : [key];
  return key.op !== 'literal' && (start?.op !== 'literal' || EXTERNAL_NAME_ANNOTATION.startsWith(String(start.value)));
}
