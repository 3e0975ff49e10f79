// The packages that serve the kinds of the Compositions, and the managed resources that have to be activated.
import { resolve } from 'node:path';
import { BUILT_IN_GROUPS } from '../../apiserver/schema/built-in.js';
import { loadSchemas } from '../../apiserver/schema/load.js';
import type { Finding } from '../../core/findings/finding.js';
import type { Dist } from '../../core/manifests/index.js';
import { catalogProductsIn } from '../../core/model/catalog-products.js';
import { listOf } from '../../core/model/json.js';
import { formatReference, parseReference } from '../../core/model/package-reference.js';
import { packagePath } from '../../core/package-root.js';
import { IMPORTS } from '../../core/project-paths.js';
import { installedFor } from '../importer/packages.js';
import { readRecord, type RecordedKind } from '../importer/record.js';
import { namedKinds, unreadSteps } from './composed-kinds.js';
import { shortName, type Choices, type InstalledPackage, type Wanted } from './dependencies.js';

/** The groups of Crossplane itself, and of the functions' own documents. */
const CROSSPLANE_GROUP = /(^(apiextensions|ops|pkg|protection)|\.fn)\.crossplane\.io$/;
const PROVIDER_GROUP = /\.(upbound|crossplane)\.io$/;

export interface ProviderSources {
  readonly cwd: string;
  readonly crds: readonly string[];
  readonly installed: readonly InstalledPackage[];
  readonly choices: Choices;
}

export interface Providers {
  readonly wanted: readonly Wanted[];
  /** Names of CRDs, or `*.GROUP` where a kind or its plural is not known. */
  readonly activate: readonly string[];
}

/** What the Compositions do with one API group. */
interface Use {
  readonly kinds: Set<string | undefined>;
  readonly first?: Dist['compositions'][number];
}

export function resolveProviders(dist: Dist, sources: ProviderSources, findings: Finding[]): Providers {
  const { cwd, crds, installed, choices } = sources;
  const xrds = dist.xrds.map(({ value }) => value);
  const schemas = loadSchemas({ cwd, crds, xrds });
  const folders = [resolve(cwd, IMPORTS), ...(catalogProductsIn(xrds).length > 0 ? [packagePath(IMPORTS)] : [])];
  const records = folders.flatMap((folder) => [...readRecord(folder, IMPORTS).kinds]);
  // The author installs these, whether or not a step shows what for.
  const wanted: Wanted[] = installed.filter(({ kind }) => kind !== 'Function');
  const chosen: Wanted[] = [];
  // One package can serve several groups, and a choice for one of them holds for all.
  const replaced = new Set<string>();
  const activate: string[] = [];
  const uses = usesByGroup(dist);
  // A flag can name a group that no step spells out.
  for (const group of choices.keys()) {
    if (group.includes('.') && !uses.has(group)) uses.set(group, { kinds: new Set([undefined]) });
  }
  for (const [group, { kinds, first }] of uses) {
    const known = [...kinds].map((kind) => (kind === undefined ? undefined : schemas.crdOf(group, kind)));
    const has = (category: string): boolean =>
      known.some((crd) => listOf(crd?.spec.names.categories).includes(category));
    const recorded = records.filter(([name]) => name.slice(name.indexOf('.') + 1) === group).map(([, kind]) => kind);
    const derived = derive(group, recorded, installed, has('composite'));
    const choice = choices.get(group);
    const isProvided = has('managed') || PROVIDER_GROUP.test(group);
    const kind = has('composite') ? 'Configuration' : 'Provider';
    if (choice !== undefined) {
      if (derived) replaced.add(shortName(derived.reference));
      if (choice) chosen.push({ kind, reference: choice });
    } else if (derived) wanted.push(derived);
    else findings.push({ ...first?.locate(), ...notDerived(group, kinds, isProvided) });
    if (kind === 'Configuration' || !(isProvided || derived || choice)) continue;
    for (const [at, crd] of known.entries()) {
      // A provider's configs are ordinary CRDs, and always there.
      if (![...kinds][at]?.endsWith('ProviderConfig')) activate.push(`${crd?.spec.names.plural ?? '*'}.${group}`);
    }
  }
  findings.push(...dist.compositions.flatMap(notRead));
  const kept = wanted.filter(({ reference }) => !replaced.has(shortName(reference)));
  return { wanted: [...kept, ...chosen], activate };
}

function usesByGroup({ xrds, compositions }: Dist): Map<string, Use> {
  const uses = new Map<string, Use>();
  for (const composition of compositions) {
    for (const { group, kind } of namedKinds(composition.value)) {
      const isOwn = xrds.some(
        ({ value: { spec } }) =>
          spec.group === group && [undefined, spec.names.kind, spec.claimNames?.kind].includes(kind),
      );
      if (isOwn || BUILT_IN_GROUPS.test(group) || CROSSPLANE_GROUP.test(group)) continue;
      if (!uses.has(group)) uses.set(group, { kinds: new Set(), first: composition });
      uses.get(group)?.kinds.add(kind);
    }
  }
  return uses;
}

/** The package that an import recorded, at the version that `dist/` installs; else one of `dist/` that is named after the group. */
function derive(
  group: string,
  recorded: readonly RecordedKind[],
  installed: readonly InstalledPackage[],
  isComposite: boolean,
): Wanted | undefined {
  const [imported] = recorded.flatMap((it) => parseReference(it.package ?? (isComposite ? it.source : '')) ?? []);
  const same = imported && installed.find(({ reference }) => shortName(reference) === shortName(imported));
  if (same) return same;
  const providers = installed.filter(({ kind }) => kind === 'Provider').map((it) => formatReference(it.reference));
  const reference = imported ?? parseReference(installedFor(group, providers) ?? '');
  return reference && { kind: isComposite ? 'Configuration' : 'Provider', reference };
}

function notDerived(group: string, kinds: Use['kinds'], isProvided: boolean): Finding {
  const named = `${[...kinds].map((kind) => kind ?? 'a kind').join(', ')} of ${group}`;
  return {
    code: 'dependency-unknown',
    severity: isProvided ? 'error' : 'warning',
    message: isProvided
      ? `${named} needs a provider, and neither ${IMPORTS}/ nor a Provider in the folder says which.`
      : `No package is known that serves ${named}, so the cluster must have its CRD already.`,
    fix: `Add --dependency ${group}=REGISTRY/REPOSITORY:TAG, or ${group}=none if the cluster serves it.`,
  };
}

function notRead(composition: Dist['compositions'][number]): Finding[] {
  const { metadata, spec } = composition.value;
  return unreadSteps(composition.value).map((step) => ({
    code: 'kinds-unknown',
    severity: 'warning',
    ...composition.locate(['spec', 'pipeline', spec.pipeline?.indexOf(step) ?? 0]),
    where: [metadata.name, step.step],
    message: 'This step may compose kinds that its input does not spell out, so a provider may be missing.',
    fix: 'Add --dependency GROUP=REGISTRY/REPOSITORY:TAG for each API group that it composes.',
  }));
}
