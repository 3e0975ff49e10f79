import { formatPath, isJsonObject, valueAt, withValue, type Json, type JsonObject } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { builtInNames, checkDataKeys, isBuiltIn } from './built-in.js';
import type { KindSchema } from './kind-schema.js';
import { checkMergeable } from './mergeable.js';
import { checkMetadata, MERGED_METADATA, METADATA } from './metadata.js';
import { DNS_SUBDOMAIN } from '../../core/model/names.js';
import { schemaNodeOf } from './node.js';
import { Normalizer } from './normalize.js';
import type { Problem } from './problem.js';
import { Reapply } from './reapply.js';
import { Validator } from './validator.js';
import { Walk } from './walk.js';

export interface AdmitOptions {
  /** The stored object, which makes this an update. */
  readonly old?: JsonObject;
  /** Server-side apply, which refuses null and an emptied map. Otherwise a create or update with strict fields. */
  readonly apply?: boolean;
  /** What the same writer applied last. Without it, the writer is taken to own all of `old` but its defaults. */
  readonly lastApplied?: JsonObject;
  /** Writes only the status of `old`. */
  readonly subresource?: 'status';
}

export interface Admission {
  /** Pruned and defaulted. It may share parts with the input, which is never changed. */
  readonly object: JsonObject;
  /** Empty when the server accepts the object. */
  readonly problems: Problem[];
}

/** What the API server makes of an object that is written to it. */
export function admit(kind: KindSchema, input: JsonObject, options: AdmitOptions = {}): Admission {
  const root = schemaNodeOf(kind.schema);
  const builtIn = isBuiltIn(kind);
  const walk = new Walk({ owner: kind.kind, apply: options.apply, builtIn });
  const old = options.old && asRead(kind, options.old);
  const merged = old && options.apply && !builtIn ? reapplied(kind, input, { ...options, old }, walk) : input;
  const sent = new Normalizer(walk).object(root, merged, true);
  const object = withScope(kind, withStatus(kind, sent, old, options.subresource));
  if (options.apply) {
    if (sent.status !== object.status) checkMergeable(root.field('status'), sent.status, 'status', walk);
    const finalizers = valueAt(sent, ['metadata', 'finalizers']);
    if (finalizers) checkMergeable(MERGED_METADATA, { finalizers }, 'metadata', walk);
  }
  if (builtIn) checkDataKeys(kind, object, walk);
  const problems = distinct([
    ...walk.problems,
    ...checkIdentity(kind, object, builtIn, walk),
    ...new Validator(walk).run(root, object, old),
  ]);
  return { object, problems };
}

/** A stored object as the server reads it: pruned, and with today's defaults. */
export function asRead(kind: KindSchema, stored: JsonObject): JsonObject {
  return new Normalizer(new Walk()).object(schemaNodeOf(kind.schema), stored, true);
}

function reapplied(
  kind: KindSchema,
  input: JsonObject,
  options: AdmitOptions & { old: JsonObject },
  walk: Walk,
): JsonObject {
  const { old, lastApplied, subresource } = options;
  const { metadata: _, status, ...body } = old;
  const written: JsonObject = status === undefined ? {} : { status };
  const stored = !kind.statusSubresource ? { ...body, ...written } : subresource === 'status' ? written : body;
  const root = schemaNodeOf(kind.schema);
  return new Reapply(walk, lastApplied !== undefined).object(root, input, stored, lastApplied ?? old);
}

/** The object that a write stores. With a status subresource, a write changes either the status or the rest. */
function withStatus(
  kind: KindSchema,
  sent: JsonObject,
  old: JsonObject | undefined,
  subresource?: 'status',
): JsonObject {
  if (!kind.statusSubresource) return sent;
  const [body, { status }] = subresource === 'status' && old ? [old, sent] : [sent, old ?? {}];
  return body.status === status ? body : withValue(withValue(body, ['status'], undefined), ['status'], status);
}

function withScope(kind: KindSchema, object: JsonObject): JsonObject {
  const isStray = !kind.namespaced && typeof valueAt(object, ['metadata', 'namespace']) === 'string';
  return isStray ? withValue(object, ['metadata', 'namespace'], undefined) : object;
}

function checkIdentity(kind: KindSchema, object: JsonObject, builtIn: boolean, { options }: Walk): Problem[] {
  const metadata = object.metadata ?? {};
  const walk = new Walk(options);
  if (isJsonObject(metadata)) {
    const names = builtIn ? builtInNames(kind) : DNS_SUBDOMAIN;
    checkMetadata(metadata, names, walk);
    if ((metadata.name ?? '') === '' && !metadata.generateName) {
      const message = `The ${kind.kind} has no name.`;
      walk.report({ code: 'missing-field', message, found: 'nothing', expected: 'a name' }, 'metadata', 'name');
    }
  }
  return [...walk.problems, ...new Validator(new Walk(options, ['metadata'])).run(METADATA, metadata)];
}

/** Removes repeated problems: several checks look at `metadata`. */
function distinct(problems: Problem[]): Problem[] {
  if (problems.length < 2) return problems;
  return [...new Map(problems.map((problem) => [`${formatPath(problem.path)} ${problem.message}`, problem])).values()];
}

/** A value with its defaults, and without the fields and nulls that the server drops. */
export function applyDefaults(schema: OpenApiSchema, value: Json): Json {
  return new Normalizer(new Walk()).value(schemaNodeOf(schema), value);
}

export interface CheckOptions {
  readonly old?: Json;
  /** False checks the value as it stands, as the server checks a schema's `default`. */
  readonly defaults?: boolean;
}

/** Unknown fields, validation and CEL rules, for a value by itself. */
export function checkValue(schema: OpenApiSchema, value: Json, { old, defaults = true }: CheckOptions = {}): Problem[] {
  const node = schemaNodeOf(schema);
  const walk = new Walk();
  const pruned = new Normalizer(walk, defaults).value(node, value);
  const before = old !== undefined && defaults ? applyDefaults(schema, old) : old;
  return [...walk.problems, ...new Validator(walk).run(node, pruned, before)];
}
