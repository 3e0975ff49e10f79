// What a resource has beside its patches: metadata, readiness checks and connection details.
import type { FieldPath } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import type {
  ConnectionDetail,
  Dialect,
  ReadinessCheck,
} from '../../../simulator/functions/patch-and-transform/model.js';
import { pathOf, withEntry } from './field-paths.js';
import { ABSENT, BOOLEAN, entryOf, isSame, joined, presenceOf, schemaOf, strict, test, TEXT } from './value.js';
import { Unconvertible, valueOf, when, type Value } from './value.js';

type Reader = (path: FieldPath) => Value;

const TEXT_MAP: OpenApiSchema = { type: 'object', additionalProperties: { type: 'string' } };

/** A resource's `metadata`, with the fields that the library has types for. */
export const OBSERVED: OpenApiSchema = {
  type: 'object',
  properties: {
    metadata: {
      type: 'object',
      'x-kubernetes-preserve-unknown-fields': true,
      properties: {
        ...Object.fromEntries(
          ['name', 'namespace', 'generateName', 'uid', 'creationTimestamp'].map((name) => [name, { type: 'string' }]),
        ),
        labels: TEXT_MAP,
        annotations: TEXT_MAP,
      },
    },
  },
};

const WRITABLE = ['name', 'namespace', 'generateName', 'labels', 'annotations', 'finalizers'];
/** kubectl and Go's types write these, and Crossplane applies none of them. */
const WITHOUT_EFFECT = ['creationTimestamp'];

/** The fields that the resource's constructor takes. */
export function checkedBody(manifest: Value, isNamespaced: boolean): Value {
  const metadata = entryOf(manifest, 'metadata');
  const isWrittenOut = metadata.op === 'object' || metadata.op === 'absent' || isSame(metadata, valueOf(null));
  if (manifest.op !== 'object' || !isWrittenOut) throw new Unconvertible('A patch computes its whole metadata.');
  const entries = (metadata.op === 'object' ? metadata.entries : []).filter(([key, value]) => {
    const isEmpty = isSame(value, valueOf(null)) || isSame(value, valueOf({}));
    // Crossplane puts what a namespaced request composes into the request's namespace.
    return !isEmpty && !WITHOUT_EFFECT.includes(key) && !(isNamespaced && key === 'namespace');
  });
  const [other] = entries.find(([key]) => !WRITABLE.includes(key)) ?? [];
  if (other !== undefined) throw new Unconvertible(`A variant cannot write metadata.${other}.`);
  const fields = ['apiVersion', 'kind', 'status', 'metadata'].reduce(
    (all, key) => withEntry(all, key, ABSENT),
    manifest as Value,
  );
  if (entries.length === 0 || fields.op !== 'object') return fields;
  return { op: 'object', entries: [['metadata', { op: 'object', entries }], ...fields.entries] };
}

/** Undefined where the `Ready` condition decides. */
export function readinessOf(
  checks: readonly ReadinessCheck[],
  key: string,
  read: Reader,
  dialect: Dialect,
): Value | undefined {
  const has = (type: string, status: string): Value => {
    const args = [type, ...(status === 'True' ? [] : [status])].map(valueOf);
    return { op: 'method', key, name: 'hasCondition', args, schema: BOOLEAN, optional: false };
  };
  const conditions = checks.map((check): Value => {
    if (check.type === 'None') return valueOf(true);
    if (check.type === 'MatchCondition') {
      const { condition, status, at } = check;
      if (status === 'True' || status === 'False') return has(condition, status);
      if (status !== 'Unknown') throw new Unconvertible(`No condition has the status ${status}.`, at);
      // A condition that is missing counts as Unknown.
      return test('not', test('or', has(condition, 'True'), has(condition, 'False')));
    }
    if (check.type === 'MatchInteger' && dialect === 'function')
      throw new Unconvertible(
        'MatchInteger never passes in the function, which has every number as a float.',
        check.at,
      );
    const value = read(pathOf(check.fieldPath));
    if (check.type === 'NonEmpty') return presenceOf(value);
    return test('eq', value, valueOf('value' in check ? check.value : check.type === 'MatchTrue'));
  });
  const all = joined('and', conditions);
  return checks.length === 0 || isSame(all, has('Ready', 'True')) ? undefined : all;
}

export function connectionDetailOf(
  { type, source }: ConnectionDetail,
  key: string,
  read: Reader,
  isLegacy: boolean,
  isWithheld: boolean,
): Value {
  if (!isLegacy) {
    throw new Unconvertible(
      "The function composes this request's connection Secret, under a key that a variant cannot give.",
    );
  }
  if (type === 'FromValue')
    return isWithheld ? when(presenceOf(read(['metadata', 'name'])), valueOf(source)) : valueOf(source);
  if (type === 'FromConnectionSecretKey')
    return {
      op: 'method',
      key,
      name: 'connection',
      args: [source, { wait: false }].map(valueOf),
      schema: TEXT,
      optional: true,
    };
  const value = read(pathOf(source));
  return ['object', 'array'].includes(schemaOf(value)?.type ?? '') ? strict('toJson', TEXT, value) : value;
}
