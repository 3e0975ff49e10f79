import { childrenOf, type FunctionName, type Node, type NodeOf } from '../../expr/nodes.js';
import { entryAt } from '../../expr/objects.js';
import type { Finding, FindingText } from '../../../core/findings/finding.js';
import type { Analysis } from '../analysis.js';
import { errorAt, type ExpressionSite } from '../sites.js';
import { branchesOf } from './fields.js';

/** The functions whose failure quotes an argument: Airframe's own, and those of a raw expression. */
const QUOTING: readonly FunctionName[] = ['toInteger', 'range', 'cidrSubnet', 'cidrPrefixLength'];
const QUOTING_RAW = /\b(?:fail|fromYaml|mustToDate|semverCompare|urlJoin|urlParse)\b/;
/** Code that ends where a pattern follows, which is quoted if it does not compile. */
const BEFORE_PATTERN = /\b((?:mustR|r)egex(?!QuoteMeta)\w+)\s+$/;

/** Checks the ways in which a secret goes wrong although it stands in the data of a Secret. */
export function checkSecretUses(sites: readonly ExpressionSite[], analysis: Analysis): Finding[] {
  const isSecret = (node: Node): boolean => holdsSecret(node, analysis);
  const problemsIn = (node: Node): FindingText[] => [
    ...quoted(node, isSecret),
    ...encodedTwice(node, analysis),
    ...childrenOf(node).flatMap(problemsIn),
  ];
  // Anywhere else, a secret is reported for standing there.
  return sites
    .filter(({ resource, path }) => resource?.type.kind === 'Secret' && path[0] === 'data')
    .flatMap((site) => {
      const keys = site.path.length === 1 ? usedAsKey(site.node, isSecret) : [];
      return [...keys, ...problemsIn(site.node)].map((problem) => errorAt(site, problem));
    });
}

function holdsSecret(node: Node, analysis: Analysis): boolean {
  if (node.op === 'call' && node.name === 'isPresent') return false;
  if (node.op !== 'read') return childrenOf(node).some((child) => holdsSecret(child, analysis));
  const { source, path } = node;
  if (source.from !== 'item') return analysis.isSensitive(node);
  // Another field of an item, such as the key of an entry, only stands beside the secret.
  return (path[0] ?? 'value') === 'value' && holdsSecret(source.list, analysis);
}

function quoted(node: Node, isSecret: (node: Node) => boolean): FindingText[] {
  const name = quotingFunction(node, isSecret);
  if (name === undefined) return [];
  const message = `If ${name} fails, its error quotes this secret in the request's conditions and events.`;
  return [{ code: 'secret-leak', message, fix: 'Pass the secret only to functions that cannot fail on it.' }];
}

function quotingFunction(node: Node, isSecret: (node: Node) => boolean): string | undefined {
  if (node.op === 'call') return QUOTING.includes(node.name) && node.args.some(isSecret) ? node.name : undefined;
  if (node.op === 'match') return isSecret(node.subject) ? 'match' : undefined;
  if (node.op === 'lookup') return isSecret(node.key) ? 'lookup' : undefined;
  if (node.op !== 'raw' || !node.args.some(isSecret)) return undefined;
  const code = node.pieces.map((piece) => piece.replace(/"(?:[^"\\]|\\.)*"/g, '""'));
  const asPattern = node.args.flatMap((arg, at) => (isSecret(arg) && BEFORE_PATTERN.exec(code[at] ?? '')?.[1]) || []);
  return QUOTING_RAW.exec(code.join(' '))?.[0] ?? asPattern[0];
}

function usedAsKey(data: Node, isSecret: (node: Node) => boolean): FindingText[] {
  if (!keysOf(data).some(isSecret)) return [];
  const message =
    "A secret value would be a key, and a Secret's keys are shown in its metadata and by kubectl describe.";
  return [{ code: 'secret-leak', message, fix: 'Put the secret into a value.' }];
}

/** The computed keys of a map. */
function keysOf(map: Node): Node[] {
  if (map.op === 'call' && map.name === 'fromEntries') return map.args.flatMap(keysOfEntries);
  if (map.op === 'call' && map.name === 'base64Values') return map.args.flatMap(keysOf);
  return branchesOf(map)?.flatMap(keysOf) ?? [];
}

function keysOfEntries(entries: Node): Node[] {
  if (entries.op === 'object') return [entryAt(entries, ['key']) ?? []].flat();
  if (entries.op === 'list') return entries.items.flatMap(keysOfEntries);
  if (entries.op === 'map' || entries.op === 'collect') return keysOfEntries(entries.body);
  if (entries.op === 'filter') return keysOfEntries(entries.list);
  return branchesOf(entries)?.flatMap(keysOfEntries) ?? [];
}

/** `stringData` has become `data` by now, with each value inside a call that encodes it. */
function encodedTwice(node: Node, analysis: Analysis): FindingText[] {
  const isStored = ({ source, path }: NodeOf<'read'>): boolean => source.from === 'observed' && path[0] === 'data';
  const isEncoded = (value: Node | undefined): boolean => {
    if (value?.op === 'read') return isStored(value) && analysis.isSensitive(value);
    if (value?.op === 'field') return isEncoded(value.of);
    if (value?.op === 'call' && value.name === 'at') return isEncoded(value.args[0]);
    if (value?.op === 'call' && value.name === 'text') return value.args.length === 1 && isEncoded(value.args[0]);
    return (value && branchesOf(value)?.some(isEncoded)) ?? false;
  };
  if (node.op !== 'call' || !['base64', 'base64Values'].includes(node.name) || !isEncoded(node.args[0])) return [];
  const message = "Another Secret's data is in base64 already, and would be encoded a second time.";
  return [{ code: 'wrong-type', message, fix: 'Read it with reference.secretValue(key), or copy it into data.' }];
}
