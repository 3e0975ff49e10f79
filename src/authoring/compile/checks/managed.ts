// Mistakes in the fields that every managed resource has, which its schema lets pass.
import type { Finding, FindingText } from '../../../core/findings/finding.js';
import { isWaivedBy, type Waiver } from '../../../core/findings/waivers.js';
import { unsupportedPolicies } from '../../../core/kinds/management-policies.js';
import type { FieldPath } from '../../../core/model/json.js';
import { schemaAt } from '../../../core/model/schema-paths.js';
import { childrenOf, readsIn, type Node } from '../../expr/nodes.js';
import { entryAt } from '../../expr/objects.js';
import { isSecret, keyPattern, type ResourceModel, type VariantModel } from '../model.js';
import { isManagedResource } from '../passes/retention.js';
import { errorAt, placeOf } from '../sites.js';
import { branchesOf } from './fields.js';

type Mistake = FindingText & Partial<Pick<Finding, 'severity'>> & { readonly path: FieldPath };

/** These have the codes and fields that `verify` gives them, so that one waiver serves both. */
export function checkManagedResources(variant: VariantModel, waivers: readonly Waiver[]): Finding[] {
  const managed = variant.resources.filter(isManagedResource);
  return managed.flatMap((resource) => {
    const siblings = managed.filter((other) => other !== resource);
    const parameters = entryAt(resource.body, ['spec', 'forProvider']);
    return [
      ...policyMistakes(resource),
      ...secretMistakes(resource, variant),
      ...(parameters ? linkMistakes(resource, siblings, parameters, ['spec', 'forProvider']) : []),
    ]
      .map(({ path, ...problem }) => errorAt(placeOf(variant, resource, ...path), problem))
      .filter((finding) => !waivers.some((waiver) => isWaivedBy(waiver, finding, keyPattern(resource))));
  });
}

/** The values that a node can have, as far as they are written out. */
function alternatives(node: Node | undefined): Node[] {
  if (node === undefined) return [];
  // The arguments of a call are parts of one value.
  return (node.op === 'call' ? undefined : branchesOf(node))?.flatMap(alternatives) ?? [node];
}

function policyMistakes({ body }: ResourceModel): Mistake[] {
  const path = ['spec', 'managementPolicies'];
  return alternatives(entryAt(body, path)).flatMap((list) => {
    if (list.op !== 'list') return [];
    const problem = unsupportedPolicies(list.items.map((item) => (item.op === 'literal' ? item.value : null)));
    return problem ? [{ ...problem, path }] : [];
  });
}

const SECRET_PATH = ['spec', 'writeConnectionSecretToRef'];

/** The expressions for the namespace and the name of the Secret that a resource is or writes. */
function secretOf(resource: ResourceModel): readonly [namespace: Node | undefined, name: Node | undefined] {
  const own = entryAt(resource.body, ['metadata', 'namespace']);
  if (isSecret(resource)) return [own, resource.name];
  if (!isManagedResource(resource)) return [undefined, undefined];
  return [
    entryAt(resource.body, [...SECRET_PATH, 'namespace']) ?? own,
    entryAt(resource.body, [...SECRET_PATH, 'name']),
  ];
}

function secretMistakes(resource: ResourceModel, { resources }: VariantModel): Mistake[] {
  const secret = secretOf(resource);
  const [namespace, name] = secret;
  if (name === undefined || name.op === 'absent') return [];
  const mistake = (message: string, fix: string): Mistake[] => [
    { code: 'secret-conflict', path: SECRET_PATH, message: `${message} Only the first writer can own a Secret.`, fix },
  ];
  // Under different conditions, the two may never exist together.
  const isTogether = (other: ResourceModel): boolean =>
    other.enclosures.every((it) => resource.enclosures.includes(it)) ||
    resource.enclosures.every((it) => other.enclosures.includes(it));
  const rival = resources.find(
    (other, at) =>
      (isSecret(other) || at < resources.indexOf(resource)) &&
      isTogether(other) &&
      JSON.stringify(secretOf(other)) === JSON.stringify(secret),
  );
  if (rival)
    return mistake(
      `${rival.path} writes the same Secret.`,
      'Give each Secret a name of its own, such as with a suffix.',
    );
  if (name.op !== 'literal' || (namespace && readsIn(namespace).length > 0)) return [];
  const fixed = mistake('Other requests write the same Secret.', 'Build its name from this.request.name.');
  return fixed.map((it) => ({ ...it, severity: 'warning' }));
}

/** These are warnings, because what is meant may also exist outside the request. `verify` sees the resources. */
function linkMistakes(
  resource: ResourceModel,
  siblings: readonly ResourceModel[],
  value: Node,
  path: FieldPath,
): Mistake[] {
  return alternatives(value).flatMap((node): Mistake[] => {
    if (node.op === 'list')
      return node.items.flatMap((item, at) => linkMistakes(resource, siblings, item, [...path, at]));
    if (node.op !== 'object') return [];
    const schema = resource.type.schema && schemaAt(resource.type.schema, path);
    const fields = typeof schema === 'object' ? schema.properties : undefined;
    if (fields?.matchControllerRef) return selectorMistakes(node, siblings, path);
    if (fields?.name && fields.policy?.properties?.resolve) return referenceMistakes(node, siblings, path);
    return node.entries
      .filter((entry) => childrenOf(entry[1]).length > 0)
      .flatMap(([key, child]) => linkMistakes(resource, siblings, child, [...path, key]));
  });
}

function referenceMistakes(reference: Node, siblings: readonly ResourceModel[], path: FieldPath): Mistake[] {
  const name = entryAt(reference, ['name']);
  const meant = siblings.find((it) => name?.op === 'literal' && it.name === undefined && keyPattern(it) === name.value);
  if (!meant) return [];
  const message = `This reference takes the key of ${meant.path} for its name. That ${meant.type.kind} has another metadata.name, so the reference never resolves.`;
  return [
    {
      code: 'unresolved-reference',
      severity: 'warning',
      path,
      message,
      fix: "Pass the construct's name, or read its status.",
    },
  ];
}

function selectorMistakes(selector: Node, siblings: readonly ResourceModel[], path: FieldPath): Mistake[] {
  const [labels, sameRequest] = [entryAt(selector, ['matchLabels']), entryAt(selector, ['matchControllerRef'])];
  if (labels?.op !== 'object' || labels.entries.length === 0) return [];
  if (sameRequest && !(sameRequest.op === 'literal' && sameRequest.value === false)) return [];
  const hasLabel = ({ body }: ResourceModel, [key, value]: readonly [string, Node]): boolean => {
    const own = entryAt(body, ['metadata', 'labels', key]);
    return value.op === 'literal' && own?.op === 'literal' && own.value === value.value;
  };
  const match = siblings.find((sibling) => labels.entries.every((label) => hasLabel(sibling, label)));
  if (!match) return [];
  const message = `This selector matches ${match.path} of other requests too, so it can resolve to theirs.`;
  return [{ code: 'ambiguous-selector', severity: 'warning', path, message, fix: 'Add matchControllerRef: true.' }];
}
