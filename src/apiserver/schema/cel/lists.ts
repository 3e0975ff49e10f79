import { Optional } from '@marcbachmann/cel-js';
import { Duration } from '@marcbachmann/cel-js/evaluator';
import type { CelLibrary } from './library.js';
import { celEqual, entriesOf, includes } from './values.js';

type List = readonly unknown[];

function compare(left: unknown, right: unknown): number {
  if (typeof left === 'string' && typeof right === 'string')
    return Buffer.compare(Buffer.from(left), Buffer.from(right));
  return (left as number) < (right as number) ? -1 : (left as number) > (right as number) ? 1 : 0;
}

function extreme(list: List, sign: 1 | -1): unknown {
  if (list.length === 0) throw new Error(`${sign > 0 ? 'max' : 'min'} called on empty list`);
  return list.reduce((best, item) => (compare(item, best) === sign ? item : best));
}

function sum(list: List): unknown {
  const add = (total: unknown, item: unknown): unknown =>
    total instanceof Duration ? total.addDuration(item as Duration) : (total as number) + (item as number);
  return list.length === 0 ? 0n : list.reduce(add);
}

function slice(list: List, start: bigint, end: bigint): List {
  if (start < 0 || start > end || end > list.length) throw new Error(`cannot slice(${start}, ${end})`);
  return list.slice(Number(start), Number(end));
}

function isZero(value: unknown): boolean {
  const size = Array.isArray(value) || value instanceof Uint8Array ? value.length : entriesOf(value)?.length;
  return size === undefined ? !value : size === 0;
}

const contains = (list: List, items: List): boolean => items.every((item) => includes(list, item));

export const LISTS: CelLibrary = {
  'list.isSorted(): bool': (list: List) => list.every((item, at) => at === 0 || compare(list[at - 1], item) <= 0),
  'list.sum(): dyn': sum,
  'list.min(): dyn': (list: List) => extreme(list, -1),
  'list.max(): dyn': (list: List) => extreme(list, 1),
  'list.indexOf(dyn): int': (list: List, value: unknown) => BigInt(list.findIndex((item) => celEqual(item, value))),
  'list.lastIndexOf(dyn): int': (list: List, value: unknown) =>
    BigInt(list.findLastIndex((item) => celEqual(item, value))),
  'list.distinct(): list': (list: List) => list.filter((item, at) => !includes(list.slice(0, at), item)),
  'list.flatten(): list': (list: List) => list.flat(),
  'list.flatten(int): list': (list: List, depth: bigint) => list.flat(Number(depth)),
  'list.reverse(): list': (list: List) => list.toReversed(),
  'list.slice(int, int): list': slice,
  'list.sort(): list': (list: List) => list.toSorted(compare),
  'list.first(): optional<dyn>': (list: List) => Optional.of(list[0]),
  'list.last(): optional<dyn>': (list: List) => Optional.of(list.at(-1)),
  'sets_contains(list, list): bool': contains,
  'sets_equivalent(list, list): bool': (left: List, right: List) => contains(left, right) && contains(right, left),
  'sets_intersects(list, list): bool': (left: List, right: List) => right.some((item) => includes(left, item)),
  'optional_ofNonZeroValue(dyn): optional<dyn>': (value: unknown) =>
    isZero(value) ? Optional.none() : Optional.of(value),
};
