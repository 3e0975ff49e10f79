// Why a package could not be installed, or could serve no request. Nothing is simulated.
import { invalidPatches } from '../../analysis/verify/checks/patches.js';
import { misnamedCompositions, productObstacles, withoutXrd } from '../../analysis/verify/plan.js';
import { objectRefusals } from '../../apiserver/definition/crossplane-kinds.js';
import type { Finding } from '../../core/findings/finding.js';
import { duplicateKeys, type Dist, type Located } from '../../core/manifests/index.js';
import type { Composition } from '../../core/model/objects.js';
import { goTemplating, parseFailure } from '../../simulator/functions/go-templating/index.js';
import { planPipeline, selectComposition, type LoadedPlatform } from '../../simulator/index.js';

/** Crossplane installs nothing of a package in which the API server refuses one object. */
export function refusals(dist: Dist, platform: LoadedPlatform): Finding[] {
  const products = dist.xrds.flatMap((xrd) => {
    const { defaultCompositionRef, enforcedCompositionRef } = xrd.value.spec;
    // An API may leave its Compositions to another package.
    const isOpen = !defaultCompositionRef && !enforcedCompositionRef;
    return productObstacles(platform, xrd).map((it) =>
      isOpen && it.code === 'composition-missing' ? warning(it) : it,
    );
  });
  return [
    ...products,
    ...misnamedCompositions(dist.compositions),
    ...dist.compositions.flatMap((composition) => compositionRefusals(composition, platform)),
  ];
}

/** A Composition without its XRD is of use only if a Configuration that the package depends on has that XRD. */
export function strayCompositions(dist: Dist, needsConfiguration: boolean): Finding[] {
  const fix = 'Add the XRD, or a Configuration that holds it.';
  return withoutXrd(dist).map((it) => (needsConfiguration ? warning(it) : { ...it, fix }));
}

function warning(finding: Finding): Finding {
  return { ...finding, severity: 'warning' };
}

function compositionRefusals(located: Located<Composition>, platform: LoadedPlatform): Finding[] {
  const composition = located.value;
  const { name } = composition.metadata;
  const refused = objectRefusals(located, [name]);
  if (refused.length > 0) return [...duplicateKeys(located), ...refused];
  const xrd = platform.xrdOf(composition.spec.compositeTypeRef);
  const selection = xrd && selectComposition(platform, xrd, {}, name);
  const incompatible =
    selection && 'error' in selection && selection.error.code === 'composition-incompatible'
      ? [{ ...selection.error, ...located.locate(['spec', 'compositeTypeRef']) }]
      : [];
  const unparsed = planPipeline(platform, composition).steps.flatMap(({ step, fn }): Finding[] => {
    const message = fn === goTemplating ? parseFailure(step) : undefined;
    const place = located.locate(['spec', 'pipeline', composition.spec.pipeline?.indexOf(step) ?? 0]);
    return message ? [{ code: 'template-failed', severity: 'error', ...place, where: [name, step.step], message }] : [];
  });
  const patches = invalidPatches(composition).map(({ at, key, ...fault }) => ({
    ...fault,
    ...located.locate(at),
    where: [name, key ?? []].flat(),
  }));
  return [...duplicateKeys(located), ...incompatible, ...unparsed, ...patches];
}
