import type { FieldPath } from '../../core/model/json.js';
import type { State } from './state.js';
import type { MissingRead } from './world.js';

type Paths = Map<object, FieldPath>;

const PATHS = new WeakMap<object, Paths>();

function pathsIn(root: object): Paths {
  const known = PATHS.get(root);
  if (known) return known;
  const paths: Paths = new Map();
  const visit = (node: unknown, path: FieldPath): void => {
    if (typeof node !== 'object' || node === null) return;
    if (Array.isArray(node)) node.forEach((item, at) => visit(item, [...path, at]));
    else {
      paths.set(node, path);
      for (const [key, value] of Object.entries(node)) if (typeof value === 'object') visit(value, [...path, key]);
    }
  };
  visit(root, []);
  PATHS.set(root, paths);
  return paths;
}

/** Turns a map that lacks a key, which is all that a function knows, into a path in the observed object that holds it. */
export function locateMissingKeys(
  { request, resources }: State,
  seenRequest: object,
  report: (read: MissingRead) => void,
): (map: object, key: string, below: readonly string[]) => void {
  return (map, missing, below) => {
    const inRequest = map === seenRequest ? [] : pathsIn(request).get(map);
    if (inRequest) return report({ key: '', object: request, path: [...inRequest, missing, ...below] });
    for (const [key, live] of resources) {
      const found = pathsIn(live.entry).get(map);
      if (!found) continue;
      const path = [...found, missing, ...below];
      if (path[0] === 'resource') report({ key, object: live.object, path: path.slice(1) });
      else if (path[0] === 'connectionDetails') report({ key, object: live.object, path });
      return;
    }
  };
}
