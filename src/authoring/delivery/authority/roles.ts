import type { Finding } from '../../../core/findings/finding.js';
import { sortedSet, type JsonObject } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import type { CompiledProduct } from '../../compile/compiled-product.js';
import type { Needs } from '../packages/resolve.js';
import { requestResource, rulesFor, type GroupResource } from '../products.js';
import { badSetting, type Settings } from '../settings.js';
import { KEEP, syncAnnotations, WAVE } from '../sync.js';

/** Namespace label: the team that a namespace belongs to. */
export const TEAM_LABEL = 'airframe/team';

const RBAC = 'rbac.authorization.k8s.io';
const READ = ['get', 'list', 'watch'];
const EDIT = [...READ, 'create', 'update', 'patch'];

type Role = 'curator' | 'requester' | 'viewer';

const resourcesOf = (group: string, ...plurals: string[]): GroupResource[] =>
  plurals.map((plural) => ({ group, plural }));

/** No role reaches a Secret or a request's status, and none deletes an XRD. */
export function roles(products: readonly CompiledProduct[], needs: Needs, settings: Settings): Manifest[] {
  const requests = products.map(requestResource);
  const authored = resourcesOf(
    'apiextensions.crossplane.io',
    'compositeresourcedefinitions',
    'compositions',
    'environmentconfigs',
  );
  const inspected = [
    ...requests,
    ...needs.managed,
    ...resourcesOf('apiextensions.crossplane.io', 'compositionrevisions', 'managedresourceactivationpolicies'),
    ...resourcesOf('pkg.crossplane.io', 'functionrevisions', 'functions', 'providerrevisions', 'providers'),
    ...resourcesOf('protection.crossplane.io', 'usages'),
  ];
  return [
    role('curator', [...rulesFor(authored, { verbs: EDIT }), ...rulesFor(inspected, { verbs: READ })]),
    role('requester', rulesFor(requests, { verbs: [...EDIT, 'delete'] })),
    role('viewer', rulesFor(requests, { verbs: READ })),
    ...binding('airframe-curators', 'curator', settings.curators),
    ...binding('airframe-viewers', 'viewer', settings.viewers),
    ...binding('airframe-break-glass', 'requester', settings.policies?.breakGlass),
  ];
}

export function teamNamespaces(settings: Settings, findings: Finding[]): Manifest[] {
  const owners = new Map([
    [settings.argoCdNamespace, 'Argo CD'],
    [settings.crossplaneNamespace, 'Crossplane'],
  ]);
  return Object.entries(settings.teams ?? {}).flatMap(([team, { namespaces }]) =>
    Object.entries(namespaces).map(([name, labels]) => {
      const owner = name.startsWith('kube-') ? 'Kubernetes' : owners.get(name);
      if (owner !== undefined) {
        findings.push(badSetting(['teams', team, 'namespaces', name], `This namespace belongs to ${owner}.`));
      }
      owners.set(name, `the team ${team}`);
      const annotations = syncAnnotations(WAVE.groundwork, KEEP);
      const metadata = { name, labels: { ...labels, [TEAM_LABEL]: team }, annotations };
      return { apiVersion: 'v1', kind: 'Namespace', metadata };
    }),
  );
}

export function teamBindings({ teams = {} }: Settings): Manifest[] {
  return Object.values(teams).flatMap(({ namespaces, requesters, viewers }) =>
    Object.keys(namespaces).flatMap((name) => [
      ...binding('airframe-requesters', 'requester', requesters, name),
      ...binding('airframe-viewers', 'viewer', viewers, name),
    ]),
  );
}

function role(name: Role, rules: JsonObject[]): Manifest {
  return {
    apiVersion: `${RBAC}/v1`,
    kind: 'ClusterRole',
    metadata: { name: `airframe-${name}`, annotations: syncAnnotations(WAVE.groundwork) },
    ...(rules.length > 0 && { rules }),
  };
}

function binding(name: string, to: Role, groups: readonly string[] = [], namespace?: string): Manifest[] {
  if (groups.length === 0) return [];
  return [
    {
      apiVersion: `${RBAC}/v1`,
      kind: namespace === undefined ? 'ClusterRoleBinding' : 'RoleBinding',
      metadata: { name, ...(namespace !== undefined && { namespace }), annotations: syncAnnotations(WAVE.groundwork) },
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: `airframe-${to}` },
      subjects: sortedSet(groups).map((group) => ({ apiGroup: RBAC, kind: 'Group', name: group })),
    },
  ];
}
