import type { Crd, CrdVersion } from '../../core/model/objects.js';

/** Kubernetes' order of versions, best first: v2, v1, v1beta2, v1beta1, v1alpha1, then other names. */
export function compareApiVersions(left: string, right: string): number {
  const [a, b] = [rank(left), rank(right)];
  return b[0] - a[0] || b[1] - a[1] || b[2] - a[2] || (left < right ? -1 : 1);
}

function rank(version: string): [stability: number, major: number, minor: number] {
  const match = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version);
  if (!match) return [0, 0, 0];
  return [{ alpha: 1, beta: 2 }[match[2] ?? ''] ?? 3, Number(match[1]), Number(match[3] ?? 0)];
}

/**
 * The version that the class without a suffix stands for. It stays the `earlier` one while that is fit for use, so
 * that an upgrade changes no product's apiVersion without need.
 */
export function plainVersion(crd: Crd, earlier?: string): string | undefined {
  const served = crd.spec.versions.filter((version) => version.served);
  const current = served.filter((version) => !version.deprecated);
  const fit = current.length > 0 ? current : served;
  const chosen: CrdVersion | undefined =
    fit.find((version) => version.name === earlier) ??
    fit.find((version) => version.storage) ??
    fit.toSorted((a, b) => compareApiVersions(a.name, b.name))[0];
  return chosen?.name;
}
