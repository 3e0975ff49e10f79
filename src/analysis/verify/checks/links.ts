// References and selectors that match nothing, or too much.
import { schemaAt } from '../../../apiserver/schema/index.js';
import { EXTERNAL_NAME_PATH } from '../../../core/kinds/names.js';
import { isManaged } from '../../../core/kinds/index.js';
import { formatPath, isJsonObject, mapOf, textOf, valueAt } from '../../../core/model/json.js';
import type { FieldPath, Json, JsonObject } from '../../../core/model/json.js';
import { groupKindOf, groupOf, hasLabels, nameOf, namespaceOf, type Manifest } from '../../../core/model/objects.js';
import { isUsage, requestTree, type Member } from '../../../simulator/index.js';
import { isLink, LINK } from '../../shared/links.js';
import type { Symptom, Trial } from '../trial.js';
import { twinResources } from '../twin.js';

interface Link {
  readonly key: string;
  readonly holder: Manifest;
  readonly path: FieldPath;
  readonly value: JsonObject;
  /** Whether an object is of a kind that it can point at. */
  readonly accepts: (object: Manifest) => boolean;
}

type Sibling = readonly [key: string, object: Manifest];

export function checkLinks(trial: Trial, member: Member): void {
  const all = Array.from(member.simulation.resources, ([key, { stored }]): Sibling => [key, stored]);
  for (const [key, holder] of all) {
    for (const link of isUsage(holder) ? endsOf(trial, member, key, holder) : linksOf(trial, key, holder)) {
      const check = String(link.path.at(-1)).endsWith('Selector') ? selectorFault : referenceFault;
      const symptom = check(
        trial,
        member,
        link,
        all.filter(([other, object]) => other !== key && link.accepts(object)),
      );
      if (symptom) trial.report({ ...symptom, key, path: link.path }, member);
    }
  }
}

function linksOf({ subject }: Trial, key: string, holder: Manifest): Link[] {
  if (!isManaged(holder)) return [];
  const links: Link[] = [];
  const add = (value: Json | undefined, path: FieldPath, accepts: Link['accepts']): void => {
    if (Array.isArray(value)) value.forEach((item, at) => add(item, [...path, at], accepts));
    // Nothing waits for an optional one.
    else if (isJsonObject(value) && mapOf(value.policy).resolution !== 'Optional')
      links.push({ key, holder, path, value, accepts });
  };
  const visit = (value: Json | undefined, path: FieldPath): void => {
    if (Array.isArray(value)) return value.forEach((item, at) => visit(item, [...path, at]));
    for (const [name, child] of Object.entries(mapOf(value))) {
      if (typeof child !== 'object' || name === 'manifest') continue;
      const at = [...path, name];
      if (name.endsWith('SecretRef')) add(child, at, (object) => groupKindOf(object) === 'Secret.');
      else if (!LINK.test(name) || !isLink(subject.platform, holder, at)) visit(child, at);
      // A selector is not looked at once its field or its reference is set.
      else if (!name.endsWith('Selector') || !isResolved(mapOf(value), name)) add(child, at, isManaged);
    }
  };
  const { forProvider, providerConfigRef } = mapOf(holder.spec);
  visit(forProvider, ['spec', 'forProvider']);
  add(
    providerConfigRef,
    ['spec', 'providerConfigRef'],
    ({ kind }) => kind === (mapOf(providerConfigRef).kind ?? 'ProviderConfig'),
  );
  return links;
}

function isResolved(fields: JsonObject, selector: string): boolean {
  const stem = selector.replace(LINK, '');
  return ['', 's', 'Ref', 'Refs'].some((suffix) => fields[stem + suffix] !== undefined);
}

/** The ends of a Usage. One that the Usage's scope cannot reach is reported here. */
function endsOf(trial: Trial, member: Member, key: string, holder: Manifest): Link[] {
  const { of, by } = mapOf(holder.spec);
  return Object.entries({ of, by }).flatMap(([end, stated]): Link[] => {
    const target = mapOf(stated);
    const field = mapOf(target.resourceRef).name ? 'resourceRef' : 'resourceSelector';
    const value = target[field];
    if (!isJsonObject(value)) return [];
    const kind = textOf(target.kind);
    const namespaced = trial.subject.platform.schemas.find(textOf(target.apiVersion), kind)?.namespaced;
    const isLocal = holder.kind === 'Usage' && holder.apiVersion.startsWith('protection.');
    const scope = { code: 'wrong-scope', key, path: ['spec', end] };
    // Only with `by` may it leave its namespace, and a reference must then state the empty one.
    const staysInside = by === undefined || (field === 'resourceRef' && value.namespace !== '');
    if (isLocal && namespaced === false && end === 'of' && staysInside) {
      const message = `${kind} is cluster-scoped, and this Usage points into its own namespace, so it protects nothing.`;
      trial.report({ ...scope, message, fix: 'Use a ClusterUsage.' }, member);
    } else if (!isLocal && namespaced === true) {
      const message = `${kind} is namespaced. A cluster-scoped ${holder.kind} cannot name a namespace, so it never finds it.`;
      trial.report({ ...scope, message, fix: 'Use a Usage of protection.crossplane.io in that namespace.' }, member);
    } else {
      const accepts = (object: Manifest): boolean => groupKindOf(object) === groupKindOf(target);
      return [{ key, holder, path: ['spec', end, field], value, accepts }];
    }
    return [];
  });
}

/** A name that no resource has, but which is plainly meant for a sibling. Any other may exist outside the request. */
function referenceFault(
  trial: Trial,
  { simulation }: Member,
  { value }: Link,
  siblings: readonly Sibling[],
): Symptom | undefined {
  const name = textOf(value.name);
  const isNamed = (object: Manifest): boolean => nameOf(object) === name;
  if (name === '' || siblings.some(([, object]) => isNamed(object))) return undefined;
  const isKey = (key: string): boolean => name === key || name === `${nameOf(simulation.request)}-${key}`;
  const [meant, object] = siblings.find(([key, it]) => isKey(key) || valueAt(it, EXTERNAL_NAME_PATH) === name) ?? [];
  if (meant === undefined || !object || trial.subject.platform.environment.some(isNamed)) return undefined;
  if (
    requestTree(simulation).some((it) =>
      [...it.simulation.resources.values()].some(({ stored }) => stored.kind === object.kind && isNamed(stored)),
    )
  )
    return undefined;
  return {
    code: 'unresolved-reference',
    message: `This reference takes the ${isKey(meant) ? 'key' : 'external name'} of "${meant}" for its name. That ${object.kind} has another metadata.name, so the reference never resolves.`,
    found: JSON.stringify(name),
    fix: 'Use the metadata.name of that resource, or a selector with matchControllerRef.',
  };
}

function selectorFault(trial: Trial, member: Member, link: Link, siblings: readonly Sibling[]): Symptom | undefined {
  const { holder, value, key, path } = link;
  const labels = mapOf(value.matchLabels);
  const namespace = textOf(value.namespace) || namespaceOf(holder);
  const selects = (object: Manifest): boolean =>
    hasLabels(object, labels) && (namespace === '' || [namespace, ''].includes(namespaceOf(object)));
  const matches = siblings.filter(([, object]) => selects(object));
  const word = kindWord(link);
  const likely = matches.filter(([, { kind }]) => kind.toLowerCase().endsWith(word.toLowerCase()));
  if (value.matchControllerRef !== true) {
    const own = Object.keys(labels).length > 0 ? matches : likely;
    const place = `selector ${key} ${formatPath(path)} ${JSON.stringify(labels)}`;
    if (own.length === 0 || member.keys.length > 0 || !trial.notes.isFirst(place)) return undefined;
    const isShared = (object: Manifest): boolean => selects(object) && own.some(([, { kind }]) => kind === object.kind);
    if (!twinResources(trial, Object.values(labels).map(textOf)).some(isShared)) return undefined;
    return {
      code: 'ambiguous-selector',
      message: `This selector matches "${own[0]?.[0]}" of other requests too, so it can resolve to theirs.`,
      found: JSON.stringify(labels),
      fix: 'Add matchControllerRef: true.',
    };
  }
  if (matches.length === 0) {
    const message = 'This selector matches no resource of the same request, so it never resolves.';
    const fix = 'Give the labels to the resource that is meant, and compose it whenever this one is composed.';
    return { code: 'unresolved-reference', message, found: JSON.stringify(labels), fix };
  }
  const schemas = trial.subject.platform.schemas;
  if (
    !matches.some(([, { kind }]) => kind.toLowerCase().includes(word.toLowerCase())) &&
    schemas.crdOf(groupOf(holder.apiVersion), word)
  ) {
    const message = `By its name, this selector is for a ${word}, and it matches none of the same request.`;
    return { code: 'unresolved-reference', severity: 'warning', message, found: JSON.stringify(labels) };
  }
  const exact = likely.filter(([, { kind }]) => kind.toLowerCase() === word.toLowerCase());
  const rivals = exact.length > 0 ? exact : likely;
  if (rivals.length < 2 || new Set(rivals.map(([, it]) => groupKindOf(it))).size > 1 || takesMany(trial, link))
    return undefined;
  return {
    code: 'ambiguous-selector',
    message: `This selector matches both "${rivals[0]?.[0]}" and "${rivals[1]?.[0]}", and Crossplane takes whichever it lists first.`,
    fix: 'Give the resource that is meant a label of its own, and add that to matchLabels.',
  };
}

/** The kind that a selector is for, or its last words. A CRD does not say, so for a managed resource it is a guess. */
function kindWord({ holder, path }: Link): string {
  if (isUsage(holder)) return textOf(valueAt(holder, [...path.slice(0, -1), 'kind']));
  const stem = String(path.at(-1)).replace(/(Id|Identifier|Arn|Name)?s?Selector$/, '');
  return stem.charAt(0).toUpperCase() + stem.slice(1);
}

/** Whether a selector may fill a list. One that fills a single field has a `…Ref` beside it. */
function takesMany({ subject }: Trial, { holder, path }: Link): boolean {
  if (isUsage(holder)) return false;
  const root = subject.platform.schemas.find(holder.apiVersion, holder.kind)?.schema;
  const reference = root && schemaAt(root, [...path.slice(0, -1), String(path.at(-1)).replace(LINK, 'Ref')]);
  return typeof reference !== 'object' || reference.type === 'array';
}
