import type { Composition, Xrd } from '../../core/model/objects.js';
import type { LoadedPlatform } from '../../simulator/index.js';
import { isLegacy } from '../../simulator/reconcile/crossplane-fields.js';

/** The kinds whose requests can run a Composition: that of its composite resource, and that of the claim. */
export function requestKinds(platform: LoadedPlatform, { spec }: Composition): string[] {
  const claim = platform.xrdOf(spec.compositeTypeRef)?.spec.claimNames;
  return [spec.compositeTypeRef.kind, ...(claim ? [claim.kind] : [])];
}

/**
 * Whether the XRD offers a claim, and one of these Compositions reads `claimRef` or a label that names the claim. Such a
 * Composition is written for requests that are made through one.
 */
export function readsClaim(xrd: Xrd, compositions: readonly Composition[]): boolean {
  if (!xrd.spec.claimNames || !isLegacy(xrd)) return false;
  return compositions.some(({ spec }) => /claimRef|crossplane\.io\/claim-name/.test(JSON.stringify(spec)));
}
