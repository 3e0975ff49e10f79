// What goes wrong when Crossplane installs an XRD, besides a schema that the API server refuses.
import type { Finding } from '../../core/findings/finding.js';
import type { Located } from '../../core/manifests/index.js';
import { formatPath, type FieldPath, type JsonObject } from '../../core/model/json.js';
import type { KindNames, Xrd, XrdVersion } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { claimCrdFromXrd, crdFromXrd, scopeOf } from '../schema/index.js';
import { tidySchema } from './blanks.js';
import { objectRefusals } from './crossplane-kinds.js';
import { pathInVersion } from './locate.js';
import { checkLabel } from './names.js';
import { Place } from './place.js';
import { checkStructure } from './structure.js';
import { checkDroppedByCrossplane } from './version.js';
import { withoutRepeats } from './xrd.js';

/** Why an XRD would not be established, and what of its schema would be lost. `all` are installed beside it. */
export function installationFaults(document: Located<Xrd>, all: readonly Xrd[]): Finding[] {
  const xrd = document.value;
  const where = [xrd.spec.names.kind];
  const refusals = [...settingFaults(xrd), ...nameFaults(xrd), ...nameConflicts(xrd, all)].map(
    ([path, message]): Finding => ({
      code: 'invalid-xrd',
      severity: 'error',
      ...document.locate(path),
      where,
      field: formatPath(path),
      message,
    }),
  );
  const losses = xrd.spec.versions.flatMap((version, at) =>
    [...replacedFields(xrd, version), ...droppedKeywords(version)].map((finding) => ({
      ...finding,
      ...document.locate(pathInVersion(xrd, at, finding.field ?? '')),
      where,
    })),
  );
  return [...objectRefusals(document, where), ...refusals, ...withoutRepeats(losses, [])];
}

type Fault = readonly [path: FieldPath, message: string];

function* settingFaults(xrd: Xrd): Generator<Fault> {
  const { versions } = xrd.spec;
  for (const field of ['claimNames', 'connectionSecretKeys'] as const) {
    if (xrd.spec[field] === undefined || scopeOf(xrd) === 'LegacyCluster') continue;
    yield [['spec', field], `The API server would refuse this XRD. Only the scope LegacyCluster of v1 has ${field}.`];
  }
  const stored = versions.filter(({ referenceable }) => referenceable).length;
  if (stored > 1) yield [['spec', 'versions'], `${stored} versions are referenceable, and a CRD can store only one.`];
  for (const [at, { name }] of versions.entries()) {
    if (versions.findIndex((other) => other.name === name) < at)
      yield [['spec', 'versions', at, 'name'], `The version ${name} is listed twice.`];
  }
}

interface TakenName {
  readonly name: string;
  readonly path: FieldPath;
  /** Kinds and list kinds share one set of names in a group, and plurals, singulars and short names another. */
  readonly isKind: boolean;
}

function takenNames({ spec }: Xrd): TakenName[] {
  const of = (field: string, names: KindNames): TakenName[] => {
    const { kind, plural, singular = kind.toLowerCase(), listKind = `${kind}List`, shortNames } = names;
    const all = [
      ...Object.entries({ kind, plural, singular, listKind }),
      ...(Array.isArray(shortNames) ? shortNames : []).map((name) => ['shortNames', name] as const),
    ];
    return all.map(([part, name]) => ({ name: String(name), path: ['spec', field, part], isKind: /kind/i.test(part) }));
  };
  return [...of('names', spec.names), ...(spec.claimNames ? of('claimNames', spec.claimNames) : [])];
}

function nameFaults(xrd: Xrd): Fault[] {
  const versions = xrd.spec.versions.map(({ name }, at) => ({
    name,
    path: ['spec', 'versions', at, 'name'],
    isKind: false,
  }));
  // The other names derive from the first wrong one, and would repeat its fault.
  return [...takenNames(xrd), ...versions]
    .flatMap(({ name, path, isKind }) => {
      const findings: Finding[] = [];
      checkLabel(name, new Place(findings, []), isKind);
      return findings.map(({ message, expected }): Fault => [path, `${message} It takes ${expected}.`]);
    })
    .slice(0, 1);
}

function nameConflicts(xrd: Xrd, all: readonly Xrd[]): Fault[] {
  const own = takenNames(xrd);
  const rivals = all.filter(({ spec }) => spec.group === xrd.spec.group);
  return rivals.flatMap((other): Fault[] => {
    // Of its own names, only those of the claim and those of the composite resource can conflict.
    const isRival = (left: TakenName, right: TakenName): boolean => other !== xrd || left.path[1] !== right.path[1];
    const theirs = takenNames(other);
    const clash = own.find((it) =>
      theirs.some((taken) => taken.name === it.name && taken.isKind === it.isKind && isRival(it, taken)),
    );
    if (!clash) return [];
    const owners = other === xrd ? 'its claim' : other.metadata.name;
    const message = `This XRD and ${owners} both use the name ${JSON.stringify(clash.name)} in ${xrd.spec.group}. Only one of the two CRDs can be established.`;
    return [[clash.path, message]];
  });
}

/** The fields that Crossplane overwrites with its own. A schema that only repeats Crossplane's loses nothing. */
function replacedFields(xrd: Xrd, version: XrdVersion): Finding[] {
  const blank = { ...xrd, spec: { ...xrd.spec, versions: [{ ...version, schema: undefined }] } };
  // The composite resource's field comes last, because a claim's is the same without a namespace.
  const roots = [claimCrdFromXrd(blank), crdFromXrd(blank)].map(
    (crd) => crd?.spec.versions[0]?.schema?.openAPIV3Schema,
  );
  const { openAPIV3Schema: root = {} } = version.schema ?? {};
  return (['spec', 'status'] as const).flatMap((part) => {
    const stated = root.properties?.[part]?.properties ?? {};
    const added = new Map(roots.flatMap((it) => Object.entries(it?.properties?.[part]?.properties ?? {})));
    return [...added]
      .filter(([name, theirs]) => stated[name] && !isWithin(stated[name], theirs))
      .map(([name]): Finding => ({
        code: 'reserved-name',
        severity: part === 'spec' ? 'error' : 'warning',
        field: `${part}.${name}`,
        message: `Crossplane replaces ${part}.${name} with its own field, so what this schema adds there is lost.`,
        fix: 'Remove it, or choose another name.',
      }));
  });
}

function isWithin(stated: OpenApiSchema, theirs: OpenApiSchema | undefined): boolean {
  if (!theirs || (stated.type !== undefined && stated.type !== theirs.type)) return false;
  if (stated.items && !isWithin(stated.items, theirs.items)) return false;
  return Object.entries(stated.properties ?? {}).every(([name, field]) => isWithin(field, theirs.properties?.[name]));
}

/** The keywords that do not reach the CRD: those that Crossplane does not copy, and those that it cannot read. */
function droppedKeywords({ schema }: XrdVersion): Finding[] {
  if (!schema?.openAPIV3Schema) return [];
  const [findings, tidy]: [Finding[], JsonObject] = [[], tidySchema(schema.openAPIV3Schema as JsonObject)];
  const place = new Place(findings, []);
  if (checkStructure(tidy, place)) checkDroppedByCrossplane(tidy, {}, place);
  return findings.flatMap((finding): Finding[] => {
    if (finding.code === 'dropped-by-crossplane') return [{ ...finding, severity: 'warning', fix: undefined }];
    if (finding.code !== 'unknown-keyword') return [];
    return [{ ...finding, severity: 'warning', message: `${finding.message} Crossplane drops it without an error.` }];
  });
}
