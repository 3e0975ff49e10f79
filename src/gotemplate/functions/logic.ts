import { Fault } from '../error.js';
import { deepEqual } from '../values/compare.js';
import { isTrue, kindOf, typeOf } from '../values/value.js';
import { cheap, fixed, variadic, type Library } from './signature.js';

/** Fallbacks, type tests and `fail`. */
export const logic: Library = {
  default: cheap(variadic(['any'], 'any', (fallback, ...given) => (isTrue(given[0]) ? given[0] : fallback))),
  empty: cheap(fixed(['any'], (value) => !isTrue(value))),
  coalesce: cheap(variadic([], 'any', (...values) => values.find(isTrue))),
  all: cheap(variadic([], 'any', (...values) => values.every(isTrue))),
  any: cheap(variadic([], 'any', (...values) => values.some(isTrue))),
  ternary: cheap(fixed(['any', 'any', 'bool'], (yes, no, condition) => (condition ? yes : no))),
  typeOf: cheap(fixed(['any'], typeOf)),
  kindOf: cheap(fixed(['any'], kindOf)),
  typeIs: cheap(fixed(['string', 'any'], (type, value) => typeOf(value) === type)),
  typeIsLike: cheap(fixed(['string', 'any'], (type, value) => [type, `*${type}`].includes(typeOf(value)))),
  kindIs: cheap(fixed(['string', 'any'], (kind, value) => kindOf(value) === kind)),
  deepEqual: fixed(['any', 'any'], deepEqual),
  fail: fixed(['string'], (message) => {
    throw new Fault(message, 'fail');
  }),
};
