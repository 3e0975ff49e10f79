import type { Finding } from '../../core/findings/finding.js';
import { count } from '../../core/findings/text.js';
import type { Plan } from './plan.js';
import type { ImportRecord } from './record.js';
import { isDerivedFromXrd } from '../../apiserver/schema/derive.js';
import { withoutVersion } from '../../core/model/package-reference.js';

type Warning = Omit<Finding, 'severity'>;

/** What a user should know about an import that succeeded. `changed` names the CRDs whose schema is not as before. */
export function importWarnings(
  earlier: ImportRecord,
  plan: Plan,
  changed: readonly string[],
  flags: readonly string[],
): Finding[] {
  return [
    ...missingPackages(earlier, plan),
    ...(flags.length === 0 ? doubtfulPackages(earlier, plan, changed) : unusedFlags(plan, flags)),
    ...mixedVersions(plan),
    ...movedTags(earlier, plan),
    ...versionChanges(earlier, plan),
  ].map((warning) => ({ severity: 'warning', ...warning }));
}

function listed(names: readonly string[]): string {
  return names.length > 5 ? `${names.slice(0, 5).join(', ')} and ${names.length - 5} more` : names.join(', ');
}

function missingPackages(earlier: ImportRecord, { fresh, record }: Plan): Warning[] {
  const groups = [...fresh].flatMap(([name, crd]) => {
    if (isDerivedFromXrd(crd)) return [];
    const { spec } = crd;
    const kind = record.kinds.get(name);
    const builtIn = !spec.group.includes('.') || spec.group.endsWith('.k8s.io');
    // An operator's kinds never get a package, so they are mentioned once.
    const matters =
      !earlier.kinds.has(name) || (Array.isArray(spec.names.categories) && spec.names.categories.includes('managed'));
    return kind?.classes && kind.package === undefined && !builtIn && matters ? spec.group : [];
  });
  if (groups.length === 0) return [];
  return [
    {
      code: 'missing-package',
      message: `No package is recorded for ${count(groups.length, 'kind')} of ${listed([...new Set(groups)])}: CRD files do not name theirs.`,
      fix: "If a Crossplane provider serves them, import again with --package REGISTRY/REPOSITORY:TAG, so that Airframe can install it. An operator's kinds need none.",
    },
  ];
}

function doubtfulPackages(earlier: ImportRecord, { record }: Plan, changed: readonly string[]): Warning[] {
  const doubtful = changed.filter((name) => {
    const kind = record.kinds.get(name);
    if (kind?.package === undefined || record.sources.get(kind.source)?.digest !== undefined) return false;
    return kind.package === earlier.kinds.get(name)?.package;
  });
  if (doubtful.length === 0) return [];
  const message = `The schema of ${listed(doubtful)} changed, but the recorded version of its package did not.`;
  const fix = 'If the files are from another version, import again with --package.';
  return [{ code: 'stale-package', message, fix }];
}

function unusedFlags({ record }: Plan, flags: readonly string[]): Warning[] {
  const packages = [...record.kinds.values()].flatMap((kind) => kind.package ?? []);
  const serves = (flag: string, used: string): boolean => {
    const [, start, cloud, version] = /^(.*\/provider-)family-([^:@]+)(.*)$/.exec(flag) ?? [];
    return used === flag || (version !== undefined && used.startsWith(`${start}${cloud}-`) && used.endsWith(version));
  };
  return flags
    .filter((flag) => !packages.some((used) => serves(flag, used)))
    .map((flag) => ({ code: 'unused-package', message: `--package ${flag} serves none of the imported kinds.` }));
}

function mixedVersions({ record }: Plan): Warning[] {
  const packages = [...new Set([...record.kinds.values()].flatMap((kind) => kind.package ?? []))].sort();
  return [...new Set(packages.map(withoutVersion))].flatMap((repository): Warning[] => {
    const versions = packages.filter((reference) => withoutVersion(reference) === repository);
    if (versions.length === 1) return [];
    const message = `Kinds come from ${versions.length} versions of one package, and a cluster runs only one.`;
    const fix = 'Import all of its kinds from the same version.';
    return [{ code: 'mixed-package-versions', message, found: versions.join(', '), fix }];
  });
}

function movedTags(earlier: ImportRecord, { record }: Plan): Warning[] {
  return [...record.sources].flatMap(([source, { digest }]): Warning[] => {
    const before = earlier.sources.get(source)?.digest;
    if (before === undefined || before === digest) return [];
    const fix = `If nobody meant to move the tag, import ${withoutVersion(source)}@${before}`;
    return [{ code: 'moved-tag', message: `${source} has other content now.`, found: digest, expected: before, fix }];
  });
}

function versionChanges(earlier: ImportRecord, { fresh, record }: Plan): Warning[] {
  return [...fresh.keys()].flatMap((name): Warning[] => {
    const [before, now] = [earlier.kinds.get(name)?.version, record.kinds.get(name)];
    if (!now?.classes) return [];
    if (now.version === undefined) {
      return [{ code: 'not-served', where: [name], message: 'No version is served, so it gets no class.' }];
    }
    if (before === undefined || before === now.version) return [];
    const message = `The class ${now.kind} now writes ${now.version}, because ${before} is deprecated or no longer served.`;
    return [{ code: 'version-changed', where: [name], message }];
  });
}
