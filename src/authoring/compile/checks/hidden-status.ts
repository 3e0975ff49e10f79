import { childrenOf, type Node } from '../../expr/nodes.js';
import type { Finding } from '../../../core/findings/finding.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { awaitedResource, type Analysis } from '../analysis.js';
import { errorAt, type ExpressionSite } from '../sites.js';
import { valuesOf } from '../../../core/model/schema-paths.js';

/**
 * Checks that a status is read directly, since only such a read waits. Read from a copy of the object around it, a
 * field that goes missing would count as absent, and be removed from the live resource.
 */
export function checkStatusIsReadDirectly(sites: readonly ExpressionSite[], analysis: Analysis): Finding[] {
  const copiesStatus = (node: Node): boolean => {
    if (node.op === 'read') {
      if (awaitedResource(node.source) !== undefined) return hasFields(analysis.describe(node).schema);
      return node.source.from === 'item' && copiesStatus(node.source.list);
    }
    if (node.op === 'raw' || !hasFields(analysis.describe(node).schema)) return false;
    if (node.op === 'when') return copiesStatus(node.value) || copiesStatus(node.otherwise);
    return 'body' in node && node.op !== 'filter' ? copiesStatus(node.body) : childrenOf(node).some(copiesStatus);
  };
  const readsCopy = (node: Node): boolean => {
    // A field of a plain read is what allowAbsent makes.
    if (node.op === 'field' && node.of.op !== 'read' && copiesStatus(node.of)) return true;
    if (node.op === 'raw' && node.args.some(copiesStatus)) return true;
    if (node.op !== 'read') return childrenOf(node).some(readsCopy);
    const { source, path } = node;
    return (
      source.from === 'item' && path.length > 0 && awaitedResource(source) === undefined && copiesStatus(source.list)
    );
  };
  return sites
    .filter(({ node }) => readsCopy(node))
    .map((site) =>
      errorAt(site, {
        code: 'expression-misuse',
        message: "This reads a field from a copy of a resource's status, so it could not wait for that field.",
        fix: 'Read the field from the status first, and put that into the list, the map or the raw expression.',
      }),
    );
}

function hasFields(schema: OpenApiSchema | undefined): boolean {
  if (schema?.type === 'array') return hasFields(schema.items);
  if (schema?.type === 'object') return schema.properties !== undefined || hasFields(valuesOf(schema));
  return schema?.type === undefined;
}
