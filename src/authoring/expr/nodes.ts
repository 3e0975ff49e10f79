import type { FieldPath } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { FindingsError } from '../../core/findings/errors.js';

/** Where a read starts. Resources are named by `resourceId`. */
export type Source =
  | { readonly from: 'request'; readonly variant: string }
  | { readonly from: 'environment'; readonly name: string }
  /** Another resource as the cluster holds it. What is missing is pending. */
  | { readonly from: 'observed'; readonly resource: string; readonly emptyIsValue?: true }
  | { readonly from: 'connection'; readonly resource: string }
  /** Another resource as the cluster holds it, or its connection details. What is missing is absent. */
  | { readonly from: 'reported'; readonly resource: string; readonly connection?: true }
  /** The whole request as the cluster holds it, with Crossplane's own fields and its status. */
  | { readonly from: 'composite'; readonly variant: string }
  /** What earlier steps have put into the context of the pipeline. */
  | { readonly from: 'context' }
  /** The resource that holds the read, as the cluster holds it. What is missing is absent. */
  | { readonly from: 'current'; readonly kind: string }
  /** A resource's names, known before it exists: `name`, `key`, or `id`, the name that Airframe would give it. */
  | { readonly from: 'identity'; readonly resource: string }
  | { readonly from: 'item'; readonly id: string; readonly list: Node }
  /** The position of the item `id` in its list, from 0. */
  | { readonly from: 'index'; readonly id: string };

export type FunctionName =
  | ('eq' | 'not' | 'and' | 'or' | 'isPresent' | 'gt' | 'gte' | 'lt' | 'lte')
  | ('add' | 'sub' | 'mul' | 'div' | 'floor' | 'ceil' | 'min' | 'max')
  | (
      | 'text'
      | 'lower'
      | 'upper'
      | 'replace'
      | 'join'
      | 'split'
      | 'toJson'
      | 'base64'
      | 'fromBase64'
      | 'base64Values'
      | 'textValues'
    )
  | ('at' | 'includes' | 'count' | 'concat' | 'merge' | 'entries' | 'without' | 'nonEmpty')
  | ('trim' | 'trimPrefix' | 'trimSuffix' | 'truncate' | 'startsWith' | 'endsWith' | 'contains' | 'sha256')
  | ('format' | 'matches' | 'extract' | 'byPosition' | 'pending')
  | ('toInteger' | 'mod' | 'cidrSubnet' | 'cidrPrefixLength')
  | ('range' | 'take' | 'sort' | 'unique' | 'flatten' | 'fromEntries' | 'deepMerge' | 'null')
  | ('cloudName' | 'stateName' | 'randomPassword');

export type Entries = readonly (readonly [string, Node])[];

/** An expression, as frozen JSON: a token carries it through libraries that only take strings. */
export type Node =
  | { readonly op: 'absent' }
  | { readonly op: 'literal'; readonly value: string | number | boolean }
  | { readonly op: 'list'; readonly items: readonly Node[] }
  | { readonly op: 'object'; readonly entries: Entries }
  | { readonly op: 'read'; readonly source: Source; readonly path: FieldPath }
  | { readonly op: 'field'; readonly of: Node; readonly path: FieldPath }
  | { readonly op: 'call'; readonly name: FunctionName; readonly args: readonly Node[] }
  | { readonly op: 'when'; readonly condition: Node; readonly value: Node; readonly otherwise: Node }
  /** `isCovered`: a condition around it has made sure that a case matches. */
  | { readonly op: 'match'; readonly subject: Node; readonly cases: Entries; readonly isCovered?: true }
  | { readonly op: 'coalesce'; readonly value: Node; readonly fallback: Node }
  | { readonly op: 'required'; readonly value: Node; readonly message: string }
  | { readonly op: 'map' | 'filter'; readonly list: Node; readonly item: string; readonly body: Node }
  /** `body` for every item of the `Each` whose item is `loop`. */
  | { readonly op: 'collect'; readonly loop: string; readonly body: Node }
  /** `body` for the one item of that `Each` which has this key. */
  | { readonly op: 'lookup'; readonly loop: string; readonly key: Node; readonly body: Node }
  /** Template code of the author's, with one of `args` between each two `pieces`. Its result must fit `schema`. */
  | {
      readonly op: 'raw';
      readonly pieces: readonly string[];
      readonly args: readonly Node[];
      readonly schema: OpenApiSchema;
      readonly optional: boolean;
    }
  /** Computed once, under this name, however often it is used. */
  | { readonly op: 'shared'; readonly name: string; readonly value: Node }
  /** While `value` is pending, the observed value at `path` stands in for it. */
  | { readonly op: 'held'; readonly path: FieldPath; readonly value: Node };

export type NodeOf<Op extends Node['op']> = Node & { readonly op: Op };

export const ABSENT: Node = Object.freeze({ op: 'absent' });

/** A written-out `null`. It can be only the value of a key, and reads of it count as absent. */
export const NULL: Node = Object.freeze({ op: 'call', name: 'null', args: [] });

export function isNull(node: Node): boolean {
  return node.op === 'call' && node.name === 'null';
}

export function isPending(node: Node): boolean {
  return node.op === 'call' && node.name === 'pending';
}

const NO_NODES: readonly Node[] = [];

export function literal(value: string | number | boolean): Node {
  return { op: 'literal', value };
}

export function call(name: FunctionName, ...args: readonly Node[]): Node {
  return { op: 'call', name, args };
}

export function read(source: Source, ...path: FieldPath): Node {
  return { op: 'read', source, path };
}

/** `entries` itself if no value changes, which in most passes none does. */
export function mapEntries(entries: Entries, change: (value: Node, key: string) => Node): Entries {
  let changed: Entries[number][] | undefined;
  entries.forEach((entry, at) => {
    const value = change(entry[1], entry[0]);
    if (value !== entry[1]) (changed ??= [...entries])[at] = [entry[0], value];
  });
  return changed ?? entries;
}

export function mapChildren(node: Node, change: (child: Node) => Node): Node {
  switch (node.op) {
    case 'absent':
    case 'literal':
    case 'read':
      return node;
    case 'list':
      return { ...node, items: node.items.map(change) };
    case 'object':
      return { op: 'object', entries: mapEntries(node.entries, change) };
    case 'field':
      return { ...node, of: change(node.of) };
    case 'call':
    case 'raw':
      return { ...node, args: node.args.map(change) };
    case 'when':
      return {
        ...node,
        condition: change(node.condition),
        value: change(node.value),
        otherwise: change(node.otherwise),
      };
    case 'match':
      return { ...node, subject: change(node.subject), cases: mapEntries(node.cases, change) };
    case 'coalesce':
      return { ...node, value: change(node.value), fallback: change(node.fallback) };
    case 'map':
    case 'filter':
      return { ...node, list: change(node.list), body: change(node.body) };
    case 'collect':
      return { ...node, body: change(node.body) };
    case 'lookup':
      return { ...node, key: change(node.key), body: change(node.body) };
    case 'required':
    case 'shared':
    case 'held':
      return { ...node, value: change(node.value) };
  }
}

export function childrenOf(node: Node): readonly Node[] {
  switch (node.op) {
    case 'absent':
    case 'literal':
    case 'read':
      return NO_NODES;
    case 'list':
      return node.items;
    case 'object':
      return node.entries.map((entry) => entry[1]);
    case 'field':
      return [node.of];
    case 'call':
    case 'raw':
      return node.args;
    case 'when':
      return [node.condition, node.value, node.otherwise];
    case 'match':
      return [node.subject, ...node.cases.map((entry) => entry[1])];
    case 'coalesce':
      return [node.value, node.fallback];
    case 'map':
    case 'filter':
      return [node.list, node.body];
    case 'collect':
      return [node.body];
    case 'lookup':
      return [node.key, node.body];
    case 'required':
    case 'shared':
    case 'held':
      return [node.value];
  }
}

export function readsIn(node: Node, found: NodeOf<'read'>[] = []): NodeOf<'read'>[] {
  if (node.op === 'read') found.push(node);
  else for (const child of childrenOf(node)) readsIn(child, found);
  return found;
}

/** The error for JavaScript that treats an expression as the value that it stands for. */
export function misuse(message: string, fix: string): FindingsError {
  return new FindingsError([{ code: 'expression-misuse', severity: 'error', message, fix }]);
}
