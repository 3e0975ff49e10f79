import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { referenceableVersion, type Xrd, type XrdVersion } from '../../../core/model/objects.js';
import { jsonEqual } from '../../../core/model/json.js';
import { crdFromXrd } from '../../../apiserver/schema/index.js';
import { hasWebhook } from './definition.js';
import type { Difference } from './difference.js';
import { compareSchemas } from './schema.js';

/** A difference, with the version that a request uses and the version that then judges it. */
export interface VersionedDifference extends Difference {
  readonly versions?: { readonly base: string; readonly head: string };
}

export function liveVersions(xrd: Xrd): XrdVersion[] {
  return xrd.spec.versions.filter((version) => version.served || version.referenceable);
}

export function compareXrdVersions(base: Xrd, head: Xrd): VersionedDifference[] {
  const [before, after] = [contractSchemas(base), contractSchemas(head)];
  const compare = (from: string, to: string): VersionedDifference[] =>
    compareSchemas({ path: [], base: before.get(from) ?? {}, head: after.get(to) ?? {} }).map((difference) => ({
      ...difference,
      versions: { base: from, head: to },
    }));
  const kept = liveVersions(base).flatMap((old): VersionedDifference[] => {
    const versions = { base: old.name, head: old.name };
    const next = liveVersions(head).find(({ name }) => name === old.name);
    if (next && (next.served || !old.served)) {
      return [
        ...compareListing(old, next).map((difference) => ({ ...difference, versions })),
        ...compare(old.name, old.name),
      ];
    }
    return [
      {
        code: 'version-removed',
        verdict: 'breaking',
        message: `The version ${old.name} is no longer served.`,
        versions,
      },
    ];
  });
  const isNew = ({ name }: XrdVersion): boolean => !liveVersions(base).some((old) => old.name === name);
  const added = liveVersions(head)
    .filter(isNew)
    .map(({ name }): Difference => ({
      code: 'version-added',
      verdict: 'safe',
      message: `The version ${name} was added.`,
    }));

  // Without a webhook, conversion only rewrites apiVersion: what is stored must fit every version that it is read as.
  const stored = referenceableVersion(base)?.name;
  const converted = liveVersions(head)
    .filter((version) => stored !== undefined && version.name !== stored && (isNew(version) || version.referenceable))
    .flatMap(({ name, referenceable }) => {
      const unsafe = compare(stored ?? '', name).filter(({ verdict }) => verdict !== 'safe');
      if (!hasWebhook(head)) return unsafe;
      return referenceable && unsafe.length > 0 ? [unknownConversion(stored ?? '', name)] : [];
    });
  return [...kept, ...added, ...compareStorage(base, head), ...converted];
}

function unknownConversion(base: string, head: string): VersionedDifference {
  const message = `Stored requests move from ${base} to ${head}, which differs, and Git does not say how the webhook converts them.`;
  return { code: 'conversion-unknown', verdict: 'undecided', message, versions: { base, head } };
}

function compareStorage(base: Xrd, head: Xrd): Difference[] {
  const [from, to] = [base, head].map(({ spec }) =>
    spec.versions
      .filter((v) => v.referenceable)
      .map((v) => v.name)
      .join(', '),
  );
  if (from === to) return [];
  if (head.spec.versions.filter((version) => version.referenceable).length !== 1) {
    const message = `Exactly one version must be referenceable, not ${to || 'none'}.`;
    return [{ code: 'referenceable-invalid', verdict: 'breaking', message }];
  }
  const message = `The referenceable version moved from ${from} to ${to}. The API server refuses to change a Composition's compositeTypeRef, so requests stall until each Composition is deleted and applied again under the same name.`;
  return [{ code: 'referenceable-moved', verdict: 'breaking', message, from, to }];
}

function compareListing(base: XrdVersion, head: XrdVersion): Difference[] {
  const changed = (read: (version: XrdVersion) => unknown): boolean => !jsonEqual(read(base), read(head));
  const differences: (Difference | false)[] = [
    changed((version) => [version.deprecated ?? false, version.deprecationWarning ?? '']) && {
      code: 'deprecation-changed',
      verdict: 'safe',
      message: `The version ${head.name} is ${head.deprecated ? 'deprecated' : 'not deprecated'}.`,
    },
    changed((version) => version.additionalPrinterColumns ?? []) && {
      code: 'columns-changed',
      verdict: 'safe',
      message: 'The printer columns changed.',
    },
    changed((version) => version.subresources?.scale) && {
      code: 'scale-changed',
      verdict: base.subresources?.scale === undefined ? 'safe' : 'breaking',
      message: 'The scale subresource changed.',
    },
  ];
  return differences.filter((difference) => difference !== false);
}

/** Each version's schema as Crossplane derives it, less the fields that Crossplane adds to every product. */
export function contractSchemas(xrd: Xrd): Map<string, OpenApiSchema> {
  const blank = {
    name: 'v1',
    served: true,
    referenceable: true,
    schema: { openAPIV3Schema: { type: 'object' as const } },
  };
  const builtIn = crdFromXrd({ ...xrd, spec: { ...xrd.spec, versions: [blank] } }).spec.versions[0]?.schema
    ?.openAPIV3Schema;
  const ownPart = (root: OpenApiSchema, part: 'spec' | 'status'): OpenApiSchema => {
    const crossplanes = builtIn?.properties?.[part]?.properties ?? {};
    const fields = Object.entries(root.properties?.[part]?.properties ?? {});
    return {
      ...root.properties?.[part],
      properties: Object.fromEntries(fields.filter(([name]) => !Object.hasOwn(crossplanes, name))),
    };
  };
  return new Map(
    crdFromXrd(xrd).spec.versions.map(({ name, schema }) => {
      const root = schema?.openAPIV3Schema ?? {};
      return [
        name,
        { ...root, properties: { ...root.properties, spec: ownPart(root, 'spec'), status: ownPart(root, 'status') } },
      ];
    }),
  );
}
