import { jsonEqual } from '../../../core/model/json.js';
import type { Xrd } from '../../../core/model/objects.js';
import { fingerprint } from '../fingerprint.js';
import type { ContractChange } from '../report.js';
import { compareDefinitions } from './definition.js';
import { formatSchemaPath } from './difference.js';
import { compareXrdVersions, type VersionedDifference } from './versions.js';
import { witnessFinder } from './witness.js';

const ORDER = ['breaking', 'undecided', 'safe'];

/** How each contract of the head differs from its base, the gravest first. */
export function compareContracts(base: readonly Xrd[], head: readonly Xrd[]): ContractChange[] {
  const successors = matchProducts(base, head);
  const added = head.filter((xrd) => ![...successors.values()].includes(xrd));
  return [
    ...base.flatMap((xrd) => compareProduct(xrd, successors.get(xrd))),
    ...added.map((xrd) =>
      toChange(xrd, [{ code: 'product-added', verdict: 'safe', message: 'The product was added.' }]),
    ),
  ].toSorted((left, right) => ORDER.indexOf(left.verdict) - ORDER.indexOf(right.verdict));
}

/** Pairs XRDs by group and kind, then by name, then by kind, so that a changed group or kind is reported as such. */
function matchProducts(base: readonly Xrd[], head: readonly Xrd[]): Map<Xrd, Xrd> {
  const matchKeys: ((xrd: Xrd) => string)[] = [
    ({ spec }) => `${spec.names.kind}.${spec.group}`,
    ({ metadata }) => metadata.name,
    ({ spec }) => spec.names.kind,
  ];
  const pairs = new Map<Xrd, Xrd>();
  const free = new Set(head);
  for (const matchKey of matchKeys) {
    for (const xrd of base.filter((unpaired) => !pairs.has(unpaired))) {
      const match = [...free].find((other) => matchKey(other) === matchKey(xrd));
      if (match && free.delete(match)) pairs.set(xrd, match);
    }
  }
  return pairs;
}

function compareProduct(base: Xrd, head: Xrd | undefined): ContractChange[] {
  if (jsonEqual(base, head)) return [];
  const consequence = 'Deleting an XRD deletes every request of its kind, and all that they compose.';
  const differences: VersionedDifference[] = head
    ? [...compareDefinitions(base, head), ...compareXrdVersions(base, head)]
    : [{ code: 'product-removed', verdict: 'breaking', message: `The product was removed. ${consequence}` }];
  if (head && head.metadata.name !== base.metadata.name) {
    const message = `The XRD ${base.metadata.name} is now named ${head.metadata.name}. ${consequence}`;
    differences.unshift({ code: 'product-renamed', verdict: 'breaking', message });
  }
  // One edit usually shows in every version.
  const alike = new Map<string, [VersionedDifference, ...VersionedDifference[]]>();
  for (const difference of differences) {
    const key = JSON.stringify([difference.code, difference.path, difference.message]);
    alike.set(key, [...(alike.get(key) ?? []), difference]);
  }
  const findWitness = witnessFinder(base, head);
  return [...alike.values()].map((group) => {
    const change = toChange(base, group);
    const witness = change.verdict === 'safe' ? undefined : findWitness(group[0]);
    if (witness) return { ...change, verdict: 'breaking', witness };
    if (change.verdict !== 'undecided') return change;
    return { ...change, message: `${change.message} Airframe cannot decide whether every request stays valid.` };
  });
}

function toChange(xrd: Xrd, group: readonly [VersionedDifference, ...VersionedDifference[]]): ContractChange {
  const { code, verdict, message, path, from, to } = group[0];
  const versions = group.flatMap(({ versions: pair }) => {
    if (!pair) return [];
    return pair.base === pair.head ? pair.base : `${pair.base} → ${pair.head}`;
  });
  const field = path?.length ? formatSchemaPath(path) : undefined;
  const { group: apiGroup, names } = xrd.spec;
  const id = fingerprint(code, [apiGroup, names.kind, versions, field, message, from, to]);
  return { id, code, verdict, product: names.kind, versions, field, message, from, to };
}
