import { propProblems } from '../../authoring/contract/check-props.js';
import { pluralOf } from '../../authoring/contract/xrd.js';
import { CONNECTION_KEYS_ANNOTATION } from '../../core/model/conventions.js';
import { isJsonObject, jsonEqual, valueAt, type FieldPath, type Json, type JsonObject } from '../../core/model/json.js';
import type { Xrd } from '../../core/model/objects.js';
import { tidySchema, withoutBlanks, type LeaveOut } from '../../apiserver/definition/blanks.js';
import { scopeOf } from '../../apiserver/schema/index.js';

/** The props of `defineContract`, with structural schemas where it takes zod. */
export type Outline = Record<string, Json | undefined>;

/** What a cluster adds to an XRD that it serves. */
const RECORDED = [
  'creationTimestamp',
  'finalizers',
  'generation',
  'managedFields',
  'resourceVersion',
  'selfLink',
  'uid',
];
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const SHARED_SETTINGS = ['description', 'columns', 'rules', 'maxNameLength', 'subresources', 'root'];

export function outlineOf(xrd: Xrd, leaveOut: LeaveOut): Outline {
  const { apiVersion: _api, kind: _kind, status: _status, metadata, spec, ...strays } = xrd as unknown as JsonObject;
  const { group, names, scope: _scope, versions: _versions, ...settings } = withoutBlanks(spec);
  const { name, labels, annotations, ...otherMetadata } = withoutBlanks(metadata);
  const { kind, plural, singular, listKind, shortNames, categories, ...otherNames } = withoutBlanks(names);
  for (const path of [
    ...Object.keys(strays).map((key) => [key]),
    ...Object.keys(otherMetadata).flatMap((key) => (RECORDED.includes(key) ? [] : [['metadata', key]])),
    ...Object.keys(otherNames).map((key) => ['spec', 'names', key]),
    ...['name', 'labels', 'annotations'].flatMap((key) => (key in settings ? [['spec', key]] : [])),
  ]) {
    leaveOut(path, 'A contract has no such setting.');
  }
  const { [CONNECTION_KEYS_ANNOTATION]: keys, [LAST_APPLIED]: _applied, ...notes } = withoutBlanks(annotations);
  const { version, ...shape } = versionsOf(xrd, leaveOut);
  const xrdProps = defined({
    ...settings,
    name: name === `${xrd.spec.names.plural}.${xrd.spec.group}` ? undefined : name,
    labels,
    annotations: Object.keys(notes).length === 0 ? undefined : notes,
  });
  const outline = defined({
    group,
    kind,
    version,
    scope: scopeOf(xrd) === 'Namespaced' ? undefined : scopeOf(xrd),
    plural: plural === pluralOf(xrd.spec.names.kind) ? undefined : plural,
    singular,
    listKind,
    shortNames,
    categories,
    ...shape,
    connection: typeof keys === 'string' ? keys.split(',') : undefined,
    xrd: Object.keys(xrdProps).length === 0 ? undefined : xrdProps,
  });
  return withoutProblems(structuredClone(outline), leaveOut);
}

function versionsOf({ spec }: Xrd, leaveOut: LeaveOut): Outline {
  const entries = spec.versions.map((version, at) =>
    entryOf(withoutBlanks(version as unknown as Json), ['spec', 'versions', at], leaveOut),
  );
  const marked = spec.versions.flatMap(({ referenceable }, at) => (jsonEqual(referenceable, true) ? [at] : []));
  const main = entries[marked[0] ?? 0] ?? {};
  if (marked.length !== 1) {
    leaveOut(
      ['spec', 'versions'],
      `Crossplane needs exactly one referenceable version, so the contract makes it ${JSON.stringify(main.name)}.`,
    );
  }
  const shared = SHARED_SETTINGS.filter((key) => entries.every((entry) => jsonEqual(entry[key], main[key])));
  const versions = entries.map((entry): Json => {
    const own = Object.entries({ ...entry, status: entry.status ?? null }).filter(([key, value]) => {
      return key === 'spec' || key === 'status' ? !jsonEqual(value, main[key] ?? null) : !shared.includes(key);
    });
    return own.length === 1 ? (entry.name ?? '') : Object.fromEntries(own);
  });
  return {
    version: main.name,
    description: undefined,
    spec: main.spec,
    status: main.status,
    ...Object.fromEntries(shared.map((key) => [key, main[key]])),
    versions: jsonEqual(versions, [main.name]) ? undefined : versions,
  };
}

function entryOf(version: JsonObject, path: FieldPath, leaveOut: LeaveOut): JsonObject {
  const {
    name,
    served,
    referenceable: _,
    deprecated,
    deprecationWarning,
    additionalPrinterColumns,
    subresources,
    schema,
    ...strays
  } = version;
  for (const key of Object.keys(strays)) leaveOut([...path, key], 'A version has no such setting.');
  for (const key of Object.keys(withoutBlanks(schema))) {
    if (key !== 'openAPIV3Schema') leaveOut([...path, 'schema', key], 'Only openAPIV3Schema belongs here.');
  }
  if (deprecationWarning !== undefined && deprecated !== true) {
    leaveOut([...path, 'deprecationWarning'], 'The API server refuses a warning on a version that is not deprecated.');
  }
  const rootPath = [...path, 'schema', 'openAPIV3Schema'];
  const tidied = tidySchema(withoutBlanks(valueAt(schema, ['openAPIV3Schema'])), rootPath, leaveOut);
  const { type, description, properties, 'x-kubernetes-validations': rules, ...root } = tidied;
  if (properties !== undefined && !isJsonObject(properties)) leaveOut([...rootPath, 'properties'], 'It is not a map.');
  const { spec, status, ...others } = withoutBlanks(properties);
  const maxLength = valueAt(others, ['metadata', 'properties', 'name', 'maxLength']);
  const isNameLimit = jsonEqual(others.metadata, {
    type: 'object',
    properties: { name: { type: 'string', maxLength } },
  });
  if (isNameLimit) delete others.metadata;
  if (Object.keys(others).length > 0) root.properties = others;
  if (type !== undefined && type !== 'object') root.type = type;
  // Crossplane makes both objects, whatever the XRD says.
  const part = (key: string, value: Json = {}): JsonObject => {
    if (!isJsonObject(value) || (value.type ?? 'object') !== 'object')
      leaveOut([...rootPath, 'properties', key, 'type'], `Crossplane makes ${key} an object.`);
    return { ...withoutBlanks(value), type: 'object' };
  };
  return defined({
    name,
    served: served === true ? undefined : false,
    deprecated: deprecated === true ? (deprecationWarning ?? true) : deprecated,
    description,
    spec: part('spec', spec),
    status: status === undefined ? undefined : part('status', status),
    columns: jsonEqual(additionalPrinterColumns, []) ? undefined : additionalPrinterColumns,
    rules,
    maxNameLength: isNameLimit ? maxLength : undefined,
    subresources,
    root: Object.keys(root).length === 0 ? undefined : root,
  });
}

function defined(members: Outline): JsonObject {
  return Object.fromEntries(Object.entries(members).filter(([, value]) => value !== undefined)) as JsonObject;
}

/** Takes out the settings that would not type-check. The API server refuses or drops each of them. */
function withoutProblems(outline: JsonObject, leaveOut: LeaveOut): Outline {
  for (let [problem] = propProblems(outline); problem; [problem] = propProblems(outline)) {
    const { message, unknownKeys } = problem;
    let path = unknownKeys ? [...problem.path, unknownKeys[0] ?? ''] : problem.path;
    // What lacks a member goes as a whole.
    while (valueAt(outline, path) === undefined) path = path.slice(0, -1);
    const [owner, key = ''] = [valueAt(outline, path.slice(0, -1)), path.at(-1)];
    if (path.length === 0) throw new Error(`The outline of a contract lacks a setting: ${message}`);
    if (Array.isArray(owner)) owner.splice(Number(key), 1);
    else delete (owner as JsonObject)[key];
    leaveOut(['spec', ...(path[0] === 'xrd' ? path.slice(1) : path)], message);
  }
  return outline;
}
