import { formatPath, isJsonObject, jsonEqual, type FieldPath, type Json } from '../../core/model/json.js';
import type { Manifest } from '../../core/model/objects.js';
import { code, value } from '../shared/markdown.js';
import type { Simulated } from './simulate.js';

const LONGEST_VALUE = 120;

/** A row for each field of a composed resource that differs among the results: the key, the field, then its values. */
export function classRows(results: readonly Simulated[]): string[][] {
  const keys = new Set(results.flatMap(({ resources }) => [...resources.keys()]));
  const rows = [...keys].flatMap((key) => {
    const manifests = results.map(({ resources }) => resources.get(key)?.manifest);
    const cell = (at: number, known: string): string => (results[at]?.failure === undefined ? known : 'unknown');
    const exists = manifests.some((manifest, at) => !manifest && results[at]?.failure === undefined)
      ? [[code(key), '', ...manifests.map((manifest, at) => cell(at, manifest ? 'composed' : '–'))]]
      : [];
    const leaves = manifests.map((manifest) => manifest && new Map(leavesOf(withoutSecrets(manifest), [])));
    const present = leaves.filter((fields) => fields !== undefined);
    const changed = [...new Set(present.flatMap((fields) => [...fields.keys()]))].filter((field) =>
      present.some((fields) => !jsonEqual(fields.get(field), present[0]?.get(field))),
    );
    return [
      ...exists,
      ...changed.map((field) => [
        code(key),
        code(field.replace(/^spec\.forProvider\./, '')),
        ...leaves.map((fields, at) => cell(at, shown(fields?.get(field)))),
      ]),
    ];
  });
  // Retention changes every resource alike, which is one fact.
  const keysByChange = new Map<string, string[]>();
  for (const [key = '', ...change] of rows) {
    const id = JSON.stringify(change);
    keysByChange.set(id, [...(keysByChange.get(id) ?? []), key]);
  }
  return [...keysByChange].map(([change, alike]) => [alike.join(', '), ...(JSON.parse(change) as string[])]);
}

/** Drops a Secret's data, which is made up but would look real on a page. */
function withoutSecrets(manifest: Manifest): Json {
  return manifest.kind === 'Secret' ? { ...manifest, data: null, stringData: null } : manifest;
}

function leavesOf(node: Json, path: FieldPath): [string, Json][] {
  if (isJsonObject(node)) return Object.entries(node).flatMap(([key, child]) => leavesOf(child, [...path, key]));
  if (Array.isArray(node) && node.some(isJsonObject)) return node.flatMap((item, at) => leavesOf(item, [...path, at]));
  return [[formatPath(path), node]];
}

function shown(leaf: Json | undefined): string {
  if (leaf === undefined) return '–';
  const json = JSON.stringify(leaf);
  return json.length > LONGEST_VALUE ? `${code(json.slice(0, LONGEST_VALUE))}…` : value(leaf);
}
