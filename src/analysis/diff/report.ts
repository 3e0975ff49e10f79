// What `diff` finds, as data. `--format json` prints it, so these names are a promise.
import type { Finding } from '../../core/findings/finding.js';
import type { SourceLine } from '../../core/findings/user-frame.js';
import type { Json } from '../../core/model/json.js';
import type { Manifest } from '../../core/model/objects.js';
import type { RequestGraph } from '../catalog/request-graph.js';
import type { Verdict } from './contract/difference.js';
import type { ObjectChange } from './objects/change.js';

/** A request that shows a breaking change. */
export interface Witness {
  readonly request: Manifest;
  /** The stored request that `request` updates, where only an update shows the change. */
  readonly previous?: Manifest;
  readonly outcome: string;
}

export interface ContractChange {
  readonly id: string;
  readonly code: string;
  readonly verdict: Verdict;
  /** The product's kind. */
  readonly product: string;
  readonly versions: readonly string[];
  readonly field?: string;
  readonly message: string;
  readonly from?: Json;
  readonly to?: Json;
  readonly witness?: Witness;
}

/** The gravest first. */
export const GRADES = [
  'deleted',
  'replaced',
  'orphaned',
  'moved',
  'weakened',
  'stranded',
  'refused',
  'failed',
  'undecided',
  'ignored',
  'updated',
  'created',
] as const;
export type Grade = (typeof GRADES)[number];

/** What happens to one resource of a request, or to the request itself. */
export interface Outcome {
  readonly grade: Grade;
  /** It loses or endangers something, or cannot be applied: somebody has to acknowledge it. */
  readonly risky: boolean;
  /** It goes because its request does. The effects of a product's removed requests share one id. */
  readonly removal?: true;
  /** The resource's key; within a nested request, after that request's key and a slash. */
  readonly key?: string;
  readonly apiVersion?: string;
  readonly kind?: string;
  readonly holdsData?: boolean;
  readonly field?: string;
  readonly from?: Json;
  readonly to?: Json;
  /** Why it happens, or what it means. */
  readonly message?: string;
  readonly fix?: string;
  /** The message with which a release graded this as `failed`. Acknowledgements hold the id that was made from it. */
  readonly formerFailure?: string;
}

/** One outcome, on all the requests that share it. */
export interface Effect extends Outcome {
  readonly id: string;
  readonly product: string;
  readonly variant?: string;
  /** `namespace/name`, or the labels of derived cases. */
  readonly requests: readonly string[];
  /** The values differ by request, and `from` and `to` are those of the first. */
  readonly varies?: true;
}

/** Requests that stay on an earlier revision of a changed Composition. */
export interface HeldBack {
  readonly composition: string;
  readonly reason: string;
  readonly requests: readonly string[];
}

/** `blocking` is what makes the command exit with 1; `acknowledged` is the reason why a change does not. */
export type Judged<T> = T & { readonly blocking: boolean; readonly acknowledged?: string } & InCluster & Sourced;

export interface Sourced {
  /** The line of the app that made it. The command line adds it, where it is known. */
  readonly source?: SourceLine;
}

export interface InCluster {
  /** The cluster for which it was found. Without one, it comes from comparing the two `dist` folders. */
  readonly cluster?: string;
  /** The requests of this cluster's effect are derived from the contracts. */
  readonly derived?: true;
}

/** Requests of a cluster that could not be read. */
export interface UncheckedRequests {
  readonly application: string;
  readonly repoUrl: string;
  readonly path: string;
  readonly reason: string;
  readonly fix?: string;
}

/** What one cluster gets when the change is merged. */
export interface ClusterReport {
  readonly name: string;
  /** It `follows` the branch, `stays` on its revision, `moves` to another, or is `added` or `removed`. */
  readonly state: 'follows' | 'stays' | 'moves' | 'added' | 'removed';
  readonly before?: { readonly revision: string; readonly commit?: string };
  readonly after?: { readonly revision: string; readonly commit?: string };
  /** The folders that hold its requests. */
  readonly folders: readonly string[];
  /** How many real and derived requests were compared, and how many of those have an effect. */
  readonly checked: { readonly requests: number; readonly derived: number; readonly affected: number };
  readonly notChecked: readonly UncheckedRequests[];
  /** The ids of the changes to `dist/` that it gets, beside those that were found for it alone. */
  readonly gets: readonly string[];
}

/** The resources of one request, with those that the change reaches marked. */
export interface ChangeGraph extends RequestGraph {
  readonly cluster?: string;
  readonly product: string;
  readonly variant?: string;
  readonly request: string;
  readonly derived: boolean;
}

export interface DiffReport {
  readonly base: { readonly name: string; readonly commit?: string; readonly digest: string };
  readonly head: { readonly dist: string; readonly digest: string; readonly name?: string; readonly commit?: string };
  readonly checked: { readonly source: 'requests' | 'cases'; readonly count: number; readonly affected: number };
  readonly contract: readonly Judged<ContractChange>[];
  readonly effects: readonly Judged<Effect>[];
  readonly objects: readonly Judged<ObjectChange>[];
  readonly clusters: readonly ClusterReport[];
  readonly heldBack: readonly (HeldBack & InCluster)[];
  readonly acknowledgementsFile: string;
  /** Draws a few requests, which takes further simulations. Only the Markdown of a blocked change calls it. */
  readonly graphs: () => readonly ChangeGraph[];
  /** What is neither a change nor an effect: what could not be known, and faults of the acknowledgements. */
  readonly notes: readonly Finding[];
}

/** The code of the warning that a change reaches new requests only. */
export const NEW_REQUESTS_DIFFER = 'new-requests-differ';
