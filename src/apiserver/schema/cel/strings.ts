import { Optional } from '@marcbachmann/cel-js';
import { formatNamed } from '../formats.js';
import {
  DNS_1035_LABEL,
  DNS_LABEL,
  DNS_SUBDOMAIN,
  LABEL_VALUE,
  type NameFormat,
  prefixOf,
  QUALIFIED_NAME,
} from '../../../core/model/names.js';
import { compilePattern, matchesPattern } from '../pattern.js';
import { type CelLibrary, Unsupported } from './library.js';
import { fromCel } from './values.js';

// CEL counts code points where JavaScript counts UTF-16 units, and its patterns are RE2.

function substring(text: string, start: bigint, end?: bigint): string {
  const points = Array.from(text);
  const last = end ?? points.length;
  if (start < 0 || start > last || last > points.length) throw new Error(`index out of range: ${start}`);
  return points.slice(Number(start), Number(last)).join('');
}

function position(text: string, direction: 'indexOf' | 'lastIndexOf', part: string, from?: bigint): bigint {
  const at = text[direction](part, from === undefined ? undefined : substring(text, 0n, from).length);
  return BigInt(at < 0 ? at : Array.from(text.slice(0, at)).length);
}

function split(text: string, separator: string, limit = -1n): string[] {
  const parts = separator === '' ? Array.from(text) : text.split(separator);
  if (limit < 0 || parts.length <= limit) return parts;
  return limit === 0n ? [] : [...parts.slice(0, Number(limit) - 1), parts.slice(Number(limit) - 1).join(separator)];
}

function replace(text: string, from: string, to: string, limit = -1n): string {
  const parts = from === '' ? ['', ...Array.from(text), ''] : text.split(from);
  return parts.reduce((result, part, at) => `${result}${limit < 0 || at <= limit ? to : from}${part}`);
}

function findAll(text: string, pattern: string, limit = -1n): string[] {
  const matcher = compilePattern(pattern).matcher(text);
  const matches: string[] = [];
  for (let end = -1; (limit < 0 || matches.length < limit) && matcher.find(); end = matcher.end()) {
    // Go passes over an empty match right after another match.
    if (matcher.end() !== end) matches.push(matcher.group() ?? '');
  }
  return matches;
}

function format(template: string, values: readonly unknown[]): string {
  let next = 0;
  return template.replace(/%(\.\d+)?(.?)/g, (verb) => {
    if (verb === '%%') return '%';
    const value = values[next++];
    if (typeof value === 'bigint' && (verb === '%d' || verb === '%s')) return String(value);
    if ((typeof value === 'string' || typeof value === 'boolean') && verb === '%s') return String(value);
    throw new Unsupported(`format() with ${verb} for this value`);
  });
}

function toInt(text: string): bigint {
  if (/^[-+]?\d+$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text)) return BigInt(text);
  throw new Error(`${JSON.stringify(text)} is not an integer`);
}

function toText(value: unknown): string {
  if (value instanceof Uint8Array) return new TextDecoder('utf-8', { fatal: true }).decode(value);
  if (typeof value === 'number' && value !== 0 && (Math.abs(value) >= 1e6 || Math.abs(value) < 1e-4)) {
    return value.toExponential().replace(/e([-+])(\d)$/, 'e$10$2');
  }
  const plain = typeof value === 'bigint' ? value : fromCel(value);
  if (typeof plain === 'object' && plain !== null) throw new Error('no such overload: string() of a list or map');
  return String(plain);
}

export class NamedFormat {
  constructor(readonly rule: NameFormat) {}
}

const stringFormat = (name: string): NameFormat => ({
  expected: name,
  test: (text) => formatNamed(name)?.test(text) === true,
});

const NAMED_FORMATS = new Map(
  Object.entries({
    dns1123Label: DNS_LABEL,
    dns1123Subdomain: DNS_SUBDOMAIN,
    dns1035Label: DNS_1035_LABEL,
    dns1123LabelPrefix: prefixOf(DNS_LABEL),
    dns1123SubdomainPrefix: prefixOf(DNS_SUBDOMAIN),
    dns1035LabelPrefix: prefixOf(DNS_1035_LABEL),
    qualifiedName: QUALIFIED_NAME,
    labelValue: LABEL_VALUE,
    ...Object.fromEntries(['uri', 'uuid', 'byte', 'date', 'datetime'].map((name) => [name, stringFormat(name)])),
  }).map(([name, rule]) => [name, new NamedFormat(rule)]),
);

export const STRINGS: CelLibrary = {
  'matches(string, string): bool': (text: string, pattern: string) => matchesPattern(pattern, text),
  'string.matches(string): bool': (text: string, pattern: string) => matchesPattern(pattern, text),
  'string.find(string): string': (text: string, pattern: string) => findAll(text, pattern, 1n)[0] ?? '',
  'string.findAll(string): list<string>': findAll,
  'string.findAll(string, int): list<string>': findAll,
  'string.charAt(int): string': (text: string, at: bigint) => Array.from(substring(text, at))[0] ?? '',
  'string.indexOf(string): int': (text: string, part: string) => position(text, 'indexOf', part),
  'string.indexOf(string, int): int': (text: string, part: string, from: bigint) =>
    position(text, 'indexOf', part, from),
  'string.lastIndexOf(string): int': (text: string, part: string) => position(text, 'lastIndexOf', part),
  'string.lastIndexOf(string, int): int': (text: string, part: string, from: bigint) =>
    position(text, 'lastIndexOf', part, from),
  'string.substring(int): string': substring,
  'string.substring(int, int): string': substring,
  'string.split(string): list<string>': split,
  'string.split(string, int): list<string>': split,
  'string.replace(string, string): string': replace,
  'string.replace(string, string, int): string': replace,
  'string.lowerAscii(): string': (text: string) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()),
  'string.upperAscii(): string': (text: string) => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase()),
  'string.format(list): string': format,
  'strings_quote(string): string': (text: string) => JSON.stringify(text),
  'string(dyn): string': toText,
  'int(string): int': toInt,
  'int(int): int': (value: bigint) => value,
  'int(uint): int': (value: { value: bigint }) => toInt(String(value.value)),
  'int(double): int': (value: number) => toInt(String(BigInt(Math.trunc(value)))),
  'int(google.protobuf.Timestamp): int': (time: Date) => BigInt(Math.floor(time.getTime() / 1000)),
  ...Object.fromEntries([...NAMED_FORMATS].map(([name, named]) => [`format_${name}(): NamedFormat`, () => named])),
  'format_named(string): optional<NamedFormat>': (name: string) => Optional.of(NAMED_FORMATS.get(name)),
  'NamedFormat.validate(string): optional<list<string>>': ({ rule }: NamedFormat, text: string) =>
    rule.test(text) ? Optional.none() : Optional.of([`must be ${rule.expected}`]),
};
