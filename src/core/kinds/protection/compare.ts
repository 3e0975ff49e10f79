// Which of two values of one field protects less.
import { canonicalJson, type FieldPath, type Json } from '../../model/json.js';
import type { Protection } from '../facts.js';
import { shrinks } from '../order.js';
import { widerAccess } from './access.js';
import { weakerPolicy } from './policy.js';

/** One way in which a field protects less. */
export interface Loss {
  /** A sentence on what is lost, where the two values do not say it. */
  readonly detail?: string;
  /** It lets in one more named party or private network, and nothing broader. */
  readonly isGrant?: boolean;
  /** Where it is inside a JSON text, and the values there. */
  readonly within?: FieldPath;
  readonly from?: Json;
  readonly to?: Json;
}

/** A field in one state. It does not apply where its list item is missing or its `when` does not hold. */
interface Side {
  readonly applies: boolean;
  readonly value?: Json;
}

const SWITCHES = new Map([
  ...['true', 'enabled', 'on', 'yes', '1'].map((word) => [word, 'true'] as const),
  ...['false', 'disabled', 'suspended', 'off', 'no', '0'].map((word) => [word, 'false'] as const),
]);

function wordOf(value: Json): string {
  return (typeof value === 'string' ? value : JSON.stringify(value)).toLowerCase();
}

export function isSwitch(value: Json): boolean {
  return SWITCHES.has(wordOf(value));
}

/** Equality in which case does not count, and a boolean equals its usual spellings, such as `"on"` and `"Enabled"`. */
export function isSameScalar(known: Json, value: Json): boolean {
  return wordOf(known) === (typeof known === 'boolean' ? SWITCHES.get(wordOf(value)) : wordOf(value));
}

export function compareValues(protection: Protection, from: Side, to: Side): Loss[] {
  const { safer, unset, when } = protection;
  const lost = (isWeaker: boolean): Loss[] => (isWeaker ? [{}] : []);
  if (typeof safer !== 'string') return lost(ranksLower(safer, from.value ?? unset, to.value ?? unset));
  if (when && !to.applies && safer !== 'more') return [];
  switch (safer) {
    case 'higher':
    case 'lower':
      // A rule that did not apply before set no limit.
      if (when && !from.applies) return lost(to.value !== undefined && amountOf(to.value, protection) !== Infinity);
      return lost(isPastLimit(protection, from.value ?? unset, to.value ?? unset));
    case 'set':
      return lost(itemsOf(from.value).length > 0 && itemsOf(to.value).length === 0);
    case 'same':
      return lost(
        from.applies && to.applies && canonicalJson(from.value ?? unset) !== canonicalJson(to.value ?? unset),
      );
    case 'more': {
      const kept = new Set(itemsOf(to.value).map(canonicalJson));
      return lost(itemsOf(from.value).some((item) => !kept.has(canonicalJson(item))));
    }
    case 'fewer': {
      const allowed = ({ applies, value }: Side): Json[] =>
        applies && itemsOf(value).length === 0 ? itemsOf(unset) : itemsOf(value);
      return widerAccess(allowed(from), allowed(to));
    }
    case 'policy':
      return weakerPolicy(from.value, to.value);
    case 'any':
      return [];
  }
}

function itemsOf(value: Json | undefined): Json[] {
  return value === undefined || value === '' ? [] : [value].flat();
}

/** Where the default is not known, an unset field counts as the safest value before and as the weakest after. */
function ranksLower(order: readonly Json[], from: Json | undefined, to: Json | undefined): boolean {
  const rankOf = (value: Json): number => {
    const rank = order.findIndex((known) => isSameScalar(known, value));
    return rank === -1 ? order.length - 1 : rank;
  };
  if (from === undefined && to === undefined) return false;
  return (to === undefined ? order.length - 1 : rankOf(to)) > (from === undefined ? 0 : rankOf(from));
}

function isPastLimit(protection: Protection, from: Json | undefined, to: Json | undefined): boolean {
  if (from === undefined) return protection.safer === 'higher' && to !== undefined && amountOf(to, protection) === 0;
  if (to === undefined) return protection.safer === 'lower' || amountOf(from, protection) !== 0;
  const [larger, smaller] = protection.safer === 'higher' ? [from, to] : [to, from];
  const [high, low] = [amountOf(larger, protection), amountOf(smaller, protection)];
  if (high === Infinity) return low !== Infinity;
  return Number.isNaN(high) || Number.isNaN(low) ? shrinks(larger, smaller) : low < high;
}

const SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800, y: 31_536_000 };

/** A number, a duration in seconds (`7d`, `1h30m`, `P14DT2H`), a date or an IPv4 address. NaN for anything else. */
export function amountOf(value: Json, { unlimited }: Pick<Protection, 'unlimited'> = {}): number {
  if (value === 'never' || value === unlimited) return Infinity;
  if (typeof value !== 'string') return typeof value === 'number' ? value : NaN;
  if (/^\d+(\.\d+){3}$/.test(value)) return value.split('.').reduce((sum, octet) => sum * 256 + Number(octet), 0);
  if (/^\d{4}-\d\d-\d\d/.test(value)) return Date.parse(value) / 1000;
  if (!/^(P[\d.TYMWDHS]+|([\d.]+[smhdwy])+)$/.test(value)) return Number(value);
  return [...value.matchAll(/([\d.]+)([a-z])/gi)].reduce((sum, { 1: digits, 2: unit = '', index }) => {
    const isMonth = unit === 'M' && !value.slice(0, index).includes('T');
    return sum + Number(digits) * (isMonth ? 30 * 86_400 : (SECONDS[unit.toLowerCase()] ?? NaN));
  }, 0);
}
