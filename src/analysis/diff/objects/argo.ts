// What Argo CD syncs, from where, and what it may delete.
import type { FieldChange } from '../../../core/model/differences.js';
import { jsonEqual, type Json } from '../../../core/model/json.js';
import { nameOf, type Manifest } from '../../../core/model/objects.js';
import { clusterOfApplication } from '../../clusters/applications.js';
import { always, type FieldRule, type Inventories, type Judgement, type KindRules } from './change.js';
import { listAt, nameFirst, textAt, textsAt, without } from './lists.js';

const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
const DESTRUCTIVE = ['Replace=true', 'Force=true'];
const MOVED = 'Argo CD prunes whatever the new place lacks, and syncs whatever it holds.';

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
    return { grade: 'simulated', message: 'The cluster moves to another revision, which is compared with its last.' };
  }
  return { grade: 'moved', message: MOVED };
};

export const APPLICATION_RULES: KindRules = {
  added: always('created', 'A new Application.'),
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
      to === true ? { grade: 'unprotected', message: 'Argo CD now prunes without being asked.' } : undefined,
    'spec.syncPolicy.automated.allowEmpty': ({ to }) =>
      to === true ? { grade: 'unprotected', message: 'Argo CD now prunes even if that leaves nothing.' } : undefined,
    'spec.syncPolicy.automated.selfHeal': ({ to }) =>
      to === true ? undefined : { grade: 'loosened', message: 'An edit by hand is no longer undone.' },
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

export const PROJECT_RULES: KindRules = {
  added: always('created', 'A new project.'),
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
