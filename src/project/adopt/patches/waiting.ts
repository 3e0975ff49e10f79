// A patch with the policy Required becomes an ordinary read, which waits, where that withholds its resource in the same way.
import { isCall, isOptional, isSame, mapParts, never, partsOf, type Value } from './value.js';

export function isAwaited(value: Value): boolean {
  return isCall(value, 'pending') || (value.op === 'read' && value.root.from === 'resource' && value.root.waits);
}

/** The value with ordinary reads, if it is present exactly when all that it reads of other resources is. */
export function asWaiting(value: Value, reader: string): Value | undefined {
  if (!isOptional(value)) return value;
  if (value.op === 'read') {
    const { root } = value;
    const isOther = root.from === 'resource' && root.key !== reader;
    return isOther ? { ...value, root: { ...root, waits: true }, optional: false } : undefined;
  }
  if (value.op !== 'call' || ['coalesce', 'when'].includes(value.name)) return undefined;
  // What `match` or `extract` gives for a value that it cannot take is waited for too.
  const waiting = mapParts(value, (arg) =>
    arg.op === 'absent' ? never('pending', 'a valid value') : (asWaiting(arg, reader) ?? arg),
  );
  return partsOf(waiting).some(isOptional) ? undefined : ({ ...waiting, optional: false } as Value);
}

/** Whether `value` cannot be worked out without `part`. */
export function alwaysNeeds(value: Value, part: Value): boolean {
  const isChoice = value.op === 'call' && ['coalesce', 'when', 'match'].includes(value.name);
  return (
    isSame(value, part) ||
    partsOf(value)
      .slice(0, isChoice ? 1 : undefined)
      .some((each) => alwaysNeeds(each, part))
  );
}
