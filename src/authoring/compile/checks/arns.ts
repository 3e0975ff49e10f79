import type { Finding } from '../../../core/findings/finding.js';
import type { FieldPath } from '../../../core/model/json.js';
import { groupOf } from '../../../core/model/objects.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { namedField } from '../../../core/model/schema-paths.js';
import { readsIn, type Node, type NodeOf } from '../../expr/nodes.js';
import type { Analysis } from '../analysis.js';
import type { ResourceModel, VariantModel } from '../model.js';
import { errorAt, placeOf } from '../sites.js';
import { branchesOf } from './fields.js';

/** Fields such as `kmsKeyId`, `secretId` and `webAclId` take the ARN of these services' resources. */
const ARN_IS_AN_ID = /^(kms|secretsmanager|wafv2)\./;

/** The ids of these services are never ARNs. Elsewhere some are, and no CRD says which. */
const ARN_IS_NO_ID = /^(ec2|s3)\./;

/** Reports an ARN in a field that, by its CRD, refers to another resource's id. */
export function checkArns(variant: VariantModel, analysis: Analysis): Finding[] {
  const findings: Finding[] = [];
  for (const resource of variant.resources) {
    if (!readsIn(resource.body).some(readsArn)) continue;
    const visit = (node: Node, schema: OpenApiSchema | undefined, path: FieldPath, takesId: boolean): void => {
      if (schema === undefined) return;
      for (const branch of branchesOf(node) ?? []) visit(branch, schema, path, takesId);
      if (node.op === 'object') {
        for (const [key, value] of node.entries)
          visit(value, namedField(schema, key), [...path, key], refersToId(schema, key));
      } else if (node.op === 'list') {
        node.items.forEach((item, at) => visit(item, schema.items, [...path, at], takesId));
      } else if (node.op === 'map' || node.op === 'collect') {
        visit(node.body, schema.items, [...path, 0], takesId);
      } else if (takesId && node.op === 'read' && node.source.from === 'observed' && readsArn(node)) {
        const source = analysis.resource(node.source.resource);
        if (source) findings.push(...arnForId(source, placeOf(variant, resource, ...path)));
      }
    };
    visit(resource.body, resource.type.schema, [], false);
  }
  return findings;
}

function readsArn({ path }: NodeOf<'read'>): boolean {
  return path.at(-1) === 'arn';
}

/** A provider declares a reference by a `…Ref` or `…Refs` beside the field, which every import has kept. */
function refersToId(parent: OpenApiSchema, field: string): boolean {
  if (!/Ids?$|^bucket$/.test(field)) return false;
  const links = [`${field}Ref`, `${field}Refs`, `${field.replace(/s$/, '')}Refs`];
  return links.some((link) => namedField(parent, link) !== undefined);
}

function arnForId({ type, path }: ResourceModel, place: ReturnType<typeof placeOf>): Finding[] {
  const group = groupOf(type.apiVersion);
  if (ARN_IS_AN_ID.test(group)) return [];
  const finding = errorAt(place, {
    code: 'arn-for-id',
    message: `This field refers to a resource by its id, and is given the ARN of the ${type.kind} "${path}".`,
    fix: 'Pass status.atProvider.id.',
  });
  return [{ ...finding, severity: ARN_IS_NO_ID.test(group) ? 'error' : 'warning' }];
}
