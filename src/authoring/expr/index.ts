export { at, concat, count, deepMerge, entries, filter, fromEntries, includes, map, merge } from './collections.js';
export { byPosition, omitEmpty } from './sparse.js';
export { flatten, range, sort, take, unique } from './lists.js';
export {
  allowAbsent,
  allowEmpty,
  and,
  coalesce,
  eq,
  fail,
  isPresent,
  match,
  named,
  ne,
  not,
  or,
  pending,
  required,
  toBoolean,
  unchecked,
  when,
} from './logic.js';
export { cidrPrefixLength, cidrSubnet } from './networks.js';
export { add, ceil, div, floor, gt, gte, lt, lte, max, min, mod, mul, sub, toInteger } from './numbers.js';
export {
  base64,
  contains,
  endsWith,
  extract,
  format,
  join,
  lower,
  matches,
  replace,
  sha256,
  split,
  startsWith,
  text,
  toJson,
  token,
  trim,
  trimPrefix,
  trimSuffix,
  truncate,
  upper,
} from './strings.js';
export type { Expr, Input, Ref, Sensitive } from './types.js';
