import { didYouMean } from '../../core/findings/suggest.js';
import { ABSENT, call, mapEntries, misuse, readsIn, type Node } from './nodes.js';

/** What a written-out object holds at `path`; undefined where it holds nothing or is computed. */
export function entryAt(node: Node, path: readonly string[]): Node | undefined {
  let entry: Node | undefined = node;
  for (const key of path) entry = entryOf(entry, key);
  return entry;
}

function entryOf(node: Node | undefined, key: string): Node | undefined {
  if (node?.op === 'object') for (const entry of node.entries) if (entry[0] === key) return entry[1];
  return undefined;
}

/** `node` with `value` at `path`, or with nothing there. A computed object on the way is merged with it. */
export function withEntry(node: Node, path: readonly string[], value: Node | undefined): Node {
  const [key, ...rest] = path;
  if (key === undefined) return value ?? ABSENT;
  if (node.op !== 'object') {
    if (value === undefined) return node;
    const old = rest.length === 0 ? EMPTY : { op: 'field' as const, of: node, path: [key] };
    return { op: 'call', name: 'merge', args: [node, { op: 'object', entries: [[key, withEntry(old, rest, value)]] }] };
  }
  const old = entryOf(node, key);
  if (value === undefined && old === undefined) return node;
  if (value === undefined && rest.length === 0) {
    return { op: 'object', entries: node.entries.filter((each) => each[0] !== key) };
  }
  const entry = withEntry(old ?? EMPTY, rest, value);
  if (old === undefined) return { op: 'object', entries: [...node.entries, [key, entry]] };
  return { op: 'object', entries: mapEntries(node.entries, (other, name) => (name === key ? entry : other)) };
}

export const EMPTY: Node = Object.freeze({ op: 'object', entries: [] });

/** The node for a field of `node`. It reaches into `match` tables, so that the template holds only the used field. */
export function fieldOf(node: Node, step: string | number): Node {
  const rows = rowsOf(node);
  if (rows === undefined || typeof step === 'number') {
    if (node.op === 'read') return { op: 'read', source: node.source, path: [...node.path, step] };
    if (node.op === 'field') return { op: 'field', of: node.of, path: [...node.path, step] };
    return withinStatus(node, step) ?? { op: 'field', of: node, path: [step] };
  }
  const keys = rows.flatMap((row) => (row.op === 'object' ? row.entries.map(([key]) => key) : []));
  if (!keys.includes(step)) {
    throw misuse(`This value has no field ${JSON.stringify(step)}.${didYouMean(step, keys)}`, 'Correct the name.');
  }
  return column(node, step);
}

/** Moves a field access on a named or chosen status into each branch, because only a direct read waits. */
function withinStatus(node: Node, step: string | number): Node | undefined {
  if (!readsIn(node).some(({ source }) => source.from === 'observed')) return undefined;
  const within = (branch: Node): Node => {
    if (branch.op === 'object') return entryAt(branch, [String(step)]) ?? ABSENT;
    return branch.op === 'absent' ? branch : fieldOf(branch, step);
  };
  switch (node.op) {
    case 'shared':
      return within(node.value);
    case 'when':
      return { ...node, value: within(node.value), otherwise: within(node.otherwise) };
    case 'match':
      return { ...node, cases: mapEntries(node.cases, within) };
    case 'lookup':
      return { ...node, body: within(node.body) };
    case 'coalesce': {
      const condition = call('isPresent', node.value);
      return { op: 'when', condition, value: within(node.value), otherwise: within(node.fallback) };
    }
    default:
      return undefined;
  }
}

/** Every object that `node` can turn out to be, if all of them are written out. */
function rowsOf(node: Node): Node[] | undefined {
  if (node.op === 'object' || node.op === 'absent') return [node];
  if (node.op !== 'match' && node.op !== 'when') return undefined;
  const branches = node.op === 'match' ? node.cases.map(([, row]) => row) : [node.value, node.otherwise];
  const rows = branches.map(rowsOf);
  return rows.length > 0 && rows.every((row) => row !== undefined) ? rows.flat() : undefined;
}

function column(node: Node, key: string): Node {
  if (node.op === 'match') return { ...node, cases: mapEntries(node.cases, (row) => column(row, key)) };
  if (node.op === 'when') return { ...node, value: column(node.value, key), otherwise: column(node.otherwise, key) };
  return entryAt(node, [key]) ?? ABSENT;
}
