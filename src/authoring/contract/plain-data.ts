import type { Json } from '../../core/model/json.js';

const DEEPEST = 200;

/** A deep copy without undefined members; undefined when the value is not JSON, as a Date, NaN or a cycle is not. */
export function copyJson(value: unknown, levels = DEEPEST): Json | undefined {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  if (levels === 0) return undefined;
  const isList = Array.isArray(value);
  if (!isList && Object.prototype.toString.call(value) !== '[object Object]') return undefined;
  const entries: [string, Json][] = [];
  for (const [key, member] of Object.entries(value as object)) {
    if (member === undefined && !isList) continue;
    const copy = copyJson(member, levels - 1);
    if (copy === undefined) return undefined;
    entries.push([key, copy]);
  }
  return isList ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

export function deepFreeze<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  for (const member of Object.values(value)) deepFreeze(member);
  return Object.freeze(value);
}
