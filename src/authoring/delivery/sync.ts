import type { Manifest } from '../../core/model/objects.js';

/** Argo CD starts a wave once the one before is healthy. What a platform adds to `dist/` runs in wave 0. */
export const WAVE = {
  /** Needs only Kubernetes' and Crossplane's own kinds. */
  groundwork: -6,
  /** Before its members, or Crossplane would install the family's newest version as their dependency. */
  families: -5,
  packages: -4,
  definitions: -3,
  compositions: -2,
  teams: -1,
} as const;

/** Neither a prune nor the deletion of the Application removes the object. */
export const KEEP = ['Prune=false', 'Delete=false'] as const;

/** The kind does not exist yet when Argo CD dry-runs a first sync. */
export const LATE_KIND = 'SkipDryRunOnMissingResource=true';

export function syncAnnotations(wave: number, options: readonly string[] = []): Record<string, string> {
  return {
    'argocd.argoproj.io/sync-wave': String(wave),
    ...(options.length > 0 && { 'argocd.argoproj.io/sync-options': options.join(',') }),
  };
}

/** Deleting an XRD deletes every request of its kind; deleting a Composition strands those that use it. */
export function productAnnotations({ kind }: Pick<Manifest, 'kind'>): Record<string, string> {
  return syncAnnotations(kind === 'Composition' ? WAVE.compositions : WAVE.definitions, KEEP);
}
