// A small model of the cloud: what exists there, and so outlives an orphaning delete or a lost control plane.
import { isReferenced, statedName, type KindFacts } from '../../core/kinds/index.js';
import { mapOf, textOf, valueAt, type JsonObject } from '../../core/model/json.js';
import { groupKindOf, nameOf, namespaceOf, type Manifest } from '../../core/model/objects.js';
import type { Live } from '../reconcile/live.js';

export interface CloudResource {
  readonly group: string;
  readonly kind: string;
  /** Its name in the cloud. */
  readonly name: string;
  /** Its external name: the same, unless the cloud assigns one. */
  readonly id: string;
  /** The `spec.forProvider` that the provider last accepted, with the values that the cloud has chosen. */
  readonly parameters: JsonObject;
  /** The password that the provider last set, which may not be the one that it publishes. */
  readonly password?: string;
}

/** The resources in the simulated cloud. It never changes: creating or deleting one gives a new `Cloud`. */
export class Cloud {
  readonly #entries: ReadonlyMap<string, CloudResource>;
  /** The latest changes lie on top of the entries, so that a change does not copy a large cloud. */
  readonly #latest: ReadonlyMap<string, CloudResource | undefined>;

  constructor(
    entries: ReadonlyMap<string, CloudResource> = new Map(),
    latest: ReadonlyMap<string, CloudResource | undefined> = new Map(),
  ) {
    [this.#entries, this.#latest] = [entries, latest];
  }

  get resources(): CloudResource[] {
    return [...this.#merged(this.#latest).values()];
  }

  get(key: string): CloudResource | undefined {
    return this.#latest.has(key) ? this.#latest.get(key) : this.#entries.get(key);
  }

  /** Whether any resource passes the test. */
  some(test: (resource: CloudResource) => boolean): boolean {
    for (const [key, resource] of this.#entries) if (test(resource) && !this.#latest.has(key)) return true;
    return [...this.#latest.values()].some((resource) => resource && test(resource));
  }

  with(key: string, resource: CloudResource | undefined): Cloud {
    const latest = new Map(this.#latest).set(key, resource);
    return latest.size ** 2 > this.#entries.size ? new Cloud(this.#merged(latest)) : new Cloud(this.#entries, latest);
  }

  #merged(latest: ReadonlyMap<string, CloudResource | undefined>): Map<string, CloudResource> {
    const entries = new Map(this.#entries);
    for (const [key, resource] of latest) {
      if (resource) entries.set(key, resource);
      else entries.delete(key);
    }
    return entries;
  }
}

export function cloudKeyOf(object: Manifest, id: string, facts: KindFacts, request: Manifest): string {
  // Some names are unique only within a parent, such as a logical database within its server.
  const parents = (facts.assignsId ? [] : (facts.name?.uniqueWithin ?? [])).map((field) =>
    // A reference finds a sibling, which belongs to this request.
    isReferenced(object, field)
      ? `${namespaceOf(request)}/${nameOf(request)}`
      : textOf(valueAt(object, field.split('.'))),
  );
  return `${groupKindOf(object)} ${parents.join('/')} ${id}`;
}

/** Whether another resource has this name. The cloud refuses that also where it assigns the ids. */
export function isNameTaken(cloud: Cloud, object: Manifest, facts: KindFacts): boolean {
  const name = facts.assignsId ? statedName(object, facts) : undefined;
  if (name === undefined || facts.name?.field === undefined) return false;
  const parents = (facts.name.uniqueWithin ?? []).map((field) => field.split('.'));
  return cloud.some(
    (other) =>
      other.name === name.name &&
      other.kind === object.kind &&
      other.group === facts.group &&
      parents.every((path) => valueAt({ spec: { forProvider: other.parameters } }, path) === valueAt(object, path)),
  );
}

export function cloudNameOf(object: Manifest, facts: KindFacts): string {
  return statedName(object, facts)?.name ?? nameOf(object);
}

export function policyAllows(object: JsonObject, action: 'Create' | 'Update' | 'Delete' | 'LateInitialize'): boolean {
  const { managementPolicies: policies, deletionPolicy } = mapOf(object.spec);
  if (Array.isArray(policies) && !policies.includes('*')) return policies.includes(action);
  return action !== 'Delete' || deletionPolicy !== 'Orphan';
}

/** Whether deleting this managed resource leaves the cloud's resource in place. */
export function orphansOnDelete(object: JsonObject): boolean {
  return !policyAllows(object, 'Delete');
}

/** What deleting a composed resource does in the cloud. */
export function fateOf({ stored }: Live): 'deleted' | 'orphaned' | 'stuck' {
  if (orphansOnDelete(stored)) return 'orphaned';
  const parameters = mapOf(mapOf(stored.spec).forProvider);
  const guarded =
    parameters.deletionProtection === true || mapOf(parameters.settings).deletionProtectionEnabled === true;
  return guarded ? 'stuck' : 'deleted';
}

export function afterDeleting(cloud: Cloud, live: Live): Cloud {
  const key = live.report?.cloudKey;
  return key !== undefined && fateOf(live) === 'deleted' ? cloud.with(key, undefined) : cloud;
}
