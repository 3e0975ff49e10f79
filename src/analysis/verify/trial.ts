import type { Case } from '../../apiserver/cases/index.js';
import type { RequestSpace } from '../../apiserver/cases/requests.js';
import type { Finding } from '../../core/findings/finding.js';
import { BoundedCache } from '../../core/bounded-cache.js';
import type { Document } from '../../core/manifests/index.js';
import { formatPath, type FieldPath } from '../../core/model/json.js';
import type { Composition, Manifest, Xrd } from '../../core/model/objects.js';
import type { Policy } from '../policy/types.js';
import type { Problem } from '../../apiserver/schema/index.js';
import { conditionsOf, Simulation, type LoadedPlatform, type Member } from '../../simulator/index.js';
import type { InstalledObjects } from './control-plane.js';
import { valuesInCollections } from './key-pattern.js';
import { PROGRESS_CONDITION } from '../../core/model/conventions.js';
import { waiverUse, type WaiverUse } from './waived.js';

/** One variant of one product. */
export interface CheckedComposition {
  readonly platform: LoadedPlatform;
  /** The same without its environment. */
  readonly bare: LoadedPlatform;
  readonly xrd: Xrd;
  readonly composition: Composition;
  /** `database/aws`. */
  readonly name: string;
  readonly space: RequestSpace;
  /** The product's cases times its variants. */
  readonly trials: number;
  /** The product has too many classes to try every combination. */
  readonly isPairwise: boolean;
  /** Every case is tried in full. */
  readonly isThorough: boolean;
  readonly policies: (composition: Composition) => readonly Policy[];
  readonly controlPlanes: readonly InstalledObjects[];
  /** Reads the repository's requests, the first time that it is called. */
  readonly realRequests: () => readonly Document[];
}

/** What the cases of one variant have shown together. */
export class VariantNotes {
  /** The checks that some case has done, and that similar cases can skip. */
  private readonly done = new Set<string>();
  readonly admissions = new BoundedCache<readonly Problem[]>(2500);
  readonly composedKeys = new Set<string>();
  /** Keys of resources that the template looked for in a converged request, with the first case that did. */
  readonly soughtKeys = new Map<string, Case>();
  readonly filledStatus = new Set<string>();
  /** The connection Secret's keys, with the first case of each that no case has filled. */
  readonly emptyKeys = new Map<string, { readonly key?: string; readonly given: Case } | undefined>();
  /** The policies that applied to a case, and whether they then looked at anything. */
  readonly appliedPolicies = new Map<Policy, boolean>();
  /** The causes that a waiver names. No trial keeps them, so they never stand in for another finding. */
  readonly waived = new Map<string, WaiverUse>();
  firstReady: Case | undefined;
  /** Airframe wrote the template. */
  isCompiled = false;

  /** The ways that earlier creations took through a template of Airframe's, and whether such a case was tried in full. */
  readonly ways = new Map<string, boolean>();

  /** `lap` stands for the branches taken since its last call. Without it, no case repeats another. */
  constructor(readonly lap?: () => string) {}

  isFirst(work: string): boolean {
    return !this.done.has(work) && this.done.add(work).size > 0;
  }
}

export interface Symptom extends Pick<Finding, 'code' | 'message' | 'found' | 'expected' | 'fix'> {
  /** @default 'error' */
  readonly severity?: Finding['severity'];
  /** The composed resource. */
  readonly key?: string;
  readonly path?: FieldPath;
  /** What tells two causes of this code apart. @default the key and the path, without list items */
  readonly cause?: string;
}

export interface Detection {
  readonly finding: Finding;
  /** How many requests down it was seen. */
  readonly depth: number;
  readonly update?: Manifest;
}

/** The checks of one case on one variant. It keeps the first finding of each cause. */
export class Trial {
  readonly detections = new Map<string, Detection>();
  /** What is being done to the request, after it first converged. */
  step:
    { readonly label: string; readonly from?: Manifest; readonly update?: Manifest; readonly fix?: string } | undefined;
  reconciles = 0;
  /** It gets all faults at once, because a similar case got them one by one. */
  isPartial = false;
  /** It takes the way of an earlier case, so the only fault that it gets is the loss of every status. */
  isRepeat = false;
  /** Its names may differ from those of the cases that hold the longest name. */
  needsLongestName = false;
  private items: { readonly update: Manifest | undefined; readonly pattern: RegExp } | undefined;

  constructor(
    readonly subject: CheckedComposition,
    readonly notes: VariantNotes,
    readonly given: Case,
  ) {}

  /** The case, or another admitted request, before its first reconcile on this variant. */
  start(request: Manifest = this.given.admitted): Simulation {
    const { composition } = this.subject;
    // Only the names of another request are looked at, so the branches that it takes have not been checked.
    const platform = request === this.given.admitted ? this.subject.platform : this.subject.platform.unwatched;
    return new Simulation(platform, request, { variant: composition.metadata.name, admitted: true });
  }

  report({ severity = 'error', key, path, cause, ...text }: Symptom, member?: Member): void {
    const keys = member?.keys ?? [];
    // A nested request's fault is that of its own Composition, whoever composes it.
    const composition = member?.simulation.composition ?? this.subject.composition;
    const place = `${this.pattern(key ?? '')} ${this.pattern(formatPath(path ?? []))}`;
    const id = `${composition.metadata.name} ${text.code} ${cause ?? place}`;
    const finding: Finding = {
      ...text,
      severity,
      where: [this.subject.name, ...keys, ...(key === undefined ? [] : [key])],
      ...(path && path.length > 0 && { field: formatPath(path) }),
      case: [this.given.label, ...(this.step ? [this.step.label] : [])].join('; then '),
    };
    const use = waiverUse(composition, finding, key, place);
    const { waived } = this.notes;
    if (use && !waived.has(`${use.waiver} ${id}`)) waived.set(`${use.waiver} ${id}`, use);
    if (!use && !this.detections.has(id))
      this.detections.set(id, { finding, depth: keys.length, update: this.step?.update });
  }

  has(...codes: string[]): boolean {
    return [...this.detections.values()].some(({ finding }) => codes.includes(finding.code));
  }

  /** Text without what differs between the items of a list: `clients/10.0.0.0/rule` gives `clients/…/rule`. */
  pattern(text: string): string {
    const { from, update } = this.step ?? {};
    if (!this.items || this.items.update !== update) {
      const requests = [this.given.admitted, from, update].filter((request) => request !== undefined);
      this.items = { update, pattern: valuesInCollections(this.subject.space, requests) };
    }
    return text.replace(this.items.pattern, '…').replace(/…[\d…]*|(?<![A-Za-z])\d+/g, '…');
  }
}

/** Whether Airframe wrote the request's template, which shows in the condition that reports its progress. */
export function isCompiled({ request }: Simulation): boolean {
  return conditionsOf(request).some(({ type }) => type === PROGRESS_CONDITION.type);
}
