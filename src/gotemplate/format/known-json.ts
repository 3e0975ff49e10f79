// Most documents repeat from one reconcile to the next. Finding the earlier text costs a fraction of writing it, and
// gives the very same string, by which the caller finds the parsed document without reading the text.
import { Memo, type MemoEntry } from '../../core/memo.js';
import { run, spend } from '../run.js';
import { Dict } from '../values/dict.js';
import { Int, type List, type Value } from '../values/value.js';
import type { JsonWriter } from './json.js';

type Entry = MemoEntry<string>;

/** A larger value is written each time. This also ends the walk of a value that holds itself. */
const MOST_VALUES = 1000;
const LONGEST_TEXT = 8192;
const [LIST, DATA, END] = [Symbol('list'), Symbol('data'), Symbol('end')];

const TEXTS = new Memo<string>(30_000);
let walked = 0;

/** Follows all that the JSON of a value depends on. Undefined for the rarer types. */
function follow(from: Entry, value: Value): Entry | undefined {
  if (typeof value !== 'object' || value === null) return from.next(value);
  if (value instanceof Dict)
    return value.shape.isShared && !value.nil ? followAll(from.next(value.shape), value.slots) : undefined;
  if (Array.isArray(value)) {
    const list: List = value;
    return list.nil || list.type === '[]uint8' ? undefined : followAll(from.next(LIST), list)?.next(END);
  }
  if (value instanceof Int) return from.next(value.value);
  if (Object.getPrototypeOf(value) !== Object.prototype) return undefined;
  return followAll(from.next(DATA), Object.entries(value).flat())?.next(END);
}

function followAll(from: Entry, values: readonly Value[]): Entry | undefined {
  if ((walked += values.length + 1) > MOST_VALUES) return undefined;
  let entry: Entry | undefined = from;
  for (let at = 0; at < values.length && entry !== undefined; at++) {
    const value = values[at];
    if (typeof value !== 'string') entry = follow(entry, value);
    else entry = value.length > LONGEST_TEXT ? undefined : entry.next(value);
  }
  return entry;
}

/** What `writer` makes of the value. */
export function knownJson(writer: JsonWriter, value: Value): string {
  // Data whose reads are watched must be read once, and in the writer's order.
  if (typeof value !== 'object' || run.options.onMissingKey) return writer.write(value);
  walked = 0;
  const entry = follow(TEXTS.start().next(writer), value);
  spend(walked);
  if (entry?.result !== undefined) return entry.result;
  const text = writer.write(value);
  if (entry && text.length <= LONGEST_TEXT) entry.result = text;
  return text;
}
