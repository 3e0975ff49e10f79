import { unsupported } from '../error.js';
import { equalsNil } from '../values/compare.js';
import { ANY_MAP } from '../values/dict.js';
import { entriesOf, lookUp, writable } from '../values/maps.js';
import { isMap, isNil, isTrue, Struct, typeOf, type GoMap } from '../values/value.js';

/**
 * What sprig's `merge` and `mergeOverwrite` do to `target`. Maps merge deeply, and nothing is copied.
 * Without `overwrites`, a value gives way only when it is empty: `false`, `0` and `""` are.
 */
export function mergeInto(target: GoMap, source: GoMap, overwrites: boolean): void {
  for (const [key, incoming] of entriesOf(source)) {
    const present = lookUp(target, key);
    if (isNil(incoming)) {
      if (overwrites) writable(target).set(key, null);
      continue;
    }
    if (isMap(incoming) && !isNil(present)) {
      if (present instanceof Struct || (isMap(present) && (typeOf(present) !== ANY_MAP || equalsNil(present)))) {
        unsupported(`merging a map into a ${equalsNil(present) ? 'nil map' : typeOf(present)}`);
      }
      if (isMap(present)) {
        mergeInto(present, incoming, overwrites);
        if (isTrue(present)) continue;
      }
    }
    if (overwrites || !isTrue(present)) writable(target).set(key, incoming);
  }
}
