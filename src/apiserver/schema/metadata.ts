import { isJsonObject, type Json, jsonEqual, type JsonObject } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import {
  DNS_1035_LABEL,
  DNS_LABEL,
  LABEL_VALUE,
  type NameFormat,
  PATH_SEGMENT,
  prefixOf,
  QUALIFIED_NAME,
} from '../../core/model/names.js';
import { schemaNodeOf } from './node.js';
import { show } from './problem.js';
import type { Walk } from './walk.js';

const TEXT: OpenApiSchema = { type: 'string' };
const FILLED: OpenApiSchema = { type: 'string', minLength: 1 };
const TIME: OpenApiSchema = { type: 'string', format: 'date-time' };
// Go decodes null as the empty string.
const TEXTS: OpenApiSchema = { type: 'object', additionalProperties: { type: 'string', default: '' } };
const ANNOTATIONS_LIMIT = 256 * 1024;

/** The fields of every object's `metadata`. */
export const METADATA = schemaNodeOf({
  type: 'object',
  properties: {
    name: TEXT,
    namespace: TEXT,
    labels: TEXTS,
    annotations: TEXTS,
    generateName: TEXT,
    finalizers: { type: 'array', items: TEXT },
    ownerReferences: {
      type: 'array',
      items: {
        type: 'object',
        required: ['apiVersion', 'kind', 'name', 'uid'],
        properties: {
          apiVersion: FILLED,
          kind: FILLED,
          name: FILLED,
          uid: FILLED,
          controller: { type: 'boolean' },
          blockOwnerDeletion: { type: 'boolean' },
        },
      },
    },
    uid: TEXT,
    resourceVersion: TEXT,
    generation: { type: 'integer' },
    selfLink: TEXT,
    creationTimestamp: TIME,
    deletionTimestamp: TIME,
    deletionGracePeriodSeconds: { type: 'integer' },
    managedFields: { type: 'array', items: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
  },
});

/** Only server-side apply minds a repeated finalizer. */
export const MERGED_METADATA = schemaNodeOf({
  properties: { finalizers: { type: 'array', items: TEXT, 'x-kubernetes-list-type': 'set' } },
});

/** Metadata without its empty fields, which the server's Go struct does not write. */
export function withoutEmptyFields(metadata: Json): Json {
  if (!isJsonObject(metadata)) return metadata;
  const isEmpty = (name: string): boolean => {
    const [value, type] = [metadata[name], METADATA.field(name)?.type];
    return type === 'string' ? value === '' : jsonEqual(value, type === 'array' ? [] : {});
  };
  if (!Object.keys(metadata).some(isEmpty)) return metadata;
  return Object.fromEntries(Object.entries(metadata).filter(([name]) => !isEmpty(name)));
}

/** Checks what the types of `METADATA` leave open. The walk stands at the object that has the metadata. */
export function checkMetadata(metadata: JsonObject, names: NameFormat, walk: Walk): void {
  const check = (what: string, text: Json | undefined, rule: NameFormat, ...below: (string | number)[]): void => {
    if (typeof text !== 'string' || rule.test(text)) return;
    const message = `${show(text)} is not a valid ${what}.`;
    const defect = { code: 'invalid-metadata', message, found: show(text), expected: rule.expected };
    walk.report(defect, 'metadata', ...below);
  };
  const { name, generateName, namespace, labels, annotations, finalizers, ownerReferences } = metadata;
  if (name) check('name', name, names, 'name');
  if (generateName) check('start of a name', generateName, prefixOf(names), 'generateName');
  if (namespace) check('namespace', namespace, DNS_LABEL, 'namespace');
  for (const [key, value] of isJsonObject(labels) ? Object.entries(labels) : []) {
    check('label key', key, QUALIFIED_NAME, 'labels', key);
    check('label value', value, LABEL_VALUE, 'labels', key);
  }
  let bytes = 0;
  for (const [key, value] of isJsonObject(annotations) ? Object.entries(annotations) : []) {
    if (!QUALIFIED_NAME.test(key.toLowerCase())) check('annotation key', key, QUALIFIED_NAME, 'annotations', key);
    bytes += key.length + (typeof value === 'string' ? Buffer.byteLength(value) : 0);
  }
  const refuse = (field: string, message: string, found: string, expected: string): void =>
    walk.report({ code: 'invalid-metadata', message, found, expected }, 'metadata', field);
  if (bytes > ANNOTATIONS_LIMIT) {
    refuse('annotations', 'The annotations are too large.', `${bytes} bytes`, `at most ${ANNOTATIONS_LIMIT} bytes`);
  }
  if (Array.isArray(finalizers)) {
    finalizers.forEach((finalizer, at) => check('finalizer', finalizer, QUALIFIED_NAME, 'finalizers', at));
    if (finalizers.includes('orphan') && finalizers.includes('foregroundDeletion')) {
      refuse('finalizers', 'Two finalizers contradict each other.', 'orphan and foregroundDeletion', 'one of them');
    }
  }
  if (Array.isArray(ownerReferences)) {
    const { length } = ownerReferences.filter((owner) => isJsonObject(owner) && owner.controller === true);
    if (length > 1) refuse('ownerReferences', 'Several owners are the controller.', String(length), 'at most one');
  }
}

/** Checks a whole object that is the value of a field. */
export function checkEmbeddedResource(resource: JsonObject, walk: Walk): void {
  const identities = {
    apiVersion: (text: string) => /^[^/]*\/?[^/]*$/.test(text) && text !== '',
    kind: (text: string) => DNS_1035_LABEL.test(text.toLowerCase()),
  };
  for (const [field, isValid] of Object.entries(identities)) {
    const value = resource[field];
    if (typeof value === 'string' && isValid(value)) continue;
    const message = `An embedded object needs a valid ${field}.`;
    const found = value === undefined ? 'nothing' : show(value);
    walk.report({ code: value === undefined ? 'missing-field' : 'invalid-metadata', message, found }, field);
  }
  if (isJsonObject(resource.metadata)) checkMetadata(resource.metadata, PATH_SEGMENT, walk);
}
