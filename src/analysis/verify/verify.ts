import type { CaseSet } from '../../apiserver/cases/index.js';
import { hasErrors, type Finding } from '../../core/findings/finding.js';
import { productName, unappliedPatches, type Located } from '../../core/manifests/index.js';
import type { Composition, Xrd } from '../../core/model/objects.js';
import { missingFunctions, unfitEnvironments } from './control-plane.js';
import { compositionFaults, misnamedCompositions, productObstacles, withoutXrd } from './plan.js';
import type { CheckedVariant, VariantChecks, VariantOutcome, VerifyFinding } from './variant-checks.js';
import { WaiverUses, type WaivedFinding } from './waived.js';

export interface Verification {
  readonly findings: readonly VerifyFinding[];
  readonly waived: readonly WaivedFinding[];
  readonly checked: readonly CheckedVariant[];
}

/** Runs each variant, unless its outcome is given, and reports each cause once. */
export function verify(checks: VariantChecks, outcomes = checks.jobs.map((_, job) => checks.run(job))): Verification {
  const { platform, dist, options, policies } = checks;
  const isWhole = (options.products ?? []).length + (options.variants ?? []).length === 0;
  const general = isWhole ? [...withoutXrd(dist), ...policies.withUnknownTargets(platform)] : [];
  const { controlPlanes = [], skip = [] } = options;
  const chosen = isWhole ? dist : { ...dist, compositions: checks.jobs.map(([, composition]) => composition) };
  const waivers = new WaiverUses();
  const examined = new Set<Xrd | Composition>();
  general.push(
    ...chosen.compositions.flatMap((it) => waivers.unwaived(it, missingFunctions([it], controlPlanes))),
    ...unappliedPatches(dist.others),
    ...unfitEnvironments(chosen, controlPlanes, platform.environment),
  );
  const causes = new Map<string, { readonly finding: VerifyFinding; readonly depth: number }>();
  const checked: CheckedVariant[] = [];
  for (const { xrd, compositions } of checks.products) {
    const obstacles = productObstacles(platform, xrd);
    // Another thread may have derived the cases, and most contracts have no gap to look for.
    const isCovered = compositions.length > 0 && outcomes[checked.length]?.untried?.length === 0;
    const gaps = isCovered ? [] : gapsIn(checks.casesOf(xrd.value), xrd, obstacles);
    const faults = waivers.unwaived(xrd, [...obstacles, ...gaps]);
    examined.add(xrd.value);
    general.push(...faults, ...misnamedCompositions(compositions));
    for (const composition of compositions) {
      const outcome = outcomes[checked.length] as VariantOutcome;
      const own = waivers.unwaived(composition, compositionFaults(xrd.value, composition));
      const { row } = outcome;
      if (row.cases > 0) examined.add(composition.value);
      waivers.add(outcome.waived ?? new Map());
      // What kept a variant from running cannot be waived.
      const unwaived = row.cases > 0 ? waivers.unwaived(composition, outcome.obstacles) : outcome.obstacles;
      general.push(...own, ...unwaived);
      // Of the products that show a cause, keep the one in which it is least deeply nested.
      for (const [id, cause] of outcome.causes)
        if (cause.depth < (causes.get(id)?.depth ?? Infinity)) causes.set(id, cause);
      policies.note(`${row.product}/${row.variant}`, outcome.policies);
      checked.push({ ...row, failed: row.failed || (row.cases > 0 && hasErrors([...faults, ...own, ...unwaived])) });
    }
  }
  const { waived, findings: ofWaivers } = waivers.settle([...dist.xrds, ...dist.compositions], examined);
  const distinct = new Map([...general, ...ofWaivers].map((finding) => [JSON.stringify(finding), finding]));
  const findings = [...distinct.values(), ...[...causes.values()].map(({ finding }) => finding)];
  return {
    findings: [...findings, ...policies.withoutEffect(isWhole && skip.length === 0 && !hasErrors(findings))],
    waived,
    checked,
  };
}

/** Reports the parts of a contract for which no valid case was found. */
function gapsIn({ cases, untried, space }: CaseSet, xrd: Located<Xrd>, obstacles: readonly Finding[]): Finding[] {
  const common = { ...xrd.locate(), where: [productName(xrd.value)] };
  const isReplaced = obstacles.some(({ code, severity }) => code === 'reserved-name' && severity === 'error');
  const fix = isReplaced
    ? 'Rename the field that Crossplane replaces.'
    : 'Give the field a `default` or an `example` that its rules accept.';
  if (cases.length === 0) {
    const found = space ? space.problems(space.plainest)[0]?.message : 'No version is served and referenceable.';
    const message = 'No valid request was found for this XRD, so nothing of it was checked.';
    return [{ ...common, code: 'no-cases', severity: 'error', message, found, ...(space && { fix }) }];
  }
  if (untried.length === 0) return [];
  const message = `No valid request was found with these, so they were not checked: ${untried.join(', ')}.`;
  return [{ ...common, code: 'cases-untried', severity: 'warning', message, fix }];
}
