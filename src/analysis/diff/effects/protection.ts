// The grade `weakened`: a resource or a request stays, and is less protected than before.
import { findWeakenings, isManaged, type Protection, type Weakening } from '../../../core/kinds/index.js';
import { RETIRED_ANNOTATION } from '../../../core/model/conventions.js';
import type { FieldChange } from '../../../core/model/differences.js';
import {
  formatPath,
  isJsonObject,
  jsonEqual,
  listOf,
  mapOf,
  mapValues,
  textOf,
  valueAt,
  type FieldPath,
  type JsonObject,
} from '../../../core/model/json.js';
import { annotationsOf, type Manifest } from '../../../core/model/objects.js';
import { ALLOW_DELETION_ANNOTATION, protectedWhen } from '../../../core/model/protection.js';
import { fromBase64 } from '../../../core/model/encoding.js';
import { isSecret, isSecretName } from '../../../core/model/secrets.js';
import { orphansOnDelete } from '../../../simulator/index.js';
import { policyAllows } from '../../../simulator/providers/cloud.js';
import { judgeSyncAnnotation } from '../objects/argo.js';
import { isBlocking } from '../objects/change.js';
import type { Outcome } from '../report.js';
import { insideStatement } from './changes.js';
import type { Context } from './context.js';
import { defaulted } from './run.js';

export const PAUSED: FieldPath = ['metadata', 'annotations', 'crossplane.io/paused'];
export const RETIRED: FieldPath = ['metadata', 'annotations', RETIRED_ANNOTATION];
const CREATE_PENDING: FieldPath = ['metadata', 'annotations', 'crossplane.io/external-create-pending'];
const ALLOW_DELETION: FieldPath = ['metadata', 'annotations', ALLOW_DELETION_ANNOTATION];

const MESSAGES: Readonly<Record<Protection['guards'], string>> = {
  deletion: 'It is less protected against deletion.',
  backups: 'It keeps less data, or keeps it for a shorter time.',
  encryption: 'Its encryption is weaker.',
  access: 'Access to it is wider.',
  availability: 'It is less protected against an outage.',
  management: 'It is stopped, or watched less.',
};

/** A changed field with its grade. */
export interface GradedChange extends FieldChange {
  readonly grading: Pick<Outcome, 'grade' | 'risky' | 'message' | 'fix'>;
}

function weakened(message: string): GradedChange['grading'] {
  return { grade: 'weakened', risky: true, message };
}

/** The changes that leave a live resource less protected. */
export function weakenedFields(context: Context, from: JsonObject, to: Manifest): GradedChange[] {
  const at = (path: FieldPath, message: string): GradedChange[] => [
    { path, from: valueAt(from, path), to: valueAt(to, path), grading: weakened(message) },
  ];
  const policies = ['spec', 'managementPolicies'];
  const policy = jsonEqual(valueAt(from, policies), valueAt(to, policies)) ? ['spec', 'deletionPolicy'] : policies;
  const isLetGo = isManaged(to) && policyAllows(from, 'Update') && !policyAllows(to, 'Update') && !valueAt(to, RETIRED);
  return [
    ...(valueAt(to, PAUSED) === 'true' && valueAt(from, PAUSED) !== 'true'
      ? at(PAUSED, 'It is paused: its controller no longer corrects, updates or deletes it.')
      : []),
    ...(isManaged(to) &&
    valueAt(to, CREATE_PENDING) !== undefined &&
    valueAt(from, CREATE_PENDING) !== valueAt(to, CREATE_PENDING)
      ? at(CREATE_PENDING, 'Its provider stops reconciling it if this time is later than that of its creation.')
      : []),
    ...(orphansOnDelete(from) && !orphansOnDelete(to)
      ? at(
          policy,
          'It loses its protection: it is now deleted in the cloud when it is dropped or its request is deleted.',
        )
      : isLetGo
        ? at(policies, 'It is no longer managed: its provider neither updates it nor undoes changes made in the cloud.')
        : []),
    ...weakeningsOf(context, from, to).flatMap((weakening) => {
      const { path, guards, detail } = weakening;
      const change = { path, from: weakening.from, to: weakening.to };
      const grading = weakened(context.secrets.text(`${MESSAGES[guards]} ${detail ?? ''}`.trim()));
      return (path.at(-2) === 'Statement' ? insideStatement(change) : [change]).map((part) => ({ ...part, grading }));
    }),
  ];
}

/** What a new resource of a live request takes from the others: a rule that opens them, or lets their data expire. */
export function weakenedByNew(context: Context, manifest: Manifest, isInNewRequest: boolean): Outcome[] {
  const { holdsData } = context.head.factsOf(manifest.apiVersion, manifest.kind);
  // A new store has no data to lose yet.
  const found = weakeningsOf(context, undefined, manifest).filter(
    ({ guards, to, isGrant }) =>
      to !== undefined &&
      (guards === 'access' ? !(isInNewRequest && isGrant) : !holdsData && !isInNewRequest && guards !== 'management'),
  );
  const gravest = found.find(({ isGrant }) => !isGrant) ?? found[0];
  if (!gravest) return [];
  const message = `This new resource ${gravest.guards === 'access' ? 'gives access to' : 'weakens'} what the request has.`;
  return [
    {
      ...weakened(context.secrets.text(`${message} ${gravest.detail ?? ''}`.trim())),
      field: formatPath(gravest.path),
      ...context.secrets.values({ path: gravest.path, to: gravest.to }, [manifest]),
    },
  ];
}

function weakeningsOf(context: Context, from: JsonObject | undefined, to: JsonObject): Weakening[] {
  const { apiVersion, kind } = to;
  // A nested request is judged by what it composes.
  if (typeof apiVersion !== 'string' || typeof kind !== 'string' || context.head.xrdOf({ apiVersion, kind })) return [];
  if (isSecret(to)) return weakerConnection(from, to);
  const facts = context.head.factsOf(apiVersion, kind);
  // A change that drops a fact together with the protection must not hide itself.
  const dropped = (context.base.factsOf(apiVersion, kind).protections ?? []).filter(
    ({ field }) => !facts.protections?.some((kept) => kept.field === field),
  );
  const own = findWeakenings({ ...facts, protections: [...(facts.protections ?? []), ...dropped] }, from, to).filter(
    ({ guards, isGrant, requestMayChange }) =>
      !(context.isRequested && (requestMayChange || (isGrant && guards === 'access'))),
  );
  const inner = facts.wraps?.split('.') ?? [];
  const [old, next] = [valueAt(from, inner), valueAt(to, inner)];
  if (inner.length === 0 || !isJsonObject(next)) return own;
  const wrapped = weakeningsOf(context, isJsonObject(old) ? old : undefined, next);
  return [...own, ...wrapped.map((weakening) => ({ ...weakening, path: [...inner, ...weakening.path] }))];
}

/** Finds the entries of a Secret that tell its clients to do without TLS, such as `sslmode`. */
function weakerConnection(from: JsonObject | undefined, to: JsonObject): Weakening[] {
  if (!from) return [];
  const decoded = ({ data }: JsonObject): JsonObject => ({ spec: mapValues(mapOf(data), fromBase64) });
  const [old, next] = [decoded(from), decoded(to)];
  const schemeOf = (state: JsonObject, key: string): string =>
    textOf(valueAt(state, ['spec', key])).split('://')[0] ?? '';
  const inClear = Object.keys(mapOf(next.spec))
    .filter((key) => /^(http|redis|amqp|ws|ldap|mqtt)s$/.exec(schemeOf(old, key))?.[1] === schemeOf(next, key))
    .map((key): Weakening => ({ guards: 'encryption', path: ['spec', key] }));
  return [...findWeakenings({ group: '', kind: 'Secret' }, old, next), ...inClear].flatMap(
    ({ guards, path: [, key = ''] }) => {
      const path = ['data', key];
      const change = { path, from: valueAt(from, path), to: valueAt(to, path) };
      return guards === 'encryption' && !isSecretName(String(key)) ? { guards, ...change } : [];
    },
  );
}

/** Reports an edit after which `protectWhen` no longer keeps a request from being deleted. */
export function unprotectedRequest({ head }: Context, before: Manifest, after: Manifest): Outcome[] {
  const xrd = head.xrdOf(after);
  const conditions = xrd && !jsonEqual(before, after) ? protectedWhen(xrd) : [];
  if (conditions.length === 0 || valueAt(before, ALLOW_DELETION) === 'true') return [];
  const [old, next] = [before, after].map((request) => defaulted(head, request) ?? request);
  const protecting = (request?: Manifest): string | undefined =>
    conditions.find(({ field, values }) => values.some((value) => jsonEqual(value, valueAt(request, ['spec', field]))))
      ?.field;
  const field = protecting(old);
  const isAllowed = valueAt(after, ALLOW_DELETION) === 'true';
  if (field === undefined || (protecting(next) !== undefined && !isAllowed)) return [];
  const path = isAllowed ? ALLOW_DELETION : ['spec', field];
  const grading = weakened('The request is no longer protected from deletion.');
  return [{ ...grading, field: formatPath(path), from: valueAt(old, path), to: valueAt(next, path) }];
}

/** Reports the metadata with which Argo CD or Kubernetes deletes a request, or no longer applies it. */
export function endangeredRequest(before: Manifest | undefined, after: Manifest): Outcome[] {
  const at = (...path: string[]): FieldChange => ({ path, from: valueAt(before, path), to: valueAt(after, path) });
  const report = ({ path, from, to }: FieldChange, message: string): Outcome[] =>
    jsonEqual(from, to) ? [] : [{ ...weakened(message), field: formatPath(path), from, to }];
  const annotated = Object.keys({ ...annotationsOf(before ?? {}), ...annotationsOf(after) }).flatMap((key) => {
    const change = at('metadata', 'annotations', key);
    const judgement = judgeSyncAnnotation(change);
    return judgement && isBlocking(judgement) ? report(change, judgement.message) : [];
  });
  const owners = at('metadata', 'ownerReferences');
  const collected = 'Kubernetes deletes the request as soon as its owners do not exist.';
  return [...annotated, ...(listOf(owners.to).length > 0 ? report(owners, collected) : [])];
}

export const PAUSED_REQUEST: Outcome = {
  ...weakened('The request is paused: Crossplane applies no change to it until the annotation is removed.'),
  field: formatPath(PAUSED),
  to: 'true',
};
