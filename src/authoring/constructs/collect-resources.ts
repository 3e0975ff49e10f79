import { ApiObject, Names } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import type { EachEnclosure, ResourceModel } from '../compile/model.js';
import { errorAt } from '../compile/sites.js';
import { nodeOf } from '../expr/expr.js';
import { call, mapChildren, read, type Node } from '../expr/nodes.js';
import { entryAt, withEntry } from '../expr/objects.js';
import { explainTokens, holdsToken } from '../expr/token-text.js';
import { isReportedError, messageOf, refusal } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { factsOf, type KindFacts } from '../../core/kinds/index.js';
import { declarationsOf, pathWithin, resourceId } from './declarations.js';
import { typeOfDefinition, typeOfPlainKind } from './kind-lookup.js';
import { COMPUTED_MAP } from './resource.js';
import { ENCLOSURE, wrapperOf } from './scopes.js';
import { serialise } from './serialise.js';
import { isOpen } from '../compile/schema-paths.js';

export function resourcesUnder(construct: IConstruct): ApiObject[] {
  return construct.node.findAll().filter((each) => ApiObject.isApiObject(each));
}

/** Turns every `ApiObject` under a variant into data. */
export function collectResources(
  variant: Construct,
  kinds: readonly KindFacts[],
): { resources: ResourceModel[]; findings: Finding[] } {
  const findings = variant.node
    .findAll()
    .flatMap((construct) =>
      construct.node
        .validate()
        .map((message) =>
          errorAt(
            { where: [variant.node.path, pathWithin(construct)] },
            { code: 'invalid-construct', ...explainTokens(message) },
          ),
        ),
    );
  const objects = resourcesUnder(variant);
  const selectors = selectorsOf(objects);
  const resources = objects.flatMap((object) => {
    try {
      return [toModel(object, variant, selectors, kinds)];
    } catch (error) {
      const problems = isReportedError(error)
        ? error.findings
        : [{ code: 'invalid-construct', ...explainTokens(messageOf(error)) }];
      findings.push(...problems.map((problem) => errorAt({ where: [variant.node.path, pathWithin(object)] }, problem)));
      return [];
    }
  });
  return { resources, findings };
}

function toModel(
  object: ApiObject,
  variant: Construct,
  selectors: ReadonlyMap<string, Node>,
  kinds: readonly KindFacts[],
): ResourceModel {
  const declarations = declarationsOf(variant);
  const scopes = object.node.scopes.slice(variant.node.scopes.length);
  const declared = declarations.get(object) ?? {};
  const facts = factsOf(object.apiVersion, object.kind, kinds);
  const { apiVersion: _, kind: __, ...fields } = serialise(object);
  const manifest = withComputedMaps(withOwnSelectors(nodeOf(fields), selectors));
  const name = entryAt(manifest, ['metadata', 'name']);
  const named = !isOwnName(name, resourceId(object));
  const unnamed = withEntry(manifest, ['metadata', 'name'], undefined);
  const metadata = entryAt(unnamed, ['metadata']);
  const type = declared.definition
    ? typeOfDefinition(declared.definition)
    : declared.isUntyped
      ? {
          apiVersion: object.apiVersion,
          kind: object.kind,
          plural: typeOfPlainKind(object.apiVersion, object.kind).plural,
        }
      : typeOfPlainKind(object.apiVersion, object.kind);
  const model: ResourceModel = {
    id: resourceId(object),
    path: pathWithin(object),
    key: keyOf(scopes, (scope) => declarations.get(scope)?.key),
    enclosures: scopes.flatMap((scope) => ENCLOSURE.of(scope) ?? []),
    type: declared.schema ? { ...type, schema: declared.schema, storedSchema: type.schema } : type,
    body:
      metadata?.op === 'object' && metadata.entries.length === 0
        ? withEntry(unnamed, ['metadata'], undefined)
        : unnamed,
    name: named ? name : undefined,
    dependsOn: [
      ...new Set(scopes.flatMap((scope) => scope.node.dependencies.flatMap((target) => dependedOn(target, variant)))),
    ],
    readiness: declared.readiness ?? facts.readiness ?? (hasNoStatus(type) ? 'exists' : 'ready-condition'),
    readyWhen: declared.readyWhen,
    createWhen: declared.createWhen,
    commit: declared.commit,
    retired: scopes.some((scope) => declarations.get(scope)?.retired),
    exempt: scopes.some((scope) => declarations.get(scope)?.exempt),
    reference: declared.reference,
    connectionKeys: declared.connectionKeys ?? facts.connectionKeys,
  };
  return wrapperOf(object)?.wrap(model) ?? model;
}

/** Whether the kind's schema leaves no room for a status, and so for a Ready condition. */
function hasNoStatus({ schema }: ResourceModel['type']): boolean {
  return schema !== undefined && !isOpen(schema) && schema.properties?.status === undefined;
}

/** Whether this is the name that the variant generates for the resource. */
function isOwnName(name: Node | undefined, id: string): boolean {
  return (
    name?.op === 'read' && name.source.from === 'identity' && name.source.resource === id && name.path[0] === 'name'
  );
}

function dependedOn(target: IConstruct, variant: Construct): string[] {
  if (target.node.scopes.includes(variant)) return resourcesUnder(target).map(resourceId);
  const message = `It depends on ${target.node.path}, which is not under this variant.`;
  throw refusal([], { code: 'foreign-expression', message, fix: 'Remove the dependency.' });
}

/**
 * The key of a resource, from its construct path. A pinned key replaces the path up to the nearest `Each`, whose item
 * stays part of it.
 */
function keyOf(scopes: readonly IConstruct[], pinned: (scope: IConstruct) => string | undefined): ResourceModel['key'] {
  let key: (string | EachEnclosure)[] = [];
  for (const scope of scopes) {
    const [pin, { id }] = [pinned(scope), scope.node];
    if (holdsToken(id)) {
      throw refusal([], { code: 'invalid-name', message: 'A construct id cannot be an expression.', fix: 'Use Each.' });
    }
    if (pin !== undefined) key = [...key.slice(0, key.findLastIndex((part) => typeof part !== 'string') + 1), pin];
    else if (id !== 'Resource' || scope !== scopes.at(-1) || scopes.length === 1) key.push(id);
    const enclosure = ENCLOSURE.of(scope);
    if (enclosure?.kind === 'each') key.push(enclosure);
  }
  return key;
}

/** Maps each pod selector of cdk8s-plus to a value for one request. All requests would share the original. */
function selectorsOf(objects: readonly ApiObject[]): Map<string, Node> {
  return new Map(
    objects.flatMap((object) => {
      const owner = object.node.id === 'Resource' ? object.node.scope : undefined;
      return owner ? [[Names.toLabelValue(owner), read({ from: 'identity', resource: resourceId(object) }, 'id')]] : [];
    }),
  );
}

function withOwnSelectors(node: Node, selectors: ReadonlyMap<string, Node>): Node {
  if (selectors.size === 0) return node;
  if (node.op === 'literal') return selectors.get(String(node.value)) ?? node;
  return mapChildren(node, (child) => withOwnSelectors(child, selectors));
}

function withComputedMaps(manifest: Node): Node {
  return ['labels', 'annotations'].reduce((result, name) => {
    const [map, computed] = [entryAt(result, ['metadata', name]), entryAt(result, ['metadata', name, COMPUTED_MAP])];
    if (map === undefined || computed === undefined) return result;
    return withEntry(result, ['metadata', name], call('merge', computed, withEntry(map, [COMPUTED_MAP], undefined)));
  }, manifest);
}
