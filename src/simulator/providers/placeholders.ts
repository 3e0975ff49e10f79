// Made-up status values. They look like what their field's name suggests, and differ by resource and by field.
import { isJsonObject, merged, type Json, type JsonObject } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { digest } from '../../core/model/encoding.js';
import { EPOCH } from '../reconcile/conditions.js';

/** The resource that a value is made up for. */
export interface PlaceholderOwner {
  readonly name: string;
  /** Differs between any two resources. */
  readonly seed: string;
  /** @default 443 */
  readonly port?: number;
}

interface HashedOwner extends PlaceholderOwner {
  /** Eight hexadecimal digits of the seed. */
  readonly hash: string;
  readonly label: string;
}

type Maker = (subject: HashedOwner) => Json;

const DEEPEST = 5;
const MOST_FIELDS = 500;
/** A resource is ready once these are equal, so they all get 1. */
const COUNTERS = /replicas|generation|ready|available|desired|current|updated|instances/i;
const SAMPLE: HashedOwner = { name: '', seed: '', label: '', hash: '00000000' };

function hashed({ name, seed, port }: PlaceholderOwner): HashedOwner {
  const hash = digest(seed).slice(0, 8);
  const label = name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 40)
    .replace(/^-|-$/g, '');
  return { name, seed, port, hash, label: label || 'host' };
}

/** The owner as the `nth` field of one sort sees it, so that two such fields get different values. */
function shifted(owner: HashedOwner, nth: number): HashedOwner {
  const sum = (Number.parseInt(owner.hash, 16) + Math.imul(nth, 0x9e_37_79_b1)) >>> 0;
  return { ...owner, hash: sum.toString(16).padStart(8, '0'), port: (owner.port ?? 443) + nth };
}

function textMaker(field: string): (subject: HashedOwner) => string {
  const words = field
    .replace(/([a-z0-9])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
  const octet = (hash: string, at: number): number => Number.parseInt(hash.slice(at, at + 2), 16);
  if (/\barns?$/.test(words))
    return ({ name, hash }) => `arn:aws:simulated:us-east-1:123456789012:${words}/${name}-${hash}`;
  if (/\b(ips?|ip-address(es)?)$/.test(words))
    return ({ hash }) => `10.${octet(hash, 0)}.${octet(hash, 2)}.${octet(hash, 4)}`;
  if (/\b(cidrs?|cidr-blocks?)$/.test(words)) return ({ hash }) => `10.${octet(hash, 0)}.${octet(hash, 2)}.0/24`;
  if (/\b(url|uri|link|issuer|(blob|queue|table|file|web|dfs)-endpoint)$/.test(words))
    return ({ label, hash }) => `https://${label}.${hash}.example.com/`;
  if (/\b(address|endpoint|fqdn|host|host-?name|(dns|domain)-name)$/.test(words))
    return ({ label, hash }) => `${label}.${hash}.example.com`;
  if (/\bport$/.test(words)) return ({ port = 443 }) => String(port);
  if (/\bemail$/.test(words)) return ({ hash }) => `${hash}@example.com`;
  return ({ hash }) => `${words || 'value'}-${hash}`;
}

export function placeholder(field: string, subject: PlaceholderOwner): string {
  return textMaker(field)(hashed(subject));
}

/** What the makers of one schema share. */
interface Tally {
  /** How many more fields may be made. */
  fields: number;
  /** How many fields so far would have had each value. */
  readonly values: Map<string, number>;
}

function nthWith({ values }: Tally, value: string): number {
  const nth = values.get(value) ?? 0;
  values.set(value, nth + 1);
  return nth;
}

/** A function that makes a placeholder for this schema, if the schema says what belongs there. */
function makerOf(schema: OpenApiSchema, field: string, depth: number, tally: Tally): Maker | undefined {
  const fixed = schema.enum?.[0] ?? schema.default;
  if (fixed !== undefined) return () => fixed;
  if (schema.format === 'date-time') {
    const time = new Date(Date.parse(EPOCH) - 1000 * nthWith(tally, EPOCH)).toISOString().replace('.000', '');
    return () => time;
  }
  if (schema.type === 'boolean') return () => false;
  if (schema.type === 'integer' || schema.type === 'number') {
    const within = (value: number): number =>
      Math.min(schema.maximum ?? Infinity, Math.max(schema.minimum ?? -Infinity, value));
    if (/(^p|_p|P)ort$/.test(field)) {
      const nth = field === 'port' && depth === 1 ? 0 : nthWith(tally, 'port');
      return ({ port = 443 }) => within(port + nth);
    }
    const number = within(COUNTERS.test(field) ? 1 : 1 + nthWith(tally, 'number'));
    return () => number;
  }
  if (schema.type === 'string' || schema['x-kubernetes-int-or-string']) {
    const maker = textMaker(field);
    const nth = nthWith(tally, maker(SAMPLE));
    return nth === 0 ? maker : (subject) => maker(shifted(subject, nth));
  }
  // Some providers' schemas nest thousands of fields, which no template reads.
  if (depth >= DEEPEST || (tally.fields < 0 && depth > 1)) return undefined;
  if (schema.type === 'array') {
    const item = schema.items && makerOf(schema.items, field, depth, tally);
    return item && ((subject) => [item(subject)]);
  }
  if (!schema.properties) return schema.type === 'object' ? () => ({}) : undefined;
  tally.fields -= Object.keys(schema.properties).length;
  const fields = Object.entries(schema.properties).flatMap(([name, child]) => {
    const maker = name === '__proto__' || name === 'conditions' ? undefined : makerOf(child, name, depth + 1, tally);
    return maker ? [[name, maker] as const] : [];
  });
  // Copying a finished object is several times quicker than growing one key by key.
  const blank = JSON.parse(JSON.stringify(Object.fromEntries(fields.map(([name]) => [name, null])))) as JsonObject;
  return (subject) => {
    const object = { ...blank };
    for (const [name, maker] of fields) object[name] = maker(subject);
    return object;
  };
}

const MAKERS = new WeakMap<OpenApiSchema, Maker | undefined>();

/** A value for every field of an object's schema: the one in `known` where there is one, or else a placeholder. */
export function filled(schema: OpenApiSchema, subject: PlaceholderOwner, known: JsonObject): JsonObject {
  if (!MAKERS.has(schema)) {
    // The resource's own `port` gets the usual one of its kind.
    const values = new Map(schema.properties?.port ? [['port', 1]] : []);
    MAKERS.set(schema, makerOf(schema, '', 0, { fields: MOST_FIELDS, values }));
  }
  const blank = MAKERS.get(schema)?.(hashed(subject));
  return isJsonObject(blank) && schema.properties ? echo(schema.properties, blank, known) : merged({}, known);
}

/** Copies into `target` those `known` parameters that the status schema has too. */
function echo(properties: Record<string, OpenApiSchema>, target: JsonObject, known: JsonObject): JsonObject {
  for (const [name, value] of Object.entries(known)) {
    const schema = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (schema && value !== null) target[name] = echoed(schema, target[name], value);
  }
  return target;
}

function echoed(schema: OpenApiSchema, made: Json | undefined, value: Json): Json {
  const { properties, items } = schema;
  if (isJsonObject(value))
    return properties ? echo(properties, isJsonObject(made) ? { ...made } : {}, value) : { ...value };
  if (!Array.isArray(value) || !items) return value;
  return value.map((item) => echoed(items, Array.isArray(made) ? made[0] : undefined, item));
}
