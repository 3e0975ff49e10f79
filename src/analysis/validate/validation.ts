import { type Finding, hasErrors } from '../../core/findings/finding.js';
import type { Document } from '../../core/manifests/index.js';
import { type Json, type JsonObject, valueAt } from '../../core/model/json.js';
import { HIDDEN, hideSecrets, isSecretAt, secretsIn } from '../../core/model/secrets.js';
import type { Xrd } from '../../core/model/objects.js';
import { type KindSchema, type Problem, problemToFinding } from '../../apiserver/schema/index.js';
import { show } from '../../apiserver/schema/problem.js';
import type { Destination } from '../clusters/request-files.js';
import { refusedByProject } from './argo-cd.js';
import type { KnownKinds } from './known-kinds.js';
import type { ReferenceCheck } from './references.js';
import { checkRequest, type Remark } from './request.js';

/** A further check of a request that the API server accepts. */
export type RequestCheck = (request: JsonObject, destinations: readonly Destination[]) => readonly Remark[];

export interface Counts {
  requests: number;
  invalid: number;
  /** Documents that are no requests. */
  skipped: number;
}

/** Checks documents one by one, and keeps only what it needs to find two requests with one name. */
export class Validation {
  readonly findings: Finding[] = [];
  readonly counts: Counts = { requests: 0, invalid: 0, skipped: 0 };
  readonly #byIdentity = new Map<string, Document['locate']>();
  readonly #requested = new Set<KindSchema>();

  constructor(
    readonly kinds: KnownKinds,
    private readonly furtherCheck: RequestCheck,
    private readonly references?: ReferenceCheck,
  ) {}

  /** `destinations` are the clusters that get the document. One name in two clusters is no duplicate. */
  add(document: Document, destinations: readonly Destination[] = []): void {
    const recognized = this.kinds.recognize(document.value);
    // Without its "---", a request is overwritten by the next document, of whatever kind.
    if (!recognized && !document.findings.some(({ field }) => field === 'kind' || field === 'apiVersion')) {
      this.counts.skipped++;
      for (const remark of refusedByProject(document, destinations)) this.findings.push(toFinding(remark, document));
      return;
    }
    const remarks = !recognized
      ? []
      : 'kind' in recognized
        ? this.#check(recognized.kind, document, destinations)
        : [recognized.problem];
    const findings = [...document.findings, ...remarks.map((remark) => toFinding(remark, document))];
    findings.sort((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0));
    for (const finding of findings) this.findings.push(finding);
    this.counts.requests++;
    if (hasErrors(findings)) this.counts.invalid++;
  }

  /** Reports what shows only once every document has been added. */
  finish(): void {
    const invalid = new Set<Document | undefined>();
    for (const { finding, document } of this.references?.findings() ?? []) {
      this.findings.push(finding);
      if (finding.severity === 'error') invalid.add(document);
    }
    this.counts.invalid += invalid.size;
  }

  /** Whether a request or claim of this XRD was among the documents. */
  isRequested({ spec: { group, names, claimNames } }: Xrd): boolean {
    return [...this.#requested].some(
      ({ kind, crd }) => crd.spec.group === group && (kind === names.kind || kind === claimNames?.kind),
    );
  }

  #check(kind: KindSchema, document: Document, destinations: readonly Destination[]): Remark[] {
    this.#requested.add(kind);
    const request = document.value as JsonObject;
    const { stored, remarks } = checkRequest(kind, request, destinations.length > 0);
    remarks.push(...refusedByProject(document, destinations));
    const isAccepted = remarks.every(({ severity }) => severity === 'warning');
    const places: readonly Partial<Destination>[] = destinations.length > 0 ? destinations : [{}];
    const namesakes = places.flatMap((place) => this.#namesake(kind, document, place)).slice(0, 1);
    const isValid = isAccepted && namesakes.length === 0 && !hasErrors(document.findings);
    for (const place of places) this.references?.add(kind, document, place, isValid ? stored : undefined);
    return [...remarks, ...namesakes, ...(isAccepted ? this.furtherCheck(request, destinations) : [])];
  }

  /** Every version of a kind names the same objects. Without a namespace, the Application's or kubectl's is assumed. */
  #namesake({ kind, crd, namespaced }: KindSchema, document: Document, place: Partial<Destination>): Problem[] {
    const path = ['metadata', 'name'];
    const name = valueAt(document.value, path);
    if (typeof name !== 'string' || name === '') return [];
    const stated = valueAt(document.value, ['metadata', 'namespace']);
    const namespace = namespaced ? stated || (place.namespace ?? 'default') : null;
    const identity = JSON.stringify([place.cluster, crd.spec.group, kind, namespace, name]);
    const first = this.#byIdentity.get(identity)?.(path);
    if (!first) {
      this.#byIdentity.set(identity, (at) => document.locate(at));
      return [];
    }
    const scope = namespace === null ? '' : ` in the namespace ${show(namespace)}`;
    return [
      {
        code: 'duplicate-name',
        path,
        message: `The ${kind} ${show(name)}${scope} is also requested at ${first.file}:${first.line}. One would overwrite the other.`,
        found: show(name),
        expected: `a name that no other ${kind}${scope} has`,
        fix: `Remove or rename one${namespaced && !stated ? ', or give each its metadata.namespace' : ''}.`,
      },
    ];
  }
}

/** A finding goes to the logs of CI, which more people read than the repository. */
function withoutSecrets(remark: Remark, request: Json): Remark {
  const value = valueAt(request, remark.path);
  const isHidden = isSecretAt(request, remark.path);
  const secrets = secretsIn(request).flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]);
  const hide = (text: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
  const { found, message, fix } = remark;
  if (isHidden && value !== undefined) {
    const quoted = (text: string): string => hide(text.replaceAll(show(value), HIDDEN));
    const isValue = found?.includes(show(value));
    return {
      ...remark,
      message: quoted(message),
      found: isValue ? HIDDEN : found && quoted(found),
      fix: isValue ? undefined : fix,
    };
  }
  // A long value is cut where it is shown, so its secrets are taken out first.
  const whole = (text: string): string =>
    hide(value === undefined ? text : text.replaceAll(show(value), () => show(hideSecrets(value))));
  return { ...remark, message: whole(message), found: found && whole(found), fix: fix && whole(fix) };
}

function toFinding(remark: Remark, document: Document): Finding {
  return problemToFinding(withoutSecrets(remark, document.value), {
    severity: remark.severity ?? 'error',
    ...document.locate(remark.path),
  });
}
