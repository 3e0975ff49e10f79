export { at, concat, count, entries, filter, includes, map, merge } from './collections.js';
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
export { add, ceil, div, floor, gt, gte, lt, lte, max, min, mul, sub } from './numbers.js';
export { base64, join, lower, replace, split, text, toJson, token, upper } from './strings.js';
export type { Expr, Input, Ref, Sensitive } from './types.js';
