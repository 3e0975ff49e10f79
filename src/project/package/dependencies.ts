// Which packages a Configuration depends on, and under which names Crossplane installs them.
import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import type { Located } from '../../core/manifests/index.js';
import { order } from '../../core/model/ordering.js';
import { mapOf, textOf } from '../../core/model/json.js';
import { groupOf, nameOf, type Manifest } from '../../core/model/objects.js';
import { formatReference, parseReference, type PackageReference } from '../../core/model/package-reference.js';

const PACKAGE_KINDS = ['Provider', 'Function', 'Configuration'] as const;
const SEMANTIC_VERSION = /^v?\d+\.\d+\.\d+(-[\w.-]+)?$/;
const NONE = 'none';

export interface Wanted {
  readonly kind: (typeof PACKAGE_KINDS)[number];
  readonly reference: PackageReference;
}

/** A package that `dist/` installs, under this name. */
export interface InstalledPackage extends Wanted {
  readonly name: string;
}

/** An entry of a Configuration's `dependsOn`. */
export interface Dependency {
  readonly apiVersion: string;
  readonly kind: Wanted['kind'];
  readonly package: string;
  readonly version: string;
}

/** The `--dependency` flags, by API group or by a function's name. `false` leaves the package to the cluster. */
export type Choices = ReadonlyMap<string, PackageReference | false>;

export function readChoices(flags: readonly string[]): Choices {
  const names = [...new Set(flags)].map((flag) => flag.split('=')[0]);
  const repeated = names.find((name, at) => names.indexOf(name) < at);
  if (repeated !== undefined) {
    const message = `--dependency gives two packages for ${repeated}.`;
    throw new InputError({ code: 'invalid-usage', message, fix: 'Keep one of them.' });
  }
  return new Map(
    flags.map((flag) => {
      const [, name, text = ''] = /^([^=]+)=(.*)$/.exec(flag) ?? [];
      const reference = text !== NONE && parseReference(text);
      if (name !== undefined && reference !== undefined) return [name, reference];
      throw new InputError({
        code: 'invalid-usage',
        message: '--dependency takes an API group or the name of a function, and its package.',
        found: flag,
        expected: `NAME=REGISTRY/REPOSITORY:TAG, or NAME=${NONE}`,
      });
    }),
  );
}

export function isPackageObject({ apiVersion, kind }: Manifest): boolean {
  return groupOf(apiVersion) === 'pkg.crossplane.io' && PACKAGE_KINDS.some((known) => known === kind);
}

export function installedPackages(objects: readonly Located<Manifest>[], findings: Finding[]): InstalledPackage[] {
  return objects
    .filter(({ value }) => isPackageObject(value))
    .flatMap((document) => {
      const { value } = document;
      const text = textOf(mapOf(value.spec).package);
      const reference = parseReference(text);
      if (reference) return [{ kind: value.kind as Wanted['kind'], name: nameOf(value), reference }];
      findings.push({
        code: 'invalid-dependency',
        severity: 'error',
        ...document.locate(['spec', 'package']),
        message: `The ${value.kind} ${nameOf(value)} has no whole reference, which Crossplane 2 needs.`,
        found: text,
        expected: 'REGISTRY/REPOSITORY:TAG or REGISTRY/REPOSITORY@sha256:DIGEST',
      });
      return [];
    });
}

/** The last part of a repository, which a package keeps in a mirror: `provider-aws-rds`. */
export function shortName({ repository }: PackageReference): string {
  return repository.slice(repository.lastIndexOf('/') + 1);
}

/** The name of the object that Crossplane creates for a dependency, as its `xpkg.ToDNSLabel` makes it. */
export function installedName({ repository }: PackageReference): string {
  return repository
    .slice(0, 63)
    .replace(/[./]/g, '-')
    .replaceAll('_', '')
    .replace(/^-+|-+$/g, '');
}

/**
 * One entry for each package, at exactly its version. Crossplane installs them in turn, and a family comes first, as
 * its members would bring its newest version.
 */
export function dependsOn(wanted: readonly Wanted[], findings: Finding[]): Dependency[] {
  const refuse = (message: string, found: string, fix: string): void => {
    findings.push({ code: 'invalid-dependency', severity: 'error', message, found, fix });
  };
  const byName = new Map<string, Wanted>();
  for (const each of new Map(wanted.map((it) => [formatReference(it.reference), it])).values()) {
    const { reference } = each;
    const other = byName.get(installedName(reference))?.reference;
    if (other) {
      const found = [other, reference].map(formatReference).join(', ');
      refuse('Crossplane can install only one of these packages.', found, 'Use the same one everywhere.');
    } else if (reference.digest === undefined && !SEMANTIC_VERSION.test(reference.tag ?? '')) {
      const message = 'Crossplane cannot resolve a dependency on this tag.';
      refuse(message, formatReference(reference), 'Use a version such as v1.2.3, or a digest.');
    }
    byName.set(installedName(reference), each);
  }
  const rank = ({ reference }: Wanted): string =>
    `${shortName(reference).startsWith('provider-family-') ? 0 : 1} ${formatReference(reference)}`;
  return [...byName.values()]
    .toSorted((left, right) => order(rank(left), rank(right)))
    .map(({ kind, reference: { registry, repository, tag = '', digest } }) => ({
      apiVersion: 'pkg.crossplane.io/v1',
      kind,
      package: `${registry}/${repository}`,
      version: digest ?? tag,
    }));
}
