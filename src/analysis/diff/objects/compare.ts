import { isManifest } from '../../../core/manifests/index.js';
import { changedFields, type FieldChange } from '../../../core/model/differences.js';
import { formatPath, isAtOrBelow, jsonEqual, valueAt } from '../../../core/model/json.js';
import { groupOf, nameOf, type Manifest } from '../../../core/model/objects.js';
import { clusterOfFile } from '../../../core/project-paths.js';
import type { DistFile } from '../../clusters/cluster.js';
import { Redactor } from '../effects/secrets.js';
import { byCodeUnit, fingerprint } from '../fingerprint.js';
import type { Sides } from '../sides.js';
import { judgeSyncAnnotation } from './argo.js';
import { isBlocking, OBJECT_GRADES, type Inventories, type Judgement, type ObjectChange } from './change.js';
import { newFunctionRefs } from './compositions.js';
import { Inventory } from './inventory.js';
import { textAt } from './lists.js';
import { isProductObject, rulesOf } from './rules.js';
import { newWaivers } from './waivers.js';

const NOT_JUDGED: Judgement = { grade: 'not-judged', message: 'Airframe does not know what this does to a cluster.' };
const PAUSED: Judgement = { grade: 'frozen', message: 'It is paused: Crossplane applies no change to it any more.' };
const FIRST_INSTALL: Judgement = { grade: 'created', message: 'It comes with the first cluster.' };

interface Filed {
  readonly object: Manifest;
  readonly file: string;
}

/** Every object that differs between two sets of files, the gravest first. */
export function compareObjects(files: Sides<readonly DistFile[]>): ObjectChange[] {
  const [before, after] = [indexOf(files.base), indexOf(files.head)];
  const inventory = (side: readonly DistFile[]): Inventory => new Inventory(side.flatMap(({ documents }) => documents));
  const all = { base: inventory(files.base), head: inventory(files.head) };
  const isFirstInstall = all.base.ofKind('Application').length === 0 && all.head.ofKind('Application').length > 0;
  const changes = [...new Set([...before.keys(), ...after.keys()])].flatMap((identity): ObjectChange[] => {
    const [old, next] = [before.get(identity), after.get(identity)];
    const waivers = next ? newWaivers(old?.object, next.object) : [];
    const waived = waivers.map((waiver) => describe(next as Filed, old ? 'changed' : 'added', waiver, waiver.message));
    if (old && next) return [...updates({ base: old.object, head: next.object }, next, all), ...waived];
    const filed = (old ?? next) as Filed;
    const rules = rulesOf(filed.object);
    const judgement = (old ? rules.removed : rules.added)?.(filed.object, all) ?? NOT_JUDGED;
    const isExpected = isFirstInstall && !old && isBlocking(judgement);
    return [
      describe(filed, old ? 'removed' : 'added', isExpected ? FIRST_INSTALL : judgement, filed.object),
      ...waived,
    ];
  });
  return withSharedIds(changes).toSorted(
    (left, right) => OBJECT_GRADES.indexOf(left.grade) - OBJECT_GRADES.indexOf(right.grade),
  );
}

/** Objects by identity. The files of two clusters can each have an object of one name. */
function indexOf(files: readonly DistFile[]): Map<string, Filed> {
  const index = new Map<string, Filed>();
  for (const { name: file, documents } of files.toSorted((left, right) => byCodeUnit(left.name, right.name))) {
    for (const { value } of documents) {
      const object = isManifest(value) ? value : { apiVersion: '', kind: 'Document', metadata: { name: file }, value };
      const name = ['namespace', 'name'].map((key) => textAt(object, 'metadata', key));
      let identity = JSON.stringify([clusterOfFile(file), groupOf(object.apiVersion), object.kind, ...name]);
      while (index.has(identity)) identity += file;
      index.set(identity, { object, file });
    }
  }
  return index;
}

function updates(object: Sides<Manifest>, filed: Filed, all: Inventories): ObjectChange[] {
  if (jsonEqual(object.base, object.head)) return [];
  const rules = rulesOf(object.head);
  const wholes = Object.entries(rules.fields ?? {}).flatMap(([field, rule]) => {
    const path = field.split('.');
    const change = { path, from: valueAt(object.base, path), to: valueAt(object.head, path) };
    return jsonEqual(change.from, change.to) ? [] : [{ change, judgement: rule(change, all, object) }];
  });
  const judge = (change: FieldChange): Judgement | undefined => {
    const [top, part, key] = change.path;
    if (top === 'apiVersion') return undefined;
    if (top !== 'metadata') return rules.rest?.(change, all, object);
    if (part === 'labels') return rules.label?.(change, all, object);
    if (key === 'crossplane.io/paused' && change.to === 'true') return PAUSED;
    // Airframe's own annotations are read by the comparison of contracts and by the simulator.
    const isOurs = String(key).startsWith('airframe/') && isProductObject(object.head);
    return isOurs ? rules.label?.(change, all, object) : judgeSyncAnnotation(change);
  };
  const parts = changedFields(object.base, object.head)
    .filter(({ path }) => !wholes.some(({ change }) => isAtOrBelow(path, change.path)))
    .map((change) => ({ change, judgement: judge(change) }));
  const judged = [...wholes, ...parts].map(({ change, judgement = NOT_JUDGED }) => ({ change, judgement }));
  const simulated = judged.filter(({ judgement }) => judgement.grade === 'simulated' && isProductObject(object.head));
  const shown = judged
    .filter((it) => !simulated.includes(it))
    .map(({ change, judgement }) => ({
      ...describe(filed, 'changed', judgement, change),
      field: formatPath(change.path),
      ...new Redactor().values(change, [object.base, object.head]),
    }));
  const calls = (object.head.kind === 'Composition' ? newFunctionRefs(object, all) : []).map((judgement) =>
    describe(filed, 'changed', judgement, judgement.message),
  );
  return [
    ...shown,
    ...calls,
    ...simulated.slice(0, 1).map(({ judgement }) => describe(filed, 'changed', judgement, object)),
  ];
}

function describe(
  { object, file }: Filed,
  action: ObjectChange['action'],
  judgement: Judgement,
  facts: unknown,
): ObjectChange {
  const { apiVersion, kind } = object;
  const [name, namespace] = [nameOf(object), textAt(object, 'metadata', 'namespace') || undefined];
  const id = fingerprint(judgement.grade, [clusterOfFile(file), kind, namespace, name, action, facts]);
  return { id, ...judgement, action, apiVersion, kind, name, namespace, file };
}

/** One edit in TypeScript can change many objects in one way. Those share an id, and so one acknowledgement. */
function withSharedIds(changes: readonly ObjectChange[]): ObjectChange[] {
  const editOf = ({ file, grade, action, field, from, to }: ObjectChange): string =>
    JSON.stringify([file, grade, action, field, from, to]);
  const alike = new Map<string, string[]>();
  for (const change of changes.filter(isBlocking)) {
    const ids = alike.get(editOf(change)) ?? [];
    ids.push(change.id);
    alike.set(editOf(change), ids);
  }
  return changes.map((change) => {
    const ids = alike.get(editOf(change)) ?? [];
    return ids.length > 1 ? { ...change, id: fingerprint(change.grade, ids.toSorted(byCodeUnit)) } : change;
  });
}
