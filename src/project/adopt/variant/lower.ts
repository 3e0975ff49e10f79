// Spells out with the library's functions what patches do by themselves: leaving out what is empty, and merging.
import { EXTERNAL_NAME_ANNOTATION } from '../../../core/model/crossplane.js';
import { withEntry } from '../patches/field-paths.js';
import {
  ABSENT,
  coalesce,
  entryOf,
  isCall,
  isOptional,
  isSame,
  mapParts,
  partsOf,
  presenceOf,
  schemaOf,
  TEXT,
} from '../patches/value.js';
import { valueOf, when, type Operation, type Value } from '../patches/value.js';

/** The value without sparse objects and overlays. */
export function lowered(value: Value): Value {
  if (value.op === 'overlay') return when(lowered(presenceOf(value)), mergeOf(value));
  if (value.op !== 'object' && value.op !== 'list') return mapParts(value, lowered);
  if (hasGaps(value)) return callOf('byPosition', value, { op: 'list', items: partsOf(value).map(lowered) });
  return isOptional(value) ? callOf('omitEmpty', value, insideOmitEmpty(value)) : always(value);
}

/** The same for a map that may as well be empty. */
export function always(value: Value): Value {
  if (value.op === 'overlay') return mergeOf(value);
  if (value.op !== 'object' && value.op !== 'list') return lowered(value);
  const nulls = value.op === 'object' ? value.entries.filter(([, member]) => endsInNull(member)) : [];
  if (value.op !== 'object' || nulls.length === 0) return { ...mapParts(value, lowered), isSparse: undefined } as Value;
  // A null can only be written out, so it lies under the fields that may replace it.
  const under: Value = { op: 'object', entries: nulls.map(([key]) => [key, valueOf(null)]) };
  const over = mapParts(value, (member) =>
    endsInNull(member) ? partsOf(member).slice(0, -1).reduce(coalesce) : member,
  );
  return mergeOf({ op: 'overlay', under, over });
}

function endsInNull(value: Value): boolean {
  return isCall(value, 'coalesce') && isSame(value.args.at(-1) ?? ABSENT, valueOf(null));
}

/** The props of a resource's constructor. */
export function propsOf(body: Value): Value {
  const metadata = entryOf(body, 'metadata');
  const fields = always(withEntry(body, 'metadata', ABSENT));
  if (metadata.op !== 'object' || fields.op !== 'object') return fields;
  const entries = metadata.entries.flatMap(([key, value]): [string, Value][] => {
    // A variant refuses a fixed name unless it is written as text`…`.
    if (key === 'name' && value.op === 'literal')
      return [[key, { op: 'call', name: 'text', args: [value], schema: TEXT, optional: false }]];
    const externalName = key === 'annotations' ? entryOf(value, EXTERNAL_NAME_ANNOTATION) : ABSENT;
    if (externalName.op === 'absent') return [[key, always(value)]];
    const others = withEntry(value, EXTERNAL_NAME_ANNOTATION, ABSENT);
    const name: [string, Value] = ['externalName', lowered(externalName)];
    return partsOf(others).length > 0 ? [name, [key, always(others)]] : [name];
  });
  return { op: 'object', entries: [['metadata', { op: 'object', entries }], ...fields.entries] };
}

/** Whether an item can be absent in front of one that is present. */
function hasGaps(value: Value): boolean {
  return value.op === 'list' && value.items.slice(0, -1).some(isOptional);
}

function insideOmitEmpty(value: Value): Value {
  if ((value.op !== 'object' && value.op !== 'list') || hasGaps(value)) return lowered(value);
  return { ...mapParts(value, insideOmitEmpty), isSparse: undefined } as Value;
}

function mergeOf(overlay: Value & { readonly op: 'overlay' }): Value {
  const name = overlay.isDeep ? 'deepMerge' : 'merge';
  const [under, over] = [always(overlay.under), always(overlay.over)];
  const args = [under, over].flatMap((map) => (name === 'merge' && isCall(map, name) ? map.args : [map]));
  return { op: 'call', name, args, schema: schemaOf(overlay), optional: false };
}

function callOf(name: Operation, original: Value, arg: Value): Value {
  return { op: 'call', name, args: [arg], schema: schemaOf(original), optional: isOptional(original) };
}
