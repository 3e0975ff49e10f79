import { isJsonObject, type JsonObject } from '../../core/model/json.js';
import type { KindSchema } from './kind-schema.js';
import {
  DATA_KEY,
  DNS_1035_LABEL,
  DNS_LABEL,
  DNS_SUBDOMAIN,
  PATH_SEGMENT,
  type NameFormat,
} from '../../core/model/names.js';
import { show } from './problem.js';
import type { Walk } from './walk.js';

// Kubernetes validates its own kinds in code. These are the parts that computed names and keys tend to break.

export const BUILT_IN_GROUPS =
  /^([^.]*|(admissionregistration|certificates|coordination|discovery|networking|node|rbac\.authorization|scheduling|storage)\.k8s\.io)$/;

/** Whether the API server itself serves the kind, and no CRD. */
export function isBuiltIn({ crd }: KindSchema): boolean {
  return BUILT_IN_GROUPS.test(crd.spec.group);
}

export function builtInNames({ kind, crd }: KindSchema): NameFormat {
  if (crd.spec.group === 'rbac.authorization.k8s.io') return PATH_SEGMENT;
  if (kind === 'Service') return DNS_1035_LABEL;
  return kind === 'Namespace' || kind === 'StatefulSet' ? DNS_LABEL : DNS_SUBDOMAIN;
}

/** Checks the keys of a Secret or ConfigMap, which become file names. */
export function checkDataKeys({ kind }: KindSchema, object: JsonObject, walk: Walk): void {
  if (kind !== 'Secret' && kind !== 'ConfigMap') return;
  for (const field of ['data', 'stringData', 'binaryData']) {
    const data = object[field];
    for (const key of isJsonObject(data) ? Object.keys(data) : []) {
      if (DATA_KEY.test(key)) continue;
      const message = `${show(key)} cannot be a key of a ${kind}.`;
      walk.report({ code: 'invalid-key', message, found: show(key), expected: DATA_KEY.expected }, field, key);
    }
  }
}
