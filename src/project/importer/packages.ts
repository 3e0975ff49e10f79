import { InputError } from '../../core/findings/errors.js';
import {
  formatReference,
  parseReference,
  withoutVersion,
  type PackageReference,
} from '../../core/model/package-reference.js';

/** `rds.aws.m.upbound.io`, or a family's own `aws.upbound.io`. */
const FAMILY_GROUP = /^(?:([a-z\d-]+)\.)??([a-z\d-]+)(?:\.m)?\.upbound\.io$/;

/** Says which of the `--package` flags serves an API group. `groups` are all those that the flags could be meant for. */
export function packageChooser(
  flags: readonly string[],
  groups: readonly string[],
): (group: string) => string | undefined {
  const references = flags.map(checkedReference);
  const families = references.filter(isFamily);
  const general = references.filter(
    (reference) => !families.includes(reference) && !groups.some((group) => namesFor(group).own === nameOf(reference)),
  );
  return (group) => {
    const { own, family } = namesFor(group);
    const named = references.find((reference) => nameOf(reference) === own);
    if (named) return formatReference(named);
    const parent = families.find((reference) => nameOf(reference) === family);
    // A digest belongs to one package, so only a tag carries over to the family's members.
    if (parent?.tag) {
      const repository = parent.repository.replace(/[^/]+$/, own ?? '');
      return formatReference({ registry: parent.registry, repository, tag: parent.tag });
    }
    if (general.length > 1) {
      throw new InputError({
        code: 'ambiguous-package',
        message: `More than one --package could serve the group ${group}.`,
        found: general.map(formatReference).join(', '),
        fix: 'Import the CRDs of each package in a run of its own.',
      });
    }
    return general[0] && formatReference(general[0]);
  };
}

/** Of the packages that a source installs beside its CRDs, the one that is named after a group. */
export function installedFor(group: string, installed: readonly string[]): string | undefined {
  const { own, family } = namesFor(group);
  const references = installed.flatMap((text) => parseReference(text) ?? []);
  const named = [own, family, ...group.split('.').map((label) => `provider-${label}`)].flatMap((name) =>
    references.filter((reference) => nameOf(reference) === name),
  );
  return packageChooser(named.slice(0, 1).map(formatReference), [group])(group);
}

/** The version of an `earlier` package that the flags ask for, if they name it or its family. */
export function upgradeOf(earlier: string, group: string, flags: readonly string[]): string | undefined {
  const isSame = (reference: string): boolean => withoutVersion(reference) === withoutVersion(earlier);
  const families = flags.filter((flag) => isFamily(checkedReference(flag)));
  const member = packageChooser(families, [group])(group);
  return flags.find(isSame) ?? (member !== undefined && isSame(member) ? member : undefined);
}

export function checkedReference(flag: string): PackageReference {
  const reference = parseReference(flag);
  if (reference) return reference;
  throw new InputError({
    code: 'invalid-package',
    message: '--package needs a whole reference: Crossplane installs exactly what is recorded.',
    found: flag,
    expected: 'REGISTRY/REPOSITORY:TAG or REGISTRY/REPOSITORY@sha256:DIGEST',
    fix: 'Write it like xpkg.crossplane.io/crossplane-contrib/provider-aws-rds:v2.6.0',
  });
}

function isFamily(reference: PackageReference): boolean {
  return nameOf(reference).startsWith('provider-family-');
}

function nameOf(reference: PackageReference): string {
  return reference.repository.slice(reference.repository.lastIndexOf('/') + 1);
}

/** The names that a provider family gives to a group's package and to its own. */
function namesFor(group: string): { own?: string; family?: string } {
  const [, service, cloud] = FAMILY_GROUP.exec(group) ?? [];
  if (cloud === undefined) return {};
  const family = `provider-family-${cloud}`;
  return { own: service === undefined ? family : `provider-${cloud}-${service}`, family };
}
