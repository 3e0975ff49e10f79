import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { jsonEqual } from '../../core/model/json.js';
import type { Crd } from '../../core/model/objects.js';
import { groupOfCrd } from './crd.js';
import { isDerivedFromXrd } from '../../apiserver/schema/derive.js';
import { installedFor, packageChooser, upgradeOf } from './packages.js';
import type { ImportRecord, RecordedKind, RecordedSource } from './record.js';
import { withoutVersion } from '../../core/model/package-reference.js';
import { namesOf, selectKinds } from './selection.js';
import { STDIN, type LoadedSource } from './sources/source.js';
import { plainVersion } from './versions.js';

export interface ImportChoices {
  /** No source was named, so the sources are the recorded ones. */
  readonly repeat: boolean;
  readonly kinds: readonly string[];
  readonly packages: readonly string[];
  readonly descriptions: boolean;
  readonly classes: boolean;
}

export interface Plan {
  readonly record: ImportRecord;
  /** The CRDs that this run read, by name. The record's other kinds stay as they are. */
  readonly fresh: ReadonlyMap<string, Crd>;
  readonly findings: readonly Finding[];
}

interface Candidate {
  readonly source: LoadedSource;
  readonly crd: Crd;
  /** The command line asks for it; otherwise it is refreshed along with its source. */
  readonly asked: boolean;
}

/** Decides what the folder holds after this run. It reads and writes nothing. */
export function planImport(earlier: ImportRecord, sources: readonly LoadedSource[], choices: ImportChoices): Plan {
  const candidates = candidatesOf(earlier, sources, choices);
  const packageOf = packageFinder(earlier, candidates, choices);
  const kinds = new Map(earlier.kinds);
  const findings: Finding[] = [];

  for (const [name, before] of earlier.kinds) {
    const source = sources.find((loaded) => loaded.crds.length > 0 && isFrom(before, loaded));
    if (!source || candidates.has(name)) continue;
    // Files are often reused for other CRDs, so only an upgrade or a repeat says that a kind is gone.
    const upgrade = before.package && upgradeOf(before.package, groupOfCrd(name), choices.packages);
    if (choices.repeat || source.digest !== undefined || (upgrade && upgrade !== before.package)) {
      kinds.delete(name);
      findings.push(notice('kind-removed', name, `${source.shown} no longer has this kind, so it was removed.`));
    } else {
      const message = `${source.shown} no longer has this kind. It was kept as it is.`;
      findings.push({
        ...notice('kind-kept', name, message),
        fix: 'To remove it, run airframe import with no source.',
      });
    }
  }

  for (const [name, candidate] of candidates) {
    const { source, crd, asked } = candidate;
    const before = earlier.kinds.get(name);
    const like = asked ? undefined : (before ?? [...earlier.kinds.values()].find((kind) => isFrom(kind, source)));
    const keeps = (option: 'classes' | 'descriptions'): boolean =>
      (like?.[option] ?? true) && (choices[option] || !(asked || choices.repeat));
    kinds.set(name, {
      kind: crd.spec.names.kind,
      source: source.recorded,
      package: packageOf(candidate),
      version: plainVersion(crd, before?.version),
      descriptions: keeps('classes') && keeps('descriptions'),
      classes: keeps('classes'),
    });
  }

  const fresh = new Map([...candidates].map(([name, { crd }]) => [name, crd]));
  return { record: { kinds, sources: sourcesOf(kinds, earlier, sources, choices) }, fresh, findings };
}

function notice(code: string, name: string, message: string): Finding {
  return { code, severity: 'warning', where: [name], message };
}

/** Whether a kind was imported from this source. Versions of one package count as one; standard input never matches. */
function isFrom({ source }: Pick<RecordedKind, 'source'>, loaded: LoadedSource): boolean {
  return source !== STDIN && withoutVersion(source) === withoutVersion(loaded.recorded);
}

function takesAll(earlier: ImportRecord, loaded: LoadedSource): boolean {
  return [...earlier.sources].some(([source, { all }]) => all === true && isFrom({ source }, loaded));
}

function candidatesOf(
  earlier: ImportRecord,
  sources: readonly LoadedSource[],
  choices: ImportChoices,
): Map<string, Candidate> {
  const everything = sources.flatMap((source) => source.crds.map(namesOf));
  const selected = choices.kinds.length > 0 ? selectKinds(choices.kinds, everything, 'the sources') : undefined;
  const offered = sources.flatMap((source) =>
    source.crds.flatMap((crd): Candidate[] => {
      const before = earlier.kinds.get(crd.metadata.name);
      const asked = selected?.has(crd.metadata.name) ?? !choices.repeat;
      const follows = before ? isFrom(before, source) : choices.repeat && takesAll(earlier, source);
      return asked || follows ? [{ source, crd, asked }] : [];
    }),
  );
  const candidates = new Map<string, Candidate>();
  for (const candidate of offered) {
    const { name } = candidate.crd.metadata;
    const rival = candidates.get(name);
    if (!rival) candidates.set(name, candidate);
    else if (!jsonEqual(rival.crd, candidate.crd)) {
      throw new InputError({
        code: 'conflicting-crds',
        message: `There are two different definitions of ${name}.`,
        found: [rival, candidate].map(({ source, crd }) => source.fileOf(crd)).join(' and '),
        fix: 'Import only one of them.',
      });
    }
  }
  return candidates;
}

function packageFinder(
  earlier: ImportRecord,
  candidates: ReadonlyMap<string, Candidate>,
  { packages }: ImportChoices,
): (candidate: Candidate) => string | undefined {
  const all = [...candidates.values()];
  const groups = all.map(({ crd }) => crd.spec.group);
  const byFlag = packageChooser(packages, groups);
  // Beside files, a flag is for the files. With packages alone, it gives the name that they have behind a mirror.
  const onlyPackages = all.every(({ source }) => source.digest !== undefined);

  return ({ source, crd, asked }) => {
    const { group } = crd.spec;
    const before = earlier.kinds.get(crd.metadata.name);
    // The package of a product is a Configuration, which must not be installed as a provider.
    if (source.digest !== undefined && isDerivedFromXrd(crd)) return undefined;
    if (source.digest !== undefined) {
      const unchanged = before?.source === source.recorded ? before.package : undefined;
      return (onlyPackages && asked ? byFlag(group) : undefined) ?? unchanged ?? source.recorded;
    }
    const recorded = installedFor(group, source.installed) ?? before?.package ?? packageOfGroup(earlier, group);
    return (asked ? byFlag(group) : recorded && upgradeOf(recorded, group, packages)) ?? recorded;
  };
}

function packageOfGroup(earlier: ImportRecord, group: string): string | undefined {
  const siblings = [...earlier.kinds].filter(([name]) => groupOfCrd(name) === group);
  const packages = new Set(siblings.flatMap(([, kind]) => kind.package ?? []));
  return packages.size === 1 ? [...packages][0] : undefined;
}

function sourcesOf(
  kinds: ReadonlyMap<string, RecordedKind>,
  earlier: ImportRecord,
  loaded: readonly LoadedSource[],
  choices: ImportChoices,
): Map<string, RecordedSource> {
  const entries = [...kinds.values()].map(({ source }): [string, RecordedSource] => {
    const now = loaded.find(({ recorded }) => recorded === source);
    if (!now) return [source, earlier.sources.get(source) ?? {}];
    const all = takesAll(earlier, now) || (!choices.repeat && choices.kinds.length === 0 && source !== STDIN);
    return [source, { all, digest: now.digest }];
  });
  return new Map(entries);
}
