import { comparePrereleases } from '../../core/model/ordering.js';

const RELEASE = /^v?(\d+(?:\.\d+)*)(?:-([\w.-]+))?(?:\+.*)?$/;

/** Orders two version tags, such as `v1.10.0` and `v1.9.2-rc.1`. Undefined if either has no version number. */
export function compareReleases(left: string, right: string): number | undefined {
  const [one, other] = [left, right].map((tag) => RELEASE.exec(tag));
  if (!one || !other) return undefined;
  const [, release = '', prerelease = ''] = one;
  return (
    release.localeCompare(other[1] ?? '', 'en', { numeric: true }) || comparePrereleases(prerelease, other[2] ?? '')
  );
}
