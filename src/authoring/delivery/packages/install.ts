import { formatReference } from '../../../core/model/package-reference.js';
import { GO_TEMPLATING } from '../../../core/model/crossplane.js';
import type { Manifest } from '../../../core/model/objects.js';
import { rulesFor, sortedSet } from '../products.js';
import type { Settings } from '../settings.js';
import { KEEP, syncAnnotations, WAVE } from '../sync.js';
import { isFamily, type Needs, type Package } from './resolve.js';

/** The packages, and what lets Crossplane compose each kind. */
export function packageManifests(needs: Needs, { registry }: Settings): Manifest[] {
  return [
    ...(registry ? mirrors([...needs.providers, needs.function], registry) : []),
    ...activation(needs),
    ...composeRole(needs),
    ...needs.providers.map(provider),
    {
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'Function',
      metadata: { name: GO_TEMPLATING.functionName, annotations: syncAnnotations(WAVE.packages, KEEP) },
      spec: { package: formatReference(needs.function.reference) },
    },
  ];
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

function composeRole({ plain }: Needs): Manifest[] {
  if (plain.length === 0) return [];
  return [
    {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      metadata: {
        name: 'airframe-compose',
        labels: { 'rbac.crossplane.io/aggregate-to-crossplane': 'true' },
        annotations: syncAnnotations(WAVE.groundwork, KEEP),
      },
      rules: rulesFor(plain, { verbs: ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'] }),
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
