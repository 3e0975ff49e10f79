// Reads and writes a field path of a value, as a patch does on an object.
import { describePath } from '../../../authoring/compile/schema-paths.js';
import { formatFieldPath, parseFieldPath } from '../../../core/model/field-path.js';
import type { FieldPath } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { schemaAt, valuesOf } from '../../../core/model/schema-paths.js';
import type { MergeOptions } from '../../../simulator/functions/patch-and-transform/model.js';
import { ABSENT, anyOf, coalesce, entryOf, isCall, isOptional, mapParts, partsOf, presenceOf } from './value.js';
import { schemaOf, Unconvertible, when, type Value } from './value.js';

export function pathOf(fieldPath: string): FieldPath {
  const path = parseFieldPath(fieldPath);
  if ('problem' in path) throw new Unconvertible(`${JSON.stringify(fieldPath)} is no field path: ${path.problem}.`);
  return path;
}

export function read(value: Value, path: FieldPath): Value {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  const inside = (part: Value): Value => read(part, path);
  switch (value.op) {
    case 'absent':
    case 'literal':
      return ABSENT;
    case 'object':
      return read(entryOf(value, String(step)), rest);
    case 'list':
      return read((typeof step === 'number' && value.items[step]) || ABSENT, rest);
    case 'read': {
      const found = value.schema ? schemaAt(value.schema, path) : 'free-form';
      // The API server has pruned it.
      if (found === undefined) return ABSENT;
      const optional = value.optional || describePath(value.schema, path).optional;
      return { ...value, path: [...value.path, ...path], schema: found === 'free-form' ? undefined : found, optional };
    }
    case 'overlay': {
      const [over, under] = [read(value.over, [step]), read(value.under, [step])];
      const isMerged =
        value.isDeep &&
        under.op !== 'absent' &&
        over.op !== 'absent' &&
        [over, under].every((it) => (schemaOf(it)?.type ?? 'object') === 'object');
      return read(isMerged ? { ...value, under, over } : coalesce(over, under), rest);
    }
    case 'call': {
      const [first = ABSENT, second = ABSENT, third = ABSENT] = value.args;
      if (value.name === 'fail' || value.name === 'pending') return value;
      if (value.name === 'when') return when(first, inside(second), inside(third));
      if (value.name === 'coalesce')
        return value.args.reduceRight((otherwise, arg) => when(presenceOf(arg), inside(arg), otherwise), ABSENT);
      if (value.name !== 'match') break;
      const [table, others] = [mapParts(second, inside), value.args.slice(2).map(inside)];
      const rows = [...partsOf(table), ...others];
      const optional = [first, ...rows].some(isOptional);
      return { ...value, args: [first, table, ...others], schema: anyOf(rows), optional };
    }
    case 'method':
  }
  throw new Unconvertible(`It needs ${formatFieldPath(path)} of a value that another patch computes.`);
}

/** `target` after a patch has written `value` at `path`. A patch whose value is absent writes nothing. */
export function write(target: Value, path: FieldPath, value: Value, merge?: MergeOptions): Value {
  if (value.op === 'absent') return target;
  const [step, ...rest] = path;
  if (step === undefined) return merge ? merged(target, value, merge) : coalesce(value, target);
  if (target.op === 'absent' || (target.op === 'literal' && target.value === null)) {
    const empty: Value = typeof step === 'number' ? { op: 'list', items: [] } : { op: 'object', entries: [] };
    return write({ ...empty, isSparse: true }, path, value, merge);
  }
  if (target.op === 'list' && typeof step === 'number') {
    const items = Array.from(
      { length: Math.max(target.items.length, step + 1) },
      (_, at) => target.items[at] ?? ABSENT,
    );
    return { ...target, items: items.with(step, write(items[step] ?? ABSENT, rest, value, merge)) };
  }
  if (typeof step === 'number' || target.op === 'list' || target.op === 'literal') {
    throw new Unconvertible(
      `It writes ${formatFieldPath(path)} into a value that is computed, or that has no such part.`,
    );
  }
  if (target.op === 'object') return withEntry(target, step, write(entryOf(target, step), rest, value, merge));
  const isOpen = target.op === 'overlay' && target.over.op === 'object' && !target.isDeep;
  const { under, over } = isOpen ? target : { under: target, over: SPARSE };
  // A value that simply replaces needs no fallback, as the map below it has that.
  const before = rest.length === 0 && !merge ? entryOf(over, step) : coalesce(entryOf(over, step), read(under, [step]));
  return { op: 'overlay', under, over: withEntry(over, step, write(before, rest, value, merge)) };
}

const SPARSE: Value = { op: 'object', entries: [], isSparse: true };

export function withEntry(object: Value, key: string, value: Value): Value {
  if (object.op !== 'object') return object;
  const at = object.entries.findIndex(([name]) => name === key);
  const entries = at < 0 ? [...object.entries, [key, value] as const] : object.entries.with(at, [key, value]);
  return { ...object, entries: entries.filter(([, member]) => member.op !== 'absent') };
}

/** The paths that a path with `[*]` stands for. As in Crossplane, these are only the fields that exist. */
export function expanded(target: Value, path: FieldPath): FieldPath[] {
  const [step, ...rest] = path;
  if (target.op === 'absent') return [];
  if (isOptional(target) || (step !== undefined && target.op !== 'object' && target.op !== 'list'))
    throw new Unconvertible('Its wildcard runs over a value that another patch computes.');
  if (step === undefined) return [[]];
  const all = target.op === 'object' ? target.entries.map(([key]) => key) : partsOf(target).map((_, at) => at);
  return (step === '*' ? all : [step]).flatMap((each) =>
    expanded(read(target, [each]), rest).map((it) => [each, ...it]),
  );
}

function merged(old: Value, value: Value, { keepMapValues, appendSlice }: MergeOptions): Value {
  if (old.op === 'absent') return value;
  const type = schemaOf(value)?.type ?? schemaOf(old)?.type;
  if (type === 'object') {
    const isDeep = !isFlat(old) && !isFlat(value);
    if (isDeep && appendSlice && mayHoldList(old) && mayHoldList(value))
      throw new Unconvertible('It appends to lists inside maps that it merges.');
    if (keepMapValues && hasEmptyValue(old))
      throw new Unconvertible('It keeps the values of a map, but Crossplane replaces an empty one all the same.');
    const [under, over] = keepMapValues ? [value, old] : [old, value];
    return partsOf(old).length === 0 && old.op === 'object'
      ? coalesce(value, old)
      : { op: 'overlay', under, over, isDeep };
  }
  if (type === 'array' && appendSlice) {
    if (old.op === 'list' && old.items.length === 0) return coalesce(value, old);
    const facts = { schema: schemaOf(value), optional: isOptional(value) };
    const added: Value = { op: 'call', name: 'notIn', args: [value, old], ...facts };
    const both: Value = {
      op: 'call',
      name: 'concat',
      args: [old, added],
      schema: anyOf([old, value]),
      optional: false,
    };
    return when(presenceOf(coalesce(old, value)), both);
  }
  if (type === undefined) throw new Unconvertible('It merges two values whose types no schema states.');
  return keepMapValues && !isEmpty(old) ? coalesce(old, value) : coalesce(value, old);
}

function isEmpty(value: Value): boolean {
  if (value.op === 'literal') return !value.value;
  return (value.op === 'list' || value.op === 'object') && partsOf(value).length === 0;
}

function hasEmptyValue(map: Value): boolean {
  return map.op === 'object' && partsOf(map).some((member) => isEmpty(member) || hasEmptyValue(member));
}

const isScalar = (schema: OpenApiSchema | undefined): boolean =>
  !['object', 'array'].includes(schema?.type ?? 'object');

/** Whether none of a map's values is a map or a list. */
function isFlat(map: Value): boolean {
  if (map.op === 'object') return partsOf(map).every((member) => isScalar(schemaOf(member)));
  if (map.op === 'overlay' || isCall(map, 'coalesce')) return partsOf(map).every(isFlat);
  return isScalar(valuesOf(schemaOf(map)));
}

function mayHoldList(value: Value): boolean {
  if (value.op === 'object' || value.op === 'overlay') return partsOf(value).some(mayHoldList);
  return !isScalar(schemaOf(value)) && !isFlat(value);
}
