import { childrenOf, isNull, type Node } from '../../expr/nodes.js';
import type { Finding, FindingText } from '../../../core/findings/finding.js';
import type { FieldPath } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { namedField, valuesOf } from '../../../core/model/schema-paths.js';
import type { Analysis } from '../analysis.js';
import { objectSchema } from '../schema-paths.js';
import { errorAt, type ExpressionSite } from '../sites.js';
import { branchesOf } from './fields.js';

type Schema = OpenApiSchema | undefined;

/** Stands for what is inside free-form data, and is told from the field around it by its identity. */
const INSIDE: OpenApiSchema = { 'x-kubernetes-preserve-unknown-fields': true };

const IN_TYPED_FIELD: FindingText = {
  code: 'expression-misuse',
  message: 'null cannot be written here: server-side apply carries it only inside free-form data of an imported kind.',
  fix: 'Leave the field out, or write undefined.',
};

const WITHOUT_KEY: FindingText = {
  code: 'expression-misuse',
  message: 'null cannot be written here: it can be only the value of a key that is written out.',
  fix: 'Write undefined for no value. For a null under a condition, write deepMerge(values, when(condition, { key: null })).',
};

/** Checks that each `null` is the value of a key inside free-form data, such as Helm's values, or inside `toJson`. */
export function checkNulls(sites: readonly ExpressionSite[], analysis: Analysis): Finding[] {
  const findings: Finding[] = [];
  for (const site of sites) {
    const visitField = (node: Node, schema: Schema, path: FieldPath): void => {
      if (!isNull(node)) visit(node, schema, path);
      else if (schema !== INSIDE && !analysis.variant.isPlain)
        findings.push(errorAt({ ...site, path }, IN_TYPED_FIELD));
    };
    const visit = (node: Node, schema: Schema, path: FieldPath): void => {
      if (isNull(node)) findings.push(errorAt({ ...site, path }, WITHOUT_KEY));
      else if (node.op !== 'object')
        for (const child of childrenOf(node)) visit(child, schemaOfChild(node, child, schema), path);
      else for (const [key, value] of node.entries) visitField(value, inside(schema, key), [...path, key]);
    };
    const root = site.resource
      ? site.resource.type.schema
      : objectSchema({ status: analysis.variant.contract.statusSchema });
    visitField(site.node, site.decides === 'field' ? site.path.reduce(inside, root) : undefined, site.path);
  }
  return findings;
}

function inside(schema: Schema, step: string | number): Schema {
  if (schema === undefined) return undefined;
  const known = typeof step === 'number' ? schema.items : (namedField(schema, step) ?? valuesOf(schema));
  // An embedded manifest is free-form only here, and has a schema where it is applied.
  const isFreeForm = schema['x-kubernetes-preserve-unknown-fields'] && !schema.properties?.apiVersion;
  return known ?? (isFreeForm ? INSIDE : undefined);
}

/** The schema that `child` is written under, when its parent is written under `schema`. */
function schemaOfChild(parent: Node, child: Node, schema: Schema): Schema {
  if (branchesOf(parent)?.includes(child)) return schema;
  if (parent.op === 'list') return inside(schema, 0);
  if (parent.op === 'map' || parent.op === 'collect') return child === parent.body ? inside(schema, 0) : undefined;
  if (parent.op !== 'call') return undefined;
  if (parent.name !== 'fromEntries') return parent.name === 'toJson' ? INSIDE : undefined;
  // fromEntries skips an entry whose value is null, so a null can stand only further inside.
  const value = { ...inside(schema, '') };
  return { type: 'array', items: objectSchema({ value }) };
}
