// Crossplane names a function that it installs as a dependency after its repository, so each functionRef must follow.
import type { Finding } from '../../core/findings/finding.js';
import type { Located } from '../../core/manifests/index.js';
import { GO_TEMPLATING } from '../../core/model/crossplane.js';
import { listOf, textOf, valueAt, withValue, type FieldPath } from '../../core/model/json.js';
import type { Manifest } from '../../core/model/objects.js';
import { parseReference } from '../../core/model/package-reference.js';
import { installedName, type Choices, type InstalledPackage, type Wanted } from './dependencies.js';

/** Where a Composition or an Operation has its steps, and where a CronOperation or a WatchOperation does. */
const PIPELINES = [
  ['spec', 'pipeline'],
  ['spec', 'operationTemplate', 'spec', 'pipeline'],
];

export interface Functions {
  /** The objects, with the names that their functions will have. */
  readonly objects: readonly Manifest[];
  readonly wanted: readonly Wanted[];
  /** By each name that a step of `dist/` uses. */
  readonly names: ReadonlyMap<string, string>;
}

export function resolveFunctions(
  documents: readonly Located<Manifest>[],
  { installed, choices }: { readonly installed: readonly InstalledPackage[]; readonly choices: Choices },
  findings: Finding[],
): Functions {
  const names = new Map<string, string>();
  const wanted: Wanted[] = [];
  const resolve = (name: string, place: Partial<Finding>): string => {
    const stock = name === GO_TEMPLATING.functionName ? parseReference(GO_TEMPLATING.package) : undefined;
    const own = installed.filter((it) => it.kind === 'Function' && it.name === name).map((it) => it.reference);
    const choice = choices.get(name) ?? (own.length > 0 ? own : stock);
    if (choice === undefined) {
      findings.push({
        code: 'dependency-unknown',
        severity: 'error',
        ...place,
        message: `No Function in the folder says which package ${name} is.`,
        fix: `Add --dependency ${name}=REGISTRY/REPOSITORY:TAG, or ${name}=none if the cluster has it under this name.`,
      });
    }
    const references = choice ? [choice].flat() : [];
    wanted.push(...references.map((reference): Wanted => ({ kind: 'Function', reference })));
    return references[0] ? installedName(references[0]) : name;
  };
  const objects = documents.map((document) =>
    functionRefsOf(document.value).reduce((object, path) => {
      const name = textOf(valueAt(object, path));
      if (!names.has(name)) names.set(name, resolve(name, document.locate(path)));
      return withValue(object, path, names.get(name));
    }, document.value),
  );
  return { objects, wanted, names };
}

function functionRefsOf(object: Manifest): FieldPath[] {
  return PIPELINES.flatMap((path) =>
    listOf(valueAt(object, path)).map((_, at) => [...path, at, 'functionRef', 'name']),
  );
}
