import { casesOf, type CaseSet, type Coverage } from '../cases/index.js';
import { leadingCases } from '../cases/leading.js';
import { hasErrors, type Finding } from '../findings/finding.js';
import { productName, variantName, type Dist, type Located } from '../manifests/index.js';
import type { Composition, Manifest, Xrd } from '../model/objects.js';
import { LoadedPlatform } from '../simulate/index.js';
import { withMachinery } from '../simulate/machinery.js';
import { misnamedCompositions, productObstacles, select, variantObstacles, withoutXrd, type Filter } from './plan.js';
import { PolicySet } from './policy-set.js';
import { verifyVariant, type Witnessed } from './variant.js';

export interface VerifyOptions extends Filter {
  readonly policies?: PolicySet;
  /** The most combinations to try for one product before falling back on pairs. */
  readonly maxCases?: number;
  /** Tries every case in full, however many there are. */
  readonly thorough?: boolean;
  readonly onProgress?: (text: string) => void;
}

export interface VerifyFinding extends Finding {
  /** The smallest request that shows it. It selects its variant, so `render` replays it as it is. */
  readonly request?: Manifest;
  /** The request after the update that shows it. */
  readonly update?: Manifest;
}

export interface CheckedVariant {
  readonly product: string;
  readonly variant: string;
  /** 0 if it could not be run. */
  readonly cases: number;
  /** The cases that had each fault on each resource by itself. */
  readonly inFull: number;
  readonly coverage: Coverage;
  readonly reconciles: number;
  readonly policies: number;
  readonly failed: boolean;
}

export interface Verification {
  readonly findings: readonly VerifyFinding[];
  readonly checked: readonly CheckedVariant[];
}

/** Runs every case of every product on each of its variants. */
export function verify(platform: LoadedPlatform, dist: Dist, options: VerifyOptions = {}): Verification {
  const { policies = new PolicySet([]), thorough = false, onProgress } = options;
  const isWhole = (options.products ?? []).length + (options.variants ?? []).length === 0;
  const { xrds, compositions, schemas } = platform;
  const bare = new LoadedPlatform({ xrds, compositions, schemas });
  const general = isWhole ? [...withoutXrd(dist), ...policies.misdirected(platform)] : [];
  const causes = new Map<string, { readonly finding: VerifyFinding; readonly depth: number }>();
  const checked: CheckedVariant[] = [];

  for (const planned of select(dist, options)) {
    const xrd = planned.xrd.value;
    const product = productName(xrd);
    const caseSet = casesOf(xrd, { limit: options.maxCases });
    const { cases, coverage, space } = caseSet;
    const faults = [...productObstacles(platform, planned.xrd), ...gapsIn(caseSet, planned.xrd)];
    general.push(...faults);
    general.push(...misnamedCompositions(planned.compositions));
    for (const located of planned.compositions) {
      const composition = located.value;
      const row = { product, variant: variantName(composition), coverage };
      const name = `${product}/${row.variant}`;
      const obstacles = variantObstacles(platform, xrd, located, name);
      const isShadowed = obstacles[0]?.code === 'composition-enforced';
      general.push(...obstacles.map((it) => (isShadowed ? { ...it, severity: 'warning' as const } : it)));
      if (hasErrors(obstacles) || !space || cases.length === 0) {
        checked.push({ ...row, cases: 0, inFull: 0, reconciles: 0, policies: 0, failed: !isShadowed });
        continue;
      }
      const isPairwise = coverage === 'pairwise' && !thorough;
      const leading = thorough ? new Set(cases) : leadingCases(space, cases);
      const subject = {
        platform,
        bare,
        xrd,
        composition,
        name,
        space,
        trials: cases.length * platform.compositionsOf(xrd).length,
        isPairwise,
        policies: policies.of,
      };
      const result = verifyVariant(subject, cases, leading, (done) =>
        onProgress?.(`${name}: case ${done + 1} of ${cases.length}`),
      );
      const found = [...result.causes].map(([id, cause]) => {
        const finding = replayable(platform, xrd, located, cause);
        // The product whose fault it is tells it best.
        if (cause.depth < (causes.get(id)?.depth ?? Infinity)) causes.set(id, { finding, depth: cause.depth });
        return finding;
      });
      policies.note(name, result.appliedPolicies);
      const counts = {
        cases: cases.length,
        inFull: result.inFull,
        reconciles: result.reconciles,
        policies: result.appliedPolicies.size,
      };
      checked.push({ ...row, ...counts, failed: hasErrors([...faults, ...found]) });
    }
  }
  const distinct = new Map(general.map((finding) => [JSON.stringify(finding), finding]));
  const findings = [...distinct.values(), ...[...causes.values()].map(({ finding }) => finding)];
  return { findings: [...findings, ...policies.idle(isWhole && !hasErrors(findings))], checked };
}

function replayable(
  platform: LoadedPlatform,
  xrd: Xrd,
  located: Located<Composition>,
  cause: Witnessed,
): VerifyFinding {
  const { name } = located.value.metadata;
  const selecting = (request: Manifest): Manifest =>
    platform.compositionsOf(xrd).length > 1 ? withMachinery(xrd, request, 'compositionRef', { name }) : request;
  const { file, line } = located.locate(['metadata', 'name']);
  const { finding, given, update } = cause;
  return { ...finding, file, line, request: selecting(given.request), ...(update && { update: selecting(update) }) };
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
