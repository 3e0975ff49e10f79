// Crossplane's RunFunction messages, between their JSON form and protobuf.
import type * as Protobuf from 'protobufjs';
import { lazily } from '../../../core/lazy-package.js';
import { isJsonObject, type Json, type JsonObject } from '../../../core/model/json.js';

/** The method, and the name by which older functions serve the same messages. */
export const RUN_FUNCTION = ['v1', 'v1beta1'].map(
  (it) => `/apiextensions.fn.proto.${it}.FunctionRunnerService/RunFunction`,
);

// Only field numbers and types reach the wire. A map is written out as the list of entries that it is there, because
// protobufjs keeps a map in a plain object and would lose the key `__proto__`.
const entries = (value: string): string => `message ${value}Entry { string key = 1; ${value} value = 2; }`;
const SCHEMA = `syntax = "proto3";
message Request {
  RequestMeta meta = 1; State observed = 2; State desired = 3; Struct input = 4; Struct context = 5;
  repeated ResourcesEntry extraResources = 6; repeated CredentialsEntry credentials = 7;
  repeated ResourcesEntry requiredResources = 8;
}
message Response {
  State desired = 2; repeated Result results = 3; Struct context = 4; Requirements requirements = 5;
  repeated Condition conditions = 6;
}
message RequestMeta { string tag = 1; repeated Capability capabilities = 2; }
message State { Resource composite = 1; repeated ResourceEntry resources = 2; }
message Resource { Struct resource = 1; repeated bytesEntry connectionDetails = 2; Ready ready = 3; }
message Resources { repeated Resource items = 1; }
message Credentials { CredentialData credentialData = 1; }
message CredentialData { repeated bytesEntry data = 1; }
message Result { Severity severity = 1; string message = 2; string reason = 3; }
message Condition { string type = 1; Status status = 2; string reason = 3; string message = 4; }
message Requirements {
  repeated SelectorEntry extraResources = 1; repeated SelectorEntry resources = 2; repeated SelectorEntry schemas = 3;
}
message Selector { string apiVersion = 1; string kind = 2; string matchName = 3; Labels matchLabels = 4; string namespace = 5; }
message Labels { repeated stringEntry labels = 1; }
enum Capability {
  CAPABILITY_UNSPECIFIED = 0; CAPABILITY_CAPABILITIES = 1; CAPABILITY_REQUIRED_RESOURCES = 2; CAPABILITY_CREDENTIALS = 3;
  CAPABILITY_CONDITIONS = 4;
}
enum Ready { READY_UNSPECIFIED = 0; READY_TRUE = 1; READY_FALSE = 2; }
enum Severity { SEVERITY_UNSPECIFIED = 0; SEVERITY_FATAL = 1; SEVERITY_WARNING = 2; SEVERITY_NORMAL = 3; }
enum Status {
  STATUS_CONDITION_UNSPECIFIED = 0; STATUS_CONDITION_UNKNOWN = 1; STATUS_CONDITION_TRUE = 2; STATUS_CONDITION_FALSE = 3;
}
message Struct { repeated ValueEntry fields = 1; }
message List { repeated Value values = 1; }
message Value { oneof kind { int32 nil = 1; double number = 2; string text = 3; bool flag = 4; Struct map = 5; List list = 6; } }
${['Resource', 'Resources', 'Credentials', 'Selector', 'Value', 'bytes', 'string'].map(entries).join('\n')}`;

const protobuf = lazily<typeof Protobuf>('protobufjs');
let root: Protobuf.Root | undefined;

function messageType(name: string): Protobuf.Type {
  if (!root) (root = protobuf().parse(SCHEMA).root).resolveAll();
  return root.lookupType(name);
}

/** A RunFunctionRequest, given as the JSON that a template sees. */
export function encodeRequest(request: JsonObject): Uint8Array {
  const type = messageType('Request');
  return type.encode(toMessage(type, request)).finish();
}

/** A RunFunctionResponse as JSON, without the fields that are empty. */
export function decodeResponse(bytes: Uint8Array): JsonObject {
  const type = messageType('Response');
  return fromMessage(type, type.decode(bytes) as unknown as Message);
}

type Message = Readonly<Record<string, unknown>>;

interface Struct {
  readonly fields: readonly { readonly key: string; readonly value: Value }[];
}

interface Value {
  readonly kind?: 'nil' | 'number' | 'text' | 'flag' | 'map' | 'list';
  readonly nil?: 0;
  readonly number?: number;
  readonly text?: string;
  readonly flag?: boolean;
  readonly map?: Struct;
  readonly list?: { readonly values: readonly Value[] };
}

const isMap = (field: Protobuf.Field): boolean => field.type.endsWith('Entry');

function toMessage(type: Protobuf.Type, json: JsonObject): Message {
  if (type.name === 'Struct') return { ...toStruct(json) };
  const fields = Object.entries(json).map(([name, value]): [string, unknown] => {
    const field = type.fields[name];
    if (!field) throw new Error(`The message ${type.name} has no field "${name}".`);
    const { resolvedType } = field;
    const one = (item: Json): unknown => {
      if (resolvedType instanceof protobuf().Enum) return resolvedType.values[item as string];
      // protobufjs takes bytes in base64, as JSON has them.
      return resolvedType ? toMessage(resolvedType, item as JsonObject) : item;
    };
    if (isMap(field))
      return [name, Object.entries(value as JsonObject).map(([key, item]) => one({ key, value: item }))];
    return [name, field.repeated ? (value as Json[]).map(one) : one(value)];
  });
  return Object.fromEntries(fields);
}

function fromMessage(type: Protobuf.Type, message: Message): JsonObject {
  if (type.name === 'Struct') return fromStruct(message as unknown as Struct);
  const fields = type.fieldsArray.flatMap((field): [string, Json][] => {
    const { name, resolvedType } = field;
    const one = (item: unknown): Json => {
      if (resolvedType instanceof protobuf().Enum) return resolvedType.valuesById[item as number] ?? (item as number);
      if (resolvedType) return fromMessage(resolvedType, item as Message);
      return field.bytes ? Buffer.from(item as Uint8Array).toString('base64') : (item as Json);
    };
    if (!Object.hasOwn(message, name)) return [];
    if (!field.repeated) return [[name, one(message[name])]];
    const items = (message[name] as unknown[]).map(one);
    if (items.length === 0) return [];
    const pairs = (items as JsonObject[]).map(({ key = '', value = '' }) => [key as string, value] as const);
    return [[name, isMap(field) ? Object.fromEntries(pairs) : items]];
  });
  return Object.fromEntries(fields);
}

function toStruct(object: JsonObject): Struct {
  const present = Object.entries(object).filter(([, value]) => (value as Json | undefined) !== undefined);
  return { fields: present.map(([key, value]) => ({ key, value: toValue(value) })) };
}

function toValue(json: Json): Value {
  if (json === null) return { nil: 0 };
  if (Array.isArray(json)) return { list: { values: json.map(toValue) } };
  if (isJsonObject(json)) return { map: toStruct(json) };
  if (typeof json === 'string') return { text: json };
  return typeof json === 'number' ? { number: json } : { flag: json };
}

function fromStruct({ fields }: Struct): JsonObject {
  return Object.fromEntries(fields.map(({ key, value }) => [key, fromValue(value)]));
}

function fromValue(value: Value): Json {
  if (value.map) return fromStruct(value.map);
  if (value.list) return value.list.values.map(fromValue);
  return value.kind === 'number' || value.kind === 'text' || value.kind === 'flag' ? (value[value.kind] ?? null) : null;
}
