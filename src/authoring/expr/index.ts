export { at, concat, count, deepMerge, entries, filter, fromEntries, includes, map, merge } from './collections.js';
export { flatten, range, sort, take, unique } from './lists.js';
export {
  allowAbsent,
  allowEmpty,
  and,
  coalesce,
  eq,
  isPresent,
  match,
  named,
  ne,
  not,
  or,
  required,
  when,
} from './logic.js';
export { cidrPrefixLength, cidrSubnet } from './networks.js';
export { add, ceil, div, floor, gt, gte, lt, lte, max, min, mod, mul, sub, toInteger } from './numbers.js';
export {
  base64,
  contains,
  endsWith,
  join,
  lower,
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
