import type { CaseSet } from '../../apiserver/cases/index.js';
import { hasErrors, type Finding } from '../../core/findings/finding.js';
import { productName, type Dist, type Located } from '../../core/manifests/index.js';
import type { Xrd } from '../../core/model/objects.js';
import type { LoadedPlatform } from '../../simulator/index.js';
import { misnamedCompositions, productObstacles, withoutXrd } from './plan.js';
import {
  VariantChecks,
  type CheckedVariant,
  type VariantOutcome,
  type VerifyFinding,
  type VerifyOptions,
} from './variant-checks.js';

export interface Verification {
  readonly findings: readonly VerifyFinding[];
  readonly checked: readonly CheckedVariant[];
}

/** Runs every case of every product on each of its variants. */
export function verify(platform: LoadedPlatform, dist: Dist, options: VerifyOptions = {}): Verification {
  const checks = new VariantChecks(platform, dist, options);
  return conclude(
    checks,
    checks.jobs.map((_, job) => checks.run(job)),
  );
}

/** Puts together what the variants showed, in the order of their jobs, and reports each cause once. */
export function conclude(checks: VariantChecks, outcomes: readonly VariantOutcome[]): Verification {
  const { platform, dist, options, policies } = checks;
  const isWhole = (options.products ?? []).length + (options.variants ?? []).length === 0;
  const general = isWhole ? [...withoutXrd(dist), ...policies.misdirected(platform)] : [];
  const causes = new Map<string, { readonly finding: VerifyFinding; readonly depth: number }>();
  const checked: CheckedVariant[] = [];
  for (const { xrd, compositions } of checks.products) {
    const faults = [...productObstacles(platform, xrd), ...gapsIn(checks.casesOf(xrd.value), xrd)];
    general.push(...faults, ...misnamedCompositions(compositions));
    for (const outcome of outcomes.slice(checked.length, checked.length + compositions.length)) {
      const { row } = outcome;
      general.push(...outcome.obstacles);
      // The product whose fault it is tells it best.
      for (const [id, cause] of outcome.causes)
        if (cause.depth < (causes.get(id)?.depth ?? Infinity)) causes.set(id, cause);
      policies.note(`${row.product}/${row.variant}`, outcome.policies);
      checked.push({ ...row, failed: row.failed || (row.cases > 0 && hasErrors(faults)) });
    }
  }
  const distinct = new Map(general.map((finding) => [JSON.stringify(finding), finding]));
  const findings = [...distinct.values(), ...[...causes.values()].map(({ finding }) => finding)];
  return { findings: [...findings, ...policies.idle(isWhole && !hasErrors(findings))], checked };
}

/** What the cases leave out is said, never passed over. */
function gapsIn({ cases, untried, space }: CaseSet, xrd: Located<Xrd>): Finding[] {
  const common = { ...xrd.locate(), where: [productName(xrd.value)] };
  const fix = 'Give the field a `default` or an `example` that its rules accept.';
  if (cases.length === 0) {
    const found = space ? space.problems(space.plainest)[0]?.message : 'No version is served and referenceable.';
    const message = 'No valid request was found for this XRD, so nothing of it was checked.';
    return [{ ...common, code: 'no-cases', severity: 'error', message, found, ...(space && { fix }) }];
  }
  if (untried.length === 0) return [];
  const message = `No valid request was found with these, so they were not checked: ${untried.join(', ')}.`;
  return [{ ...common, code: 'cases-untried', severity: 'warning', message, fix }];
}
