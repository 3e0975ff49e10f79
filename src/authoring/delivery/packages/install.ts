import { sortedSet } from '../../../core/model/json.js';
import { formatReference } from '../../../core/model/package-reference.js';
import type { Manifest } from '../../../core/model/objects.js';
import { rulesFor } from '../products.js';
import type { Settings } from '../settings.js';
import { KEEP, syncAnnotations, WAVE } from '../sync.js';
import { installs } from './clouds.js';
import { isFamily, type Needs, type Package } from './resolve.js';

/** The packages that every cluster gets, and what lets Crossplane compose each kind. */
export function packageManifests(needs: Needs, settings: Settings): Manifest[] {
  const { registry } = settings;
  const functions = [needs.function, ...needs.functions];
  return [
    ...(registry ? mirrors([...needs.providers, ...functions], registry) : []),
    ...activation(needs),
    ...composeRole(needs),
    ...needs.providers.filter((item) => isEverywhere(item, settings)).map(provider),
    ...functions.map(({ name, reference }) => ({
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'Function',
      metadata: { name, annotations: syncAnnotations(WAVE.packages, KEEP) },
      spec: { package: formatReference(reference) },
    })),
  ];
}

/** The providers, among those that one cluster needs, that some other cluster does not get. */
export function ownProviders({ providers }: Needs, settings: Settings): Manifest[] {
  return providers.filter((item) => !isEverywhere(item, settings)).map(provider);
}

function isEverywhere(item: Package, { environments }: Settings): boolean {
  return Object.values(environments).every((environment) => installs(environment, item));
}

function provider(item: Package): Manifest {
  const family = isFamily(item);
  return {
    apiVersion: 'pkg.crossplane.io/v1',
    kind: 'Provider',
    metadata: {
      // The name that Crossplane gives a dependency, so that a family which it has installed is taken over, not doubled.
      name: family ? dnsName(item.reference.repository) : item.name,
      annotations: syncAnnotations(family ? WAVE.families : WAVE.packages, KEEP),
    },
    spec: { package: formatReference(item.reference), runtimeConfigRef: { name: item.name } },
  };
}

function dnsName(text: string): string {
  return text.toLowerCase().replaceAll(/[^a-z0-9]+/g, '-');
}

function activation({ managed }: Needs): Manifest[] {
  // A provider's configs are ordinary CRDs, and always there.
  const kinds = managed.filter(({ plural }) => !plural.endsWith('providerconfigs'));
  if (kinds.length === 0) return [];
  return [
    {
      apiVersion: 'apiextensions.crossplane.io/v1alpha1',
      kind: 'ManagedResourceActivationPolicy',
      metadata: { name: 'airframe', annotations: syncAnnotations(WAVE.groundwork) },
      spec: { activate: sortedSet(kinds.map(({ group, plural }) => `${plural}.${group}`)) },
    },
  ];
}

function composeRole({ plain, required }: Needs): Manifest[] {
  if (plain.length + required.length === 0) return [];
  return [
    {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      metadata: {
        name: 'airframe-compose',
        labels: { 'rbac.crossplane.io/aggregate-to-crossplane': 'true' },
        annotations: syncAnnotations(WAVE.groundwork, KEEP),
      },
      rules: [
        ...rulesFor(plain, { verbs: ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'] }),
        ...rulesFor(required, { verbs: ['get', 'list', 'watch'] }),
        ...rulesFor(
          required.filter(({ isProtected }) => isProtected),
          { verbs: ['update', 'patch'] },
        ),
      ],
    },
  ];
}

/** An ImageConfig also redirects a package's dependencies, which a changed `spec.package` would not. */
function mirrors(packages: readonly Package[], { mirror, pullSecret }: NonNullable<Settings['registry']>): Manifest[] {
  const origins = sortedSet(
    packages.map(({ reference }) => `${reference.registry}/${reference.repository}`.replace(/[^/]+$/, '')),
  );
  const config = (name: string, prefix: string, rest: object): Manifest => ({
    apiVersion: 'pkg.crossplane.io/v1beta1',
    kind: 'ImageConfig',
    metadata: { name: `airframe-${name}`, annotations: syncAnnotations(WAVE.groundwork) },
    spec: { matchImages: [{ type: 'Prefix', prefix }], ...rest },
  });
  const rewrites = origins
    .filter((origin) => !origin.startsWith(`${mirror}/`))
    .map((origin) =>
      config(dnsName(origin.slice(0, -1)), origin, {
        rewriteImage: { prefix: mirror + origin.slice(origin.indexOf('/')) },
      }),
    );
  if (pullSecret === undefined) return rewrites;
  // Crossplane looks for credentials by the rewritten path.
  const authentication = { pullSecretRef: { name: pullSecret } };
  return [...rewrites, config('mirror', `${mirror}/`, { registry: { authentication } })];
}
