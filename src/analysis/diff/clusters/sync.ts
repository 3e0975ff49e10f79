// What stands between Git and a cluster: Argo CD's projects, the admission policies, and objects that two files define.
import { denyingPolicies } from '../../../apiserver/admission-policies.js';
import { asServed, SchemaRegistry, scopeOf } from '../../../apiserver/schema/index.js';
import type { Finding } from '../../../core/findings/finding.js';
import { isManifest, type Document } from '../../../core/manifests/index.js';
import { jsonEqual, merged, withValue, type JsonObject } from '../../../core/model/json.js';
import { annotationsOf, groupKindOf, nameOf, namespaceOf, type Manifest } from '../../../core/model/objects.js';
import { LoadedPlatform } from '../../../simulator/index.js';
import type { Installed } from '../../../simulator/platform/load.js';
import type { DistFile } from '../../clusters/cluster.js';
import { projectOf, projectRefusal } from '../../clusters/projects.js';
import { compositionIfNew } from '../effects/binding.js';
import { defaulted } from '../effects/run.js';
import { fingerprint } from '../fingerprint.js';
import { judgeSyncAnnotation } from '../objects/argo.js';
import { isBlocking, type Judgement, type ObjectChange } from '../objects/change.js';
import type { Sides } from '../sides.js';

/** An object that a cluster syncs. */
export interface Synced {
  readonly object: Manifest;
  readonly file: string;
  readonly application: string;
}

/** All that a cluster syncs on one side of the change. */
export interface SyncedState {
  readonly platform: readonly Synced[];
  readonly requests: readonly Synced[];
  readonly installed: Installed;
}

/** `cause` stands for what is in the way. Unlike the message, it is part of the id. */
type Obstacle = Synced & Judgement & { readonly cause: string };

export function syncedIn(documents: readonly Document[], application: string, file?: string): Synced[] {
  return documents.flatMap(({ value, file: own }) =>
    isManifest(value) ? { object: value, file: file ?? own, application } : [],
  );
}

/** The objects of a cluster's `dist/`. Its Applications share one project, so the main one stands for all. */
export function platformObjects(cluster: string, files: readonly DistFile[]): Synced[] {
  return files.flatMap(({ name, documents }) => syncedIn(documents, `airframe-${cluster}`, name));
}

const identityOf = ({ object }: Synced): string => [groupKindOf(object), namespaceOf(object), nameOf(object)].join(' ');
const byIdentity = (all: readonly Synced[]): Map<string, Synced> => new Map(all.map((it) => [identityOf(it), it]));

/** What the change newly puts in the way of a sync. What was in the way before does not block again. */
export function syncObstacles(states: Sides<SyncedState>): ObjectChange[] {
  const standing = (state: SyncedState): Obstacle[] => [...refusedByProjects(state), ...definedTwice(state)];
  const keyOf = (obstacle: Obstacle): string => `${identityOf(obstacle)} ${obstacle.cause}`;
  const known = new Set(standing(states.base).map(keyOf));
  const [before, after] = [states.base, states.head].map((it) => byIdentity([...it.platform, ...it.requests]));
  return [
    ...standing(states.head).filter((obstacle) => !known.has(keyOf(obstacle))),
    ...changedHands(states),
    ...newlyAnnotated(states),
    ...refusedByPolicies(states),
  ].map((obstacle): ObjectChange => {
    const { object, file, grade, message, fix } = obstacle;
    const identity = identityOf(obstacle);
    const action = !before?.has(identity) ? 'added' : after?.has(identity) ? 'changed' : 'removed';
    const id = fingerprint(grade, [object, action, obstacle.cause]);
    const [name, namespace] = [nameOf(object), namespaceOf(object) || undefined];
    return { id, grade, message, fix, action, apiVersion: object.apiVersion, kind: object.kind, name, namespace, file };
  });
}

/** Tries requests from `--checkout` as new ones. Each may be live already, so a refusal is only a warning. */
export function checkoutRefusals(cluster: string, state: SyncedState): Finding[] {
  if (state.requests.length === 0) return [];
  const given = new Set(state.requests.map(({ object }) => object));
  return [
    ...refusedByProjects(state).filter(({ object }) => given.has(object)),
    ...refusedByPolicies({ base: { ...state, requests: [] }, head: state }),
  ].map(({ object, file, message, fix }) => ({
    severity: 'warning',
    code: 'checkout-not-admitted',
    where: [cluster, file, `${object.kind} ${nameOf(object)}`],
    message: `Tried as a new object: ${message}`,
    fix,
  }));
}

function refusedByProjects({ platform, requests }: SyncedState): Obstacle[] {
  const [all, objects] = [[...platform, ...requests], platform.map(({ object }) => object)];
  const applications = new Set(all.map(({ application }) => application));
  const projects = new Map([...applications].map((name) => [name, projectOf(objects, name)]));
  return all.flatMap((synced): Obstacle[] => {
    const project = projects.get(synced.application);
    const refusal = project && projectRefusal(project, synced.object);
    if (refusal === undefined) return [];
    const message = `${refusal} Every sync of ${synced.application} fails for as long as it holds this object.`;
    return [
      {
        ...synced,
        grade: 'refused',
        cause: synced.application,
        message,
        fix: 'Move the object to where it is admitted, or remove it.',
      },
    ];
  });
}

function definedTwice({ platform }: SyncedState): Obstacle[] {
  const last = byIdentity(platform);
  return platform.flatMap((synced): Obstacle[] => {
    const other = last.get(identityOf(synced));
    if (!other || nameOf(synced.object) === '' || jsonEqual(other.object, synced.object)) return [];
    const message = `The cluster also gets it from ${other.file}, with other content. Argo CD applies only one of the two.`;
    return [
      {
        ...synced,
        grade: 'undecided',
        cause: JSON.stringify([synced.object, other.object]),
        message,
        fix: 'Remove or rename one.',
      },
    ];
  });
}

function changedHands({ base, head }: Sides<SyncedState>): Obstacle[] {
  const [before, applications] = [byIdentity(base.requests), new Set(head.requests.map((it) => it.application))];
  const kept = new Set(head.requests.map((it) => `${it.application} ${identityOf(it)}`));
  for (const { object } of head.platform) if (object.kind === 'Application') applications.add(nameOf(object));
  return head.requests.flatMap((synced): Obstacle[] => {
    const former = before.get(identityOf(synced))?.application;
    if (former === undefined || !applications.has(former) || kept.has(`${former} ${identityOf(synced)}`)) return [];
    const message = `It goes from the Application ${former} to ${synced.application}. If the first syncs first, it prunes the object.`;
    return [{ ...synced, grade: 'moved', cause: former, message }];
  });
}

/** A request that becomes a hook, or is replaced by force, is deleted with its resources although Git still has it. */
function newlyAnnotated({ base, head }: Sides<SyncedState>): Obstacle[] {
  const before = byIdentity(base.requests);
  return head.requests.flatMap((synced) => {
    const earlier = annotationsOf(before.get(identityOf(synced))?.object ?? {});
    return Object.entries(annotationsOf(synced.object)).flatMap(([key, to]): Obstacle[] => {
      const judgement = earlier[key] === to ? undefined : judgeSyncAnnotation({ path: [key], to });
      if (!judgement || !isBlocking(judgement)) return [];
      return [{ ...synced, ...judgement, cause: key, fix: `Remove the annotation ${key}.` }];
    });
  });
}

/** Tries each request that the change adds, edits or removes against the policies, as Argo CD's controller. */
function refusedByPolicies({ base, head }: Sides<SyncedState>): Obstacle[] {
  const objects = head.platform.map(({ object }) => object);
  const policies = denyingPolicies(objects);
  const [before, after] = [byIdentity(base.requests), byIdentity(head.requests)];
  const edited = [...new Map([...before, ...after])].filter(
    ([identity]) => !jsonEqual(before.get(identity)?.object, after.get(identity)?.object),
  );
  if (policies.length === 0 || edited.length === 0) return [];
  const [earlier, platform] = [platformWith(base.installed), platformWith(head.installed)];
  const ofKind = (kind: string): Manifest[] => objects.filter((object) => object.kind === kind);
  const namespaces = new Map(ofKind('Namespace').map((it) => [nameOf(it), it]));
  const [argoCd = 'argocd'] = ofKind('Application').map(namespaceOf).filter(Boolean);
  const username = `system:serviceaccount:${argoCd}:argocd-application-controller`;
  return edited.flatMap(([identity, synced]): Obstacle[] => {
    const [old, next] = [before.get(identity)?.object, after.get(identity)?.object];
    const plural = platform.xrdOf(synced.object)?.spec.names.plural;
    const bound = old ? boundFields(earlier, old) : {};
    const [oldObject, object] = [old && stored(earlier, old, bound), next && stored(platform, next, bound)];
    // The simulation reports a request that its schema refuses, and such a request never reaches a policy.
    if (plural === undefined || (next && !object) || !(object ?? oldObject)) return [];
    const write = { object, oldObject, plural, username, namespace: namespaces.get(namespaceOf(synced.object)) };
    return policies
      .flatMap((judge) => judge(write) ?? [])
      .map(({ policy, isCertain, message }) => ({
        ...synced,
        cause: policy,
        grade: isCertain ? 'refused' : 'not-judged',
        message: isCertain
          ? `The admission policy ${policy} refuses this, so the sync of ${synced.application} fails. ${message}`
          : `Airframe cannot tell whether the admission policy ${policy} lets this through. ${message}`,
      }));
  });
}

function platformWith(installed: Installed): LoadedPlatform {
  return new LoadedPlatform({
    ...installed,
    schemas: new SchemaRegistry({ xrds: asServed(installed.xrds, installed.compositions) }),
  });
}

/** What Crossplane has written into the spec of a live request, which stays when Git leaves it out. */
function boundFields(platform: LoadedPlatform, request: Manifest): JsonObject {
  const [xrd, name] = [platform.xrdOf(request), compositionIfNew(platform, request)];
  if (!xrd || name === undefined) return {};
  const matchLabels = xrd.spec.defaultCompositionRevisionSelector?.matchLabels;
  const fields = { compositionRef: { name }, ...(matchLabels && { compositionRevisionSelector: { matchLabels } }) };
  return withValue({}, scopeOf(xrd) === 'LegacyCluster' ? ['spec'] : ['spec', 'crossplane'], fields);
}

function stored(platform: LoadedPlatform, request: Manifest, bound: JsonObject): Manifest | undefined {
  return defaulted(platform, merged(bound, request) as Manifest);
}
