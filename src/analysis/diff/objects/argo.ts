// What Argo CD syncs, from where, and what it may delete.
import type { FieldChange } from '../../../core/model/differences.js';
import { jsonEqual, valueAt, type Json } from '../../../core/model/json.js';
import { nameOf, type Manifest } from '../../../core/model/objects.js';
import { clusterOfApplication } from '../../clusters/applications.js';
import { always, type FieldRule, type Inventories, type Judgement, type KindRules } from './change.js';
import { listAt, nameFirst, textAt, textsAt, without } from './lists.js';

const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
const DESTRUCTIVE = ['Replace=true', 'Force=true'];
const MOVED = 'Argo CD prunes whatever the new place lacks, and syncs whatever it holds.';
const FROZEN: Judgement = {
  grade: 'frozen',
  message: 'Argo CD no longer syncs it, so what is merged does not arrive.',
};

/** How firmly the options keep an object from being pruned or deleted. */
function protection(options: readonly string[], action: string): number {
  return options.includes(`${action}=false`) ? 2 : Number(options.includes(`${action}=confirm`));
}

function compareSyncOptions(before: readonly string[], after: readonly string[]): Judgement | undefined {
  const [prunes, deletes] = ['Prune', 'Delete'].map((action) => protection(after, action) < protection(before, action));
  const losses = [
    prunes ? 'Argo CD may prune what is removed from Git.' : [],
    deletes ? 'Deleting the Application may delete what it synced.' : [],
    without(after, before).some((it) => DESTRUCTIVE.includes(it)) ? 'Argo CD may delete and recreate on a sync.' : [],
  ].flat();
  if (losses.length > 0) return { grade: 'unprotected', message: losses.join(' ') };
  const others = [...without(after, before), ...without(before, after)].filter((it) => !/^(Prune|Delete)=/.test(it));
  return others.length === 0 ? { grade: 'updated', message: 'It keeps all its protection from pruning.' } : undefined;
}

/** Judges Argo CD's annotations, which an object of any kind can carry. */
export function judgeSyncAnnotation({ path, from, to }: FieldChange): Judgement | undefined {
  const optionsIn = (text: Json | undefined): string[] =>
    textAt(text)
      .split(',')
      .map((option) => option.trim())
      .filter(Boolean);
  const key = path.at(-1);
  if (key === SYNC_OPTIONS) return compareSyncOptions(optionsIn(from), optionsIn(to));
  if (key === 'argocd.argoproj.io/skip-reconcile' && to !== undefined && to !== 'false') return FROZEN;
  if (key === 'argocd.argoproj.io/hook' && to === 'Skip') {
    return { grade: 'frozen', message: 'Argo CD no longer applies this object.' };
  }
  if (to !== undefined && (key === 'argocd.argoproj.io/hook' || key === 'helm.sh/hook')) {
    return { grade: 'unprotected', message: 'Argo CD deletes a hook before it creates it again, on every sync.' };
  }
  return undefined;
}

const compareSources: FieldRule = ({ from, to }, _, { head }) => {
  const [before, after] = [[from ?? []].flat(), [to ?? []].flat()];
  const places = (sources: Json[]): Json[] => sources.map((it) => ({ ...(it as object), targetRevision: null }));
  const isPlatform = clusterOfApplication(nameOf(head)) !== undefined;
  if (isPlatform && jsonEqual(places(before), places(after))) {
    if (new Set(after.map((source) => textAt(source, 'targetRevision'))).size > 1) {
      return {
        grade: 'undecided',
        message: 'The cluster would take some files from one revision, and others from another.',
      };
    }
    return { grade: 'simulated', message: 'The cluster moves to another revision, which is compared with its last.' };
  }
  return { grade: 'moved', message: MOVED };
};

export const APPLICATION_RULES: KindRules = {
  added(application, { head }) {
    const project = textAt(application, 'spec', 'project');
    const isPlatform = clusterOfApplication(nameOf(application).replace(/\.bootstrap$/, '')) !== undefined;
    if (project === 'default' || (clusterOfApplication(project) !== undefined && !isPlatform)) {
      return { grade: 'loosened', message: `It may sync all that the project ${project} admits, which is no team's.` };
    }
    return head.has('AppProject', project) ? { grade: 'created', message: 'A new Application.' } : undefined;
  },
  removed: (application) => ({
    grade: 'removed',
    message:
      listAt(application, 'metadata', 'finalizers').length > 0
        ? 'Its finalizer deletes what it synced.'
        : 'What it synced stays in the cluster, and no longer follows Git.',
  }),
  fields: {
    'spec.source': compareSources,
    'spec.sources': compareSources,
    'spec.destination': always('moved', 'Requests without a namespace are pruned, and created in the new place.'),
    'spec.project': always('loosened', 'Another project decides what the Application may sync.'),
    'spec.syncPolicy.syncOptions': ({ from, to }) => compareSyncOptions(textsAt(from), textsAt(to)),
    'spec.syncPolicy.retry': always('updated', 'This only changes how a failed sync is tried again.'),
    'spec.syncPolicy.automated.prune': ({ to }) =>
      to === true
        ? { grade: 'unprotected', message: 'Argo CD now prunes without being asked.' }
        : { grade: 'frozen', message: 'What is removed from Git now stays in the cluster.' },
    'spec.syncPolicy.automated.enabled': ({ to }) => (to === false ? FROZEN : undefined),
    'spec.ignoreDifferences': ({ from, to }) =>
      without(listAt(to), listAt(from)).length > 0
        ? {
            grade: 'frozen',
            message: 'A difference in these fields, in Git or in the cluster, no longer starts a sync.',
          }
        : undefined,
    'spec.syncPolicy.automated.allowEmpty': ({ to }) =>
      to === true ? { grade: 'unprotected', message: 'Argo CD now prunes even if that leaves nothing.' } : undefined,
    'spec.syncPolicy.automated.selfHeal': ({ to }, _, { head }) => {
      if (!valueAt(head, ['spec', 'syncPolicy', 'automated'])) return FROZEN;
      return to === true ? undefined : { grade: 'loosened', message: 'An edit by hand is no longer undone.' };
    },
    'metadata.finalizers': ({ from, to }) =>
      without(textsAt(to), textsAt(from)).length > 0
        ? { grade: 'unprotected', message: 'Deleting the Application now deletes what it synced.' }
        : undefined,
  },
};

const show = (items: readonly Json[]): string =>
  nameFirst(items.map((item) => (typeof item === 'string' ? item : JSON.stringify(item))));

/** A list of what a project admits. `isExpected` names the entries that come with something new in `dist/`. */
function allowList(isExpected: (entry: Json, all: Inventories, project: Manifest) => boolean): FieldRule {
  return ({ path, from, to }, all, { base: project }) => {
    const [gained, lost] = [without(listAt(to), listAt(from)), without(listAt(from), listAt(to))];
    if (path.at(-1) === 'namespaceResourceWhitelist' && listAt(to).length === 0 && lost.length > 0) {
      return { grade: 'loosened', message: 'Without this list the project admits every namespaced kind.' };
    }
    const more = gained.filter((entry) => !isExpected(entry, all, project));
    if (more.length > 0) return { grade: 'loosened', message: `The project now also admits ${show(more)}.` };
    if (lost.length > 0) return { grade: 'not-judged', message: `A sync fails if it still has ${show(lost)}.` };
    return {
      grade: 'updated',
      message: gained.length > 0 ? `It admits the new ${show(gained)}.` : 'It admits the same.',
    };
  };
}

const kindList = allowList((entry, { base, head }, project) => {
  const [group, kind] = [textAt(entry, 'group'), textAt(entry, 'kind')];
  if (head.offers(group, kind)) return !base.offers(group, kind);
  const isPlatform = clusterOfApplication(nameOf(project)) !== undefined;
  return isPlatform && head.holdsKind(group, kind) && !base.holdsKind(group, kind);
});

const denyList: FieldRule = ({ from, to }) => {
  const lost = without(listAt(from), listAt(to));
  return lost.length > 0 ? { grade: 'loosened', message: `The project no longer refuses ${show(lost)}.` } : undefined;
};

/** A new team's project admits only products, and only into namespaces of `dist/` that no other team has. */
function judgeNewProject(project: Manifest, { base, head }: Inventories): Judgement {
  const teamOf = (it: Manifest): string => nameOf(it).replace(/\.[^.]*$/, '');
  const namespacesOf = (it: Manifest): string[] =>
    listAt(it, 'spec', 'destinations').map((to) => textAt(to, 'namespace'));
  const created: Judgement = { grade: 'created', message: 'A new project.' };
  if (clusterOfApplication(nameOf(project)) !== undefined) return created;
  const taken = (isOwn: boolean): string[] =>
    base
      .ofKind('AppProject')
      .filter((it) => (teamOf(it) === teamOf(project)) === isOwn)
      .flatMap(namespacesOf);
  const [own, foreign] = [taken(true), taken(false)];
  const kinds = listAt(project, 'spec', 'namespaceResourceWhitelist');
  const more = [
    ...namespacesOf(project)
      .filter((it) => !own.includes(it) && (foreign.includes(it) || !head.has('Namespace', it)))
      .map((it) => `the namespace ${it}`),
    ...(kinds.length === 0 ? ['every namespaced kind'] : []),
    ...[...kinds, ...listAt(project, 'spec', 'clusterResourceWhitelist')].filter(
      (it) => !head.offers(textAt(it, 'group'), textAt(it, 'kind')),
    ),
  ];
  return more.length > 0 ? { grade: 'loosened', message: `The new project admits ${show(more)}.` } : created;
}

export const PROJECT_RULES: KindRules = {
  added: judgeNewProject,
  removed: always('removed', 'Its Applications can no longer sync.'),
  fields: {
    'spec.description': always('updated', 'Only the description changes.'),
    'spec.sourceRepos': allowList(() => false),
    'spec.destinations': allowList((entry, { base, head }, project) => {
      const namespace = textAt(entry, 'namespace');
      const servers = listAt(project, 'spec', 'destinations').map((known) => textAt(known, 'server'));
      const isNew = head.has('Namespace', namespace) && !base.has('Namespace', namespace);
      return isNew && servers.includes(textAt(entry, 'server'));
    }),
    'spec.clusterResourceWhitelist': kindList,
    'spec.namespaceResourceWhitelist': kindList,
    'spec.clusterResourceBlacklist': denyList,
    'spec.namespaceResourceBlacklist': denyList,
  },
  rest: always('undecided', 'Airframe cannot tell whether the project now admits more.'),
};
