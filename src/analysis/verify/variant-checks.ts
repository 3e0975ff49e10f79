import { casesOf, type CaseSet, type Coverage } from '../../apiserver/cases/index.js';
import { leadingCases } from '../../apiserver/cases/leading.js';
import { hasErrors, type Finding } from '../../core/findings/finding.js';
import { productName, variantName, type Dist, type Document, type Located } from '../../core/manifests/index.js';
import type { Composition, Manifest, Xrd } from '../../core/model/objects.js';
import type { LoadedPlatform } from '../../simulator/index.js';
import { withCrossplaneField } from '../../simulator/reconcile/crossplane-fields.js';
import { readsClaim } from '../shared/claims.js';
import { invalidPatches, patchFaults, type PatchFault } from './checks/patches.js';
import type { InstalledObjects } from './control-plane.js';
import { select, variantObstacles, type Filter, type PlannedProduct } from './plan.js';
import { PolicySet, type PolicyUse } from './policy-set.js';
import { NO_BRANCHES, type BranchCoverage } from './reach.js';
import { verifyVariant, type DetectedCause } from './variant.js';
import type { WaiverUse } from './waived.js';

export interface VerifyOptions extends Filter {
  readonly policies?: PolicySet;
  /** What the clusters install. Without any, references to functions and provider configs are not checked. */
  readonly controlPlanes?: readonly InstalledObjects[];
  /** The requests that the repository holds. Those that reach a further branch become cases. */
  readonly realRequests?: () => readonly Document[];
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
  /** The cases that took the branches of an earlier one, and whose only fault was the loss of every status. */
  readonly repeats: number;
  readonly coverage: Coverage;
  readonly branches: BranchCoverage;
  readonly reconciles: number;
  readonly policies: number;
  readonly failed: boolean;
}

/** All that one variant showed, as plain data that can leave a thread. */
export interface VariantOutcome {
  readonly row: CheckedVariant;
  readonly obstacles: readonly Finding[];
  /** What no case of its contract holds. It is absent if the variant was not run. */
  readonly untried?: readonly string[];
  /** `depth` counts the nested requests between the product and the fault. */
  readonly causes: ReadonlyMap<string, { readonly finding: VerifyFinding; readonly depth: number }>;
  readonly waived?: ReadonlyMap<string, WaiverUse>;
  readonly policies: readonly PolicyUse[];
}

/** The variants that a run checks, each a job of its own. */
export class VariantChecks {
  readonly products: readonly PlannedProduct[];
  readonly jobs: readonly (readonly [Xrd, Located<Composition>])[];
  readonly policies: PolicySet;
  readonly #cases = new Map<Xrd, CaseSet>();
  readonly #bare: LoadedPlatform;

  constructor(
    readonly platform: LoadedPlatform,
    readonly dist: Dist,
    readonly options: VerifyOptions,
  ) {
    this.#bare = platform.with({ environment: [] });
    this.policies = options.policies ?? new PolicySet([]);
    this.products = select(dist, options);
    this.jobs = this.products.flatMap((product) =>
      product.compositions.map((each) => [product.xrd.value, each] as const),
    );
  }

  casesOf(xrd: Xrd): CaseSet {
    const cases =
      this.#cases.get(xrd) ??
      casesOf(xrd, { limit: this.options.maxCases, asClaim: readsClaim(xrd, this.platform.compositionsOf(xrd)) });
    this.#cases.set(xrd, cases);
    return cases;
  }

  run(job: number): VariantOutcome {
    const { platform, policies } = this;
    const { thorough = false, onProgress } = this.options;
    const [xrd, located] = this.jobs[job] as (typeof this.jobs)[number];
    const { cases, coverage, space, untried } = this.casesOf(xrd);
    const composition = located.value;
    const row = { product: productName(xrd), variant: variantName(composition), coverage };
    const name = `${row.product}/${row.variant}`;
    const placed = ({ at, key, ...fault }: PatchFault): Finding => ({
      ...fault,
      ...located.locate(at),
      where: key === undefined ? [name] : [name, key],
    });
    const found = [...variantObstacles(platform, xrd, located, name), ...invalidPatches(composition).map(placed)];
    const isShadowed = found[0]?.code === 'composition-enforced';
    const obstacles = found.map((it) => (isShadowed ? { ...it, severity: 'warning' as const } : it));
    obstacles.push(...patchFaults(platform, composition).map(placed));
    if (hasErrors(found) || !space || cases.length === 0) {
      const counts = { cases: 0, inFull: 0, repeats: 0, branches: NO_BRANCHES, reconciles: 0, policies: 0 };
      return { row: { ...row, ...counts, failed: !isShadowed }, obstacles, causes: new Map(), policies: [] };
    }
    const subject = {
      platform,
      bare: this.#bare,
      xrd,
      composition,
      name,
      space,
      trials: cases.length * platform.compositionsOf(xrd).length,
      isPairwise: coverage === 'pairwise' && !thorough,
      isThorough: thorough,
      realRequests: this.options.realRequests ?? (() => []),
      policies: policies.of,
      controlPlanes: this.options.controlPlanes ?? [],
    };
    const leading = thorough ? new Set(cases) : leadingCases(space, cases);
    const result = verifyVariant(subject, cases, leading, (done) =>
      onProgress?.(`${name}: case ${done + 1} of ${cases.length}`),
    );
    const { inFull, repeats, branches, reconciles, appliedPolicies } = result;
    const causes = new Map(
      [...result.causes]
        .filter(([id, { finding }]) => !isFoundInPatch(platform, id, finding))
        .map(([id, cause]) => [id, { finding: replayable(platform, xrd, located, cause), depth: cause.depth }]),
    );
    const failed = hasErrors(Array.from(causes.values(), ({ finding }) => finding));
    const counts = { cases: result.cases, inFull, repeats, branches, reconciles, policies: appliedPolicies.size };
    return {
      row: { ...row, ...counts, failed },
      obstacles,
      untried,
      causes,
      waived: result.waived,
      policies: policies.usesIn(appliedPolicies),
    };
  }
}

/** Whether a case only shows again what is reported at the line of a patch. A cause's id starts with its Composition. */
function isFoundInPatch(platform: LoadedPlatform, id: string, { code, field }: Finding): boolean {
  const composition = platform.compositions.find(({ metadata }) => id.startsWith(`${metadata.name} `));
  const plain = (text = ''): string => text.replace(/\[\d+\]/g, '[0]');
  const isSame = (fault: PatchFault): boolean => fault.code === code && plain(fault.field) === plain(field);
  return composition !== undefined && field !== undefined && patchFaults(platform, composition).some(isSame);
}

function replayable(
  platform: LoadedPlatform,
  xrd: Xrd,
  located: Located<Composition>,
  cause: DetectedCause,
): VerifyFinding {
  const { name } = located.value.metadata;
  const selecting = (request: Manifest): Manifest =>
    platform.compositionsOf(xrd).length > 1 ? withCrossplaneField(xrd, request, 'compositionRef', { name }) : request;
  const { file, line } = located.locate(['metadata', 'name']);
  const { finding, given, update } = cause;
  return { ...finding, file, line, request: selecting(given.request), ...(update && { update: selecting(update) }) };
}
