import type { JsonObject } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import type { CompiledProduct } from '../../compile/compiled-product.js';
import { BOOTSTRAP_PREFIX, ENVIRONMENT_PREFIX } from '../../../core/project-paths.js';
import { IN_TEAM_NAMESPACES } from '../files.js';
import { isNamespaced } from '../products.js';
import type { TeamProps } from '../props.js';
import type { Settings } from '../settings.js';
import { KEEP, LATE_KIND, syncAnnotations, WAVE } from '../sync.js';

export interface GroupKind {
  readonly group: string;
  readonly kind: string;
}

const API_VERSION = 'argoproj.io/v1alpha1';
const THIS_CLUSTER = 'https://kubernetes.default.svc';
const RETRIES_FOR_AN_HOUR = 120;
const UNLIMITED = -1;

interface Role {
  /** Those of the Application as an object that is synced itself. */
  readonly syncOptions: readonly string[];
  readonly serverSideDiff: boolean;
}

const OF_PLATFORM: Role = { syncOptions: KEEP, serverSideDiff: true };
// A server-side diff is a dry run, which fails when the API server refuses one edit. Argo CD then applies nothing of
// that commit, and from its next refresh on shows every request as Synced.
const OF_TEAM: Role = { syncOptions: [], serverSideDiff: false };

const kindsOf = (group: string, ...kinds: string[]): GroupKind[] => kinds.map((kind) => ({ group, kind }));

// All that a control plane can hold, not only what this one does: a cluster may run an older revision than its project.
const CLUSTER_KINDS = [
  ...kindsOf('', 'Namespace'),
  ...kindsOf('*', 'ClusterProviderConfig'),
  ...kindsOf('admissionregistration.k8s.io', 'ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding'),
  ...kindsOf('apiextensions.crossplane.io', 'CompositeResourceDefinition', 'Composition', 'EnvironmentConfig'),
  ...kindsOf('apiextensions.crossplane.io', 'ManagedResourceActivationPolicy'),
  ...kindsOf('pkg.crossplane.io', 'DeploymentRuntimeConfig', 'Function', 'ImageConfig', 'Provider'),
  ...kindsOf('rbac.authorization.k8s.io', 'ClusterRole', 'ClusterRoleBinding'),
];
const NAMESPACED_KINDS = [
  ...kindsOf('', 'ConfigMap'),
  ...kindsOf('argoproj.io', 'AppProject', 'Application'),
  ...kindsOf('rbac.authorization.k8s.io', 'RoleBinding'),
];

/**
 * The platform's project and Applications, and one more Application that keeps all of these in step with the main
 * branch. An Application that synced itself could never be moved off a tag, nor pinned to a commit.
 */
export function bootstrap(
  settings: Settings,
  environment: string,
  revision: string,
  own: readonly GroupKind[],
): Manifest[] {
  const { repoUrl: repoURL, path, branch, argoCdNamespace: namespace } = settings;
  const project = `airframe-${environment}`;
  const source = (targetRevision: string, directory: JsonObject): JsonObject => ({
    repoURL,
    path,
    targetRevision,
    directory,
  });
  const common = { project, destination: { server: THIS_CLUSTER, namespace }, syncPolicy: syncPolicy() };
  const whitelist = (kinds: readonly GroupKind[]): JsonObject[] => [
    ...new Map([...kinds, ...own].map(({ group, kind }) => [`${group}/${kind}`, { group, kind }])).values(),
  ];
  return [
    {
      apiVersion: API_VERSION,
      kind: 'AppProject',
      metadata: { name: project, namespace, annotations: syncAnnotations(WAVE.groundwork, KEEP) },
      spec: {
        sourceRepos: [repoURL],
        destinations: [{ server: THIS_CLUSTER, namespace: '*' }],
        clusterResourceWhitelist: whitelist(CLUSTER_KINDS),
        namespaceResourceWhitelist: whitelist(NAMESPACED_KINDS),
      },
    },
    application(`${project}.bootstrap`, namespace, OF_PLATFORM, {
      ...common,
      source: source(branch, { include: `${BOOTSTRAP_PREFIX}${environment}.k8s.yaml` }),
    }),
    application(project, namespace, OF_PLATFORM, {
      ...common,
      // Two sources, so that no list of the other environments has to match the revision.
      sources: [
        source(revision, {
          include: '*.yaml',
          exclude: `{${BOOTSTRAP_PREFIX}*,${ENVIRONMENT_PREFIX}*,${IN_TEAM_NAMESPACES}*}`,
        }),
        source(revision, { include: `${ENVIRONMENT_PREFIX}${environment}.k8s.yaml` }),
      ],
    }),
    // While a deleted namespace terminates, self-heal retries only what it held, and takes no new commit. Here that
    // holds up nothing else, and ends once the Application above has made the namespace again.
    application(`${project}.team-namespaces`, namespace, OF_PLATFORM, {
      ...common,
      source: source(revision, { include: `${IN_TEAM_NAMESPACES}*.yaml` }),
      syncPolicy: syncPolicy({ allowEmpty: true, retries: UNLIMITED }),
    }),
  ];
}

/** A project that admits only requests, in the team's namespaces, and the Application that syncs them. */
export function teamApplication(
  settings: Settings,
  environment: string,
  [team, props]: [string, TeamProps],
  products: readonly CompiledProduct[],
): Manifest[] {
  const { argoCdNamespace: namespace } = settings;
  const { repoUrl: repoURL = settings.repoUrl, path = `requests/${team}` } = props;
  const { targetRevision = repoURL === settings.repoUrl ? settings.branch : 'HEAD' } = props;
  const name = `${team}.${environment}`;
  const kinds = products.filter(isNamespaced).map(({ xrd }) => ({ group: xrd.spec.group, kind: xrd.spec.names.kind }));
  const destinations = Object.keys(props.namespaces).map((own) => ({ server: THIS_CLUSTER, namespace: own }));
  return [
    {
      apiVersion: API_VERSION,
      kind: 'AppProject',
      // An Application that arrives before its project stays Unknown until Argo CD next polls.
      metadata: { name, namespace, annotations: syncAnnotations(WAVE.compositions) },
      spec: {
        sourceRepos: [repoURL],
        destinations,
        // Argo CD drops an empty whitelist, and without one it admits every kind.
        ...(kinds.length > 0
          ? { namespaceResourceWhitelist: kinds }
          : { namespaceResourceBlacklist: [{ group: '*', kind: '*' }] }),
      },
    },
    application(name, namespace, OF_TEAM, {
      project: name,
      // The project must admit the Application's own destination. A request that names no namespace goes there.
      destination: { ...destinations[0] },
      source: {
        repoURL,
        path: `${path.replace(/\/+$/, '')}/${environment}`,
        targetRevision,
        directory: { recurse: true, include: '{*.yaml,*.yml}' },
      },
      // A refused prune ends the sync, so prunes come last. They wait for the health of whatever was applied before
      // them, so only the requests that changed are applied.
      syncPolicy: syncPolicy({ allowEmpty: true, options: [LATE_KIND, 'PruneLast=true', 'ApplyOutOfSyncOnly=true'] }),
    }),
  ];
}

/** No finalizer and `Delete=false`: deleting an Application deletes nothing that it synced. */
function application(name: string, namespace: string, role: Role, spec: JsonObject): Manifest {
  const annotations = {
    ...syncAnnotations(WAVE.teams, role.syncOptions),
    'argocd.argoproj.io/compare-options': `ServerSideDiff=${role.serverSideDiff}`,
  };
  return { apiVersion: API_VERSION, kind: 'Application', metadata: { name, namespace, annotations }, spec };
}

interface SyncPolicy {
  readonly allowEmpty?: true;
  readonly options?: readonly string[];
  readonly retries?: number;
}

/** A sync that is being retried reads a new commit only at its next attempt, so the attempts stay close together. */
function syncPolicy({ allowEmpty, options = [], retries = RETRIES_FOR_AN_HOUR }: SyncPolicy = {}): JsonObject {
  return {
    automated: { prune: true, selfHeal: true, ...(allowEmpty && { allowEmpty }) },
    syncOptions: ['ServerSideApply=true', 'Delete=false', ...options],
    retry: { limit: retries, refresh: true, backoff: { duration: '2s', factor: 2, maxDuration: '30s' } },
  };
}
