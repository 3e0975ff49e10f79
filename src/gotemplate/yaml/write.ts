// The output of go-yaml v3, which the function's `toYaml` uses. Templates indent and splice it, so every space counts.
import { unsupported } from '../error.js';
import { show } from '../format/printf.js';
import { checkTextSize } from '../limits.js';
import { spend } from '../run.js';
import { byteLength, compareStrings, mendBytes } from '../values/bytes.js';
import { entriesOf } from '../values/maps.js';
import { RFC3339_NANO, Time } from '../values/time.js';
import { isMap, isNil, NamedString, Struct, type Value } from '../values/value.js';
import { Condition } from '../functions/condition.js';
import { yamlString } from './strings.js';

const LONGEST_SIMPLE_KEY = 128;
const SPECIAL_FLOATS = new Map(Object.entries({ '+Inf': '.inf', '-Inf': '-.inf', NaN: '.nan' }));

/** Keys sort with their runs of digits as numbers: `a2` comes before `a10`. */
function compareKeys(left: string, right: string): number {
  let at = 0;
  while (at < left.length && left[at] === right[at]) at++;
  const [a, b] = [left.slice(at), right.slice(at)];
  if (!a || !b) return a.length - b.length;
  const [aIsLetter, bIsLetter] = [/^\p{L}/u.test(a), /^\p{L}/u.test(b)];
  if (aIsLetter && bIsLetter) return compareStrings(a, b);
  const sharedDigits = /\d{0,20}$/.exec(left.slice(0, at))![0];
  if (aIsLetter || bIsLetter) return aIsLetter === (sharedDigits !== '') ? -1 : 1;
  const [aDigits, bDigits] = [/^\d*/.exec(a)![0], /^\d*/.exec(b)![0]];
  const lead = /[1-9]/.test(sharedDigits) && (a.startsWith('0') || b.startsWith('0')) ? '1' : '';
  const [x, y] = [aDigits, bDigits].map((digits) => BigInt.asIntN(64, BigInt(lead + digits.slice(-64))));
  return Number(x! - y!) || aDigits.length - bDigits.length || compareStrings(a, b);
}

function membersOf(value: Value): [string, Value][] | undefined {
  if (isMap(value)) return entriesOf(value).sort(([left], [right]) => compareKeys(left, right));
  if (value instanceof Condition) return Array.from(value.fields, ([name, field]) => [name.toLowerCase(), field]);
  return undefined;
}

function scalar(value: Value, indent: number): string {
  if (isNil(value)) return 'null';
  if (typeof value === 'string' || value instanceof NamedString) return yamlString(mendBytes(show(value)), indent);
  if (value instanceof Time)
    return value.type === 'time.Time' ? value.format(RFC3339_NANO) : `"${value.format(RFC3339_NANO)}"`;
  if (value instanceof Struct) return scalar(value.text(), indent);
  return SPECIAL_FLOATS.get(show(value)) ?? show(value);
}

const nextLevel = (indent: number): number => indent + 4 - (indent % 4);

function isBlock(value: Value): boolean {
  return Array.isArray(value)
    ? value.length > 0
    : (isMap(value) && entriesOf(value).length > 0) || value instanceof Condition;
}

function member([key, value]: [string, Value], indent: number): string {
  if (key.includes('\n') || key.includes('\r') || key.includes('\x85')) unsupported('a YAML key with a line break');
  const inner = nextLevel(indent);
  const label = yamlString(key, inner);
  if (byteLength(key) <= LONGEST_SIMPLE_KEY) {
    return `${label}:${isBlock(value) ? `\n${' '.repeat(inner)}` : ' '}${node(value, inner)}`;
  }
  return `? ${label}\n${' '.repeat(indent)}:${' '.repeat(isBlock(value) ? inner - indent - 1 : 1)}${node(value, inner)}`;
}

/** The value from the cursor on; its further lines start at `indent`. */
function node(value: Value, indent: number): string {
  const members = membersOf(value);
  let lines: string[];
  if (members) lines = members.map((entry) => member(entry, indent));
  else if (Array.isArray(value)) lines = value.map((item) => `- ${node(item, indent + 2)}`);
  else lines = [scalar(value, indent || 4)];
  const size = lines.reduce((sum, line) => sum + line.length + indent, 0);
  checkTextSize(size);
  spend(20 + (size >> 4));
  return lines.length === 0 ? (members ? '{}' : '[]') : lines.join(`\n${' '.repeat(indent)}`);
}

export const toYaml = (value: Value): string => `${node(value, 0)}\n`;
