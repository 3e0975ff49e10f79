import { Optional } from '@marcbachmann/cel-js';
import { Duration, evaluate } from '@marcbachmann/cel-js/evaluator';
import type { Json } from '../../../core/model/json.js';
import { identityOf } from '../correlation.js';
import { formatNamed, GO_DURATION, spelledDuration } from '../formats.js';
import type { SchemaNode } from '../node.js';
import { celKey } from './field-names.js';

/** Sets and keyed lists, which are equal in any order, and their schemas. */
const unordered = new WeakMap<unknown[], SchemaNode>();
const keys = new Map<string, string>();

/** A value as rules see it. Without a schema, whole numbers are ints. Objects become Maps, which inherit no keys. */
export function toCel(node: SchemaNode | undefined, value: Json): unknown {
  if (typeof value === 'number') return node?.type !== 'number' && Number.isInteger(value) ? BigInt(value) : value;
  if (typeof value === 'string') return node?.constrained ? fromFormat(node.schema.format, value) : value;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const list = value.map((item) => toCel(node?.items, item));
    if (node && node.listType !== 'atomic') unordered.set(list, node);
    return list;
  }
  const map = new Map<string, unknown>();
  for (const name of Object.keys(value)) {
    const part = value[name] ?? null;
    const field = node?.field(name);
    if (!field) map.set(name, toCel(node?.values, part));
    else if (part !== null) map.set(keys.get(name) ?? rememberKey(name), toCel(field, part));
  }
  return map;
}

function rememberKey(name: string): string {
  keys.set(name, celKey(name));
  return celKey(name);
}

function fromFormat(format: string | undefined, text: string): unknown {
  if (format === 'date' || format === 'date-time') return new Date(text);
  if (format === 'byte') return Buffer.from(text, 'base64');
  if (format !== 'duration') return text;
  if (GO_DURATION.test(text)) return parseDuration(text);
  const nanoseconds = spelledDuration(text) ?? 0n;
  return new Duration(nanoseconds / 1_000_000_000n, Number(nanoseconds % 1_000_000_000n));
}

export function parseDuration(text: string): Duration {
  if (!GO_DURATION.test(text)) throw new Error(`${JSON.stringify(text)} is not a duration`);
  return evaluate('duration(text)', { text: text.replace(/^[-+]?0$/, '0s').replaceAll('μ', 'µ') }) as Duration;
}

export function parseTimestamp(text: string): Date {
  const time = new Date(text);
  if (formatNamed('date-time')?.test(text) && !Number.isNaN(time.getTime())) return time;
  throw new Error(`${JSON.stringify(text)} is not a timestamp`);
}

export function fromCel(value: unknown): Json {
  if (value instanceof Optional) return value.hasValue() ? fromCel(value.value()) : null;
  if (typeof value === 'bigint') return Number(value);
  if (typeof value !== 'object' || value === null) return value as Json;
  if (Array.isArray(value)) return value.map(fromCel);
  if (value instanceof Date) return value.toISOString().replace(/\.?0*Z$/, 'Z');
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
  const entries = entriesOf(value);
  if (entries) return Object.fromEntries(entries.map(([key, part]) => [String(key), fromCel(part)]));
  return (value as { toString(): string }).toString();
}

/** The entries of a map. A literal in a rule is a plain object. */
export function entriesOf(value: unknown): [unknown, unknown][] | undefined {
  if (value instanceof Map) return [...(value as Map<unknown, unknown>)];
  const isPlain = typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
  return isPlain ? Object.entries(value) : undefined;
}

/** The result of `+` on two lists, by the first one's list type: a set unites, and a keyed list merges. */
export function joinLists(left: unknown, sum: unknown): unknown {
  const node = Array.isArray(left) ? unordered.get(left) : undefined;
  if (!node || !Array.isArray(sum)) return sum;
  const union = [...new Map(sum.map((item: unknown) => [identityOf(node, fromCel(item)), item])).values()];
  unordered.set(union, node);
  return union;
}

/** A library type whose values are ordered among themselves. */
export abstract class Comparable {
  abstract compare(other: this): number;
}

export function celEqual(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (typeof left === 'string' || left === null || right === null) return false;
  if (Array.isArray(left)) {
    if (!Array.isArray(right) || left.length !== right.length) return false;
    if (left.every((item, at) => celEqual(item, right[at]))) return true;
    return unordered.has(left) && right.every((item) => includes(left, item));
  }
  const [entries, others] = [entriesOf(left), entriesOf(right)];
  if (entries && others) {
    const byKey = new Map(others);
    return entries.length === others.length && entries.every(([key, part]) => celEqual(part, byKey.get(key)));
  }
  if (entries || others) return false;
  if (left instanceof Optional && right instanceof Optional) {
    return left.hasValue() && right.hasValue()
      ? celEqual(left.value(), right.value())
      : left.hasValue() === right.hasValue();
  }
  if (left instanceof Uint8Array) return right instanceof Uint8Array && Buffer.compare(left, right) === 0;
  if (left instanceof Comparable) return right instanceof left.constructor && left.compare(right as Comparable) === 0;
  // Numbers of any type, timestamps and durations.
  const [a, b] = [left, right].map((value) => (value as { valueOf(): unknown } | undefined)?.valueOf());
  const isNumeric = (value: unknown): boolean => typeof value === 'number' || typeof value === 'bigint';
  return isNumeric(a) && isNumeric(b) && a == b;
}

export function includes(list: readonly unknown[], value: unknown): boolean {
  return typeof value === 'string' ? list.includes(value) : list.some((item) => celEqual(item, value));
}
