import type { Finding } from '../../core/findings/finding.js';
import { isJsonObject, jsonEqual, type JsonObject, listOf, valueAt } from '../../core/model/json.js';
import { versionOf } from '../../core/model/objects.js';
import { admit, type KindSchema, type Problem } from '../../apiserver/schema/index.js';
import { show, withoutMisspeltRequired } from '../../apiserver/schema/problem.js';
import { syncRemarks } from './argo-cd.js';

export type Remark = Problem & { readonly severity?: Finding['severity'] };

/** What etcd takes in one write, unless a cluster raises it. */
const LARGEST_OBJECT = 1.5 * 1024 * 1024;
const MOST_PROBLEMS = 100;

/** What the API server would say to a new request. Argo CD writes with server-side apply, and so does this. */
export function checkRequest(
  kind: KindSchema,
  request: JsonObject,
  isSynced: boolean,
): { stored: JsonObject; remarks: Remark[] } {
  const { object, problems } = admit(kind, request, { apply: true });
  const remarks = [
    ...limited(withoutMisspeltRequired(problems)),
    ...unappliable(request, isSynced),
    ...(isSynced
      ? syncRemarks(request, object).filter(({ code }) => problems.length === 0 || code !== 'null-value')
      : []),
    ...tooLarge(object),
    ...serverWarnings(kind, request).map((warning): Remark => ({ ...warning, severity: 'warning' })),
  ];
  return { stored: object, remarks };
}

function limited(problems: readonly Problem[]): readonly Problem[] {
  if (problems.length <= MOST_PROBLEMS) return problems;
  const message = `The request has ${problems.length} problems; only the first ${MOST_PROBLEMS} are shown.`;
  return [...problems.slice(0, MOST_PROBLEMS), { code: 'too-many-findings', path: [], message }];
}

/** Reports metadata that suits a create or an export, but not an apply. One apply by hand may still succeed. */
function unappliable({ metadata }: JsonObject, isSynced: boolean): Remark[] {
  if (!isJsonObject(metadata)) return [];
  const remarks: Remark[] = [];
  if (!metadata.name && metadata.generateName) {
    const message = 'A request is applied by its name, so generateName is not enough.';
    remarks.push({ code: 'missing-field', path: ['metadata', 'name'], message, found: 'nothing', expected: 'a name' });
  }
  const exported = { code: 'exported-field', fix: 'Remove it.' };
  if (metadata.managedFields) {
    const message = 'Server-side apply refuses an object that has managedFields.';
    remarks.push({ ...exported, path: ['metadata', 'managedFields'], message });
  }
  const severity = isSynced ? 'error' : 'warning';
  if (metadata.resourceVersion) {
    const message = 'With a resourceVersion, every edit is refused once the cluster has written to the request.';
    remarks.push({ ...exported, severity, path: ['metadata', 'resourceVersion'], message });
  }
  if (isSynced && listOf(metadata.ownerReferences).length > 0) {
    const message = 'Kubernetes deletes the request in any cluster that has no owner with this uid.';
    remarks.push({ ...exported, path: ['metadata', 'ownerReferences'], message });
  }
  if (metadata.uid) {
    const message = 'With a uid, the request can update the object that it was exported from, but cannot be created.';
    remarks.push({ ...exported, severity, path: ['metadata', 'uid'], message });
  }
  return remarks;
}

function tooLarge(object: JsonObject): Problem[] {
  const bytes = Buffer.byteLength(JSON.stringify(object));
  if (bytes <= LARGEST_OBJECT) return [];
  const message = 'The request is too large for a cluster to store.';
  return [
    { code: 'too-large', path: [], message, found: `${bytes} bytes`, expected: `at most ${LARGEST_OBJECT} bytes` },
  ];
}

/** What the server accepts, but with a warning or by dropping a part. */
function serverWarnings(
  { kind, apiVersion, crd, namespaced, statusSubresource }: KindSchema,
  request: JsonObject,
): Problem[] {
  const found: Problem[] = [];
  const version = crd.spec.versions.find(({ name }) => name === versionOf(apiVersion));
  if (version?.deprecated) {
    const message = version.deprecationWarning ?? `${kind} of ${apiVersion} is deprecated.`;
    found.push({ code: 'deprecated-version', path: ['apiVersion'], message });
  }
  const path = ['metadata', 'namespace'];
  const namespace = valueAt(request, path);
  if (!namespaced && namespace) {
    const message = `${kind} is cluster-scoped, so the API server drops its namespace.`;
    found.push({ code: 'ignored-field', path, message, found: show(namespace), fix: 'Remove it.' });
  }
  if (statusSubresource && request.status && !jsonEqual(request.status, {})) {
    const message = 'The cluster writes the status; the API server drops this one.';
    found.push({ code: 'ignored-field', path: ['status'], message, fix: 'Remove it.' });
  }
  return found;
}
