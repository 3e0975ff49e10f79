import { sortedSet } from '../../../core/model/json.js';
import type { Finding } from '../../../core/findings/finding.js';
import { didYouMean } from '../../../core/findings/suggest.js';
import { formatReference, parseReference, type PackageReference } from '../../../core/model/package-reference.js';
import { GO_TEMPLATING } from '../../../core/model/crossplane.js';
import { groupOf } from '../../../core/model/objects.js';
import type { CompiledProduct } from '../../compile/compiled-product.js';
import { type GroupResource } from '../products.js';
import { badSetting, type Settings } from '../settings.js';

export interface Package {
  /** The last part of the repository: `provider-aws-rds`. */
  readonly name: string;
  readonly reference: PackageReference;
}

/** What the variants need from the cluster. */
export interface Needs {
  readonly providers: readonly Package[];
  readonly function: Package;
  /** The functions of other steps. */
  readonly functions: readonly Package[];
  /** The composed kinds of providers, whoever installs those. */
  readonly managed: readonly GroupResource[];
  /** The composed kinds that belong to no provider, no product and not to Crossplane. */
  readonly plain: readonly GroupResource[];
  /** Such kinds that are only read. Crossplane puts a label on one that a Usage protects. */
  readonly required: readonly (GroupResource & { readonly isProtected: boolean })[];
}

type Overrides = NonNullable<Settings['packages']>;

const CROSSPLANE_GROUP = /^(apiextensions|ops|pkg|protection)\.crossplane\.io$/;
const PROVIDER_GROUP = /\.(upbound|crossplane)\.io$/;
const FAMILY_MEMBER = /^provider-(?:family-(aws|azure|gcp)|(aws|azure|gcp)-.+)$/;
// One set of settings serves a platform whichever of these its variants use.
const WELL_KNOWN = /^provider-(opentofu|kubernetes|family-(aws|azure|gcp))$/;

/** `aws` for `provider-aws-rds` and `provider-family-aws`; `opentofu` for `provider-opentofu`. */
export function providerOf({ name }: Pick<Package, 'name'>): string {
  const [, family, member] = FAMILY_MEMBER.exec(name) ?? [];
  return family ?? member ?? name.replace(/^provider-/, '');
}

export function isFamily({ name }: Package): boolean {
  return name.startsWith('provider-family-');
}

export function resolveNeeds(products: readonly CompiledProduct[], overrides: Overrides, findings: Finding[]): Needs {
  const managed: GroupResource[] = [];
  const plain: GroupResource[] = [];
  const required: Needs['required'][number][] = [];
  const recorded: PackageReference[] = [];
  const isProduct = (group: string, kind: string): boolean =>
    products.some(({ xrd }) => xrd.spec.group === group && xrd.spec.names.kind === kind);
  for (const product of products) {
    for (const variant of product.variants) {
      for (const each of [...variant.kinds, ...(variant.requiredKinds ?? [])]) {
        const { apiVersion, kind, plural, package: imported } = each;
        const group = groupOf(apiVersion);
        if (CROSSPLANE_GROUP.test(group) || isProduct(group, kind)) continue;
        const source = lookUp(overrides, group) ?? imported;
        if (source || PROVIDER_GROUP.test(group)) managed.push({ group, plural });
        else if ('isProtected' in each) required.push({ group, plural, isProtected: each.isProtected === true });
        else plain.push({ group, plural });
        const reference = source ? parseReference(source) : undefined;
        if (reference) recorded.push(reference);
        else if (source || (source === undefined && PROVIDER_GROUP.test(group))) {
          findings.push(unknownPackage(`${product.name}/${variant.name}`, kind, group, source));
        }
      }
    }
  }
  const members = settle(
    recorded.filter((reference) => !isFamily(toPackage(reference))),
    overrides,
    findings,
  );
  const families = settle(
    [...recorded.filter((reference) => isFamily(toPackage(reference))), ...members.flatMap(familyOf)],
    overrides,
    findings,
  );
  const stock = toPackage(parseReference(GO_TEMPLATING.package)!);
  const stated = products.flatMap(({ variants }) => variants.flatMap((variant) => variant.functions ?? []));
  const steps = stated.flatMap((text) => parseReference(text) ?? []);
  const known = [...recorded.map(toPackage), ...families, stock, ...steps.map(toPackage)].map(({ name }) => name);
  known.push(...[...managed, ...plain, ...required].map(({ group }) => group));
  for (const key of Object.keys(overrides).filter((name) => !known.includes(name) && !WELL_KNOWN.test(name))) {
    findings.push(badSetting(['packages', key], `No variant uses this package or group.${didYouMean(key, known)}`));
  }
  const all = settle([stock.reference, ...steps], overrides, findings);
  const templating = all.find(({ name }) => name === stock.name) ?? stock;
  const functions = all.filter((item) => item !== templating);
  return { providers: [...families, ...members], function: templating, functions, managed, plain, required };
}

function lookUp(overrides: Overrides, key: string): string | false | undefined {
  return Object.hasOwn(overrides, key) ? overrides[key] : undefined;
}

function toPackage(reference: PackageReference): Package {
  return { name: reference.repository.slice(reference.repository.lastIndexOf('/') + 1), reference };
}

/** A digest belongs to one package, so it says nothing of the family's version. */
function familyOf(member: Package): PackageReference[] {
  if (!FAMILY_MEMBER.test(member.name)) return [];
  const { registry, repository, tag } = member.reference;
  return [{ registry, repository: repository.replace(/[^/]+$/, `provider-family-${providerOf(member)}`), tag }];
}

/** One reference for each package: Crossplane cannot install two. */
function settle(references: readonly PackageReference[], overrides: Overrides, findings: Finding[]): Package[] {
  const packages = references.map(toPackage);
  return sortedSet(packages.map(({ name }) => name)).flatMap((name) => {
    const candidates = packages.filter((candidate) => candidate.name === name).map(({ reference }) => reference);
    const override = lookUp(overrides, name);
    const pinned = candidates.filter(({ tag, digest }) => tag ?? digest);
    const versions = sortedSet(pinned.map(formatReference));
    const reference = override === undefined ? pinned[0] : overridden(candidates[0]!, override);
    if (override !== undefined && !reference) {
      const expected = 'a version such as v1.2.3, or REGISTRY/REPOSITORY:TAG';
      findings.push(badSetting(['packages', name], 'This is no package.', { found: String(override), expected }));
    } else if (override === undefined && versions.length !== 1) {
      findings.push({
        code: 'package-conflict',
        severity: 'error',
        where: ['control plane'],
        message: `A cluster runs one version of ${name}, and the variants name ${versions.length || 'none'}.`,
        ...(versions.length > 0 && { found: versions.join(', ') }),
        fix: `${name.startsWith('provider-') ? 'Import its kinds again from one version' : 'Name one version everywhere'}, or choose: packages: { '${name}': VERSION }`,
      });
    }
    return reference ? [{ name, reference }] : [];
  });
}

function overridden(base: PackageReference, override: string | false): PackageReference | undefined {
  if (override === false) return undefined;
  if (override.includes('/')) return parseReference(override);
  return parseReference(`${base.registry}/${base.repository}${override.startsWith('sha256:') ? '@' : ':'}${override}`);
}

function unknownPackage(variant: string, kind: string, group: string, found: string | undefined): Finding {
  return {
    code: 'unknown-package',
    severity: 'error',
    where: [variant],
    message: `${kind} of ${group} needs a provider, and no whole reference says which package that is.`,
    ...(found !== undefined && { found }),
    fix:
      `Import the kind with --package, or set packages: { '${group}': 'REGISTRY/REPOSITORY:TAG' } on the ControlPlane ` +
      '(false, if you install it yourself).',
  };
}
