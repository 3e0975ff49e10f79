// What `dist/` holds and a Configuration cannot.
import type { Finding } from '../../core/findings/finding.js';
import { count } from '../../core/findings/text.js';
import type { Located } from '../../core/manifests/index.js';
import { labelsOf, groupOf, nameOf, namespaceOf, type Manifest } from '../../core/model/objects.js';
import { mapOf } from '../../core/model/json.js';

export interface LeftOut {
  readonly file: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  /** Of a package that became a dependency, the fields that a dependency cannot have. */
  readonly fields?: readonly string[];
}

/** Each sort of object, with what a cluster lacks without it. The first that fits counts. */
const SORTS: readonly (readonly [fits: (object: Manifest) => boolean, consequence: string])[] = [
  [({ kind }) => kind.endsWith('ProviderConfig'), 'Without provider configs, no managed resource is created.'],
  [
    ({ kind }) => kind === 'Function',
    'Crossplane installs only a function that is a dependency, with default settings.',
  ],
  [({ kind }) => kind === 'EnvironmentConfig', 'A request that reads a missing EnvironmentConfig fails.'],
  [
    (object) => 'rbac.crossplane.io/aggregate-to-crossplane' in labelsOf(object),
    'Without this role, Crossplane may be refused the Kubernetes objects that the products compose or read.',
  ],
  [
    ({ apiVersion }) => groupOf(apiVersion) === 'pkg.crossplane.io',
    'Crossplane installs only the dependencies, with default settings, which give a provider no cloud identity.',
  ],
  [
    ({ apiVersion }) => groupOf(apiVersion) === 'admissionregistration.k8s.io',
    'Without the admission policies, nothing protects a request from deletion or from a change outside Git.',
  ],
  [({ apiVersion }) => groupOf(apiVersion) === 'rbac.authorization.k8s.io', 'Without the roles, teams have no access.'],
  [({ apiVersion }) => groupOf(apiVersion) === 'argoproj.io', 'Argo CD syncs no requests without its Applications.'],
  [() => true, 'The cluster gets none of this from the package.'],
];

/** Lists the objects that are not packaged, with one warning for each sort. */
export function leftOutOf(
  documents: readonly Located<Manifest>[],
  isDependency: (object: Manifest) => boolean,
): { leftOut: LeftOut[]; findings: Finding[] } {
  const entries = documents.flatMap(({ file, value }) => {
    const fields = isDependency(value) ? Object.keys(mapOf(value.spec)).filter((key) => key !== 'package') : undefined;
    if (fields?.length === 0) return [];
    const entry: LeftOut = {
      file,
      kind: value.kind,
      name: nameOf(value),
      namespace: namespaceOf(value) || undefined,
      fields,
    };
    return [{ entry, sort: SORTS.find(([fits]) => fits(value)) }];
  });
  const findings = SORTS.flatMap((sort): Finding[] => {
    const own = entries.filter((it) => it.sort === sort).map(({ entry }) => entry);
    if (own.length === 0) return [];
    const message = `A Configuration cannot hold ${describe(own)}. ${sort[1]}`;
    const files = [...new Set(own.map(({ file }) => file))].join(', ');
    return [{ code: 'not-packaged', severity: 'warning', message, found: `in ${files}` }];
  });
  return { leftOut: entries.map(({ entry }) => entry), findings };
}

function describe(entries: readonly LeftOut[]): string {
  const sortOf = ({ kind, fields = [] }: LeftOut): string => [kind, ...fields].join();
  const firsts = new Map(entries.map((entry) => [sortOf(entry), entry]));
  return Array.from(firsts, ([sort, { kind, name, fields }]) => {
    const { length } = entries.filter((entry) => sortOf(entry) === sort);
    const objects = length === 1 ? `the ${kind} ${name}` : count(length, `${kind} object`);
    return fields ? `the ${fields.join(' and ')} of ${objects}` : objects;
  }).join(', ');
}
