import type { Finding } from '../../core/findings/finding.js';
import { didYouMean } from '../../core/findings/suggest.js';
import { variantName } from '../../core/manifests/index.js';
import { VARIANT_LABEL } from '../../core/model/conventions.js';
import type { Composition } from '../../core/model/objects.js';
import type { Policy } from '../policy/types.js';
import type { LoadedPlatform } from '../../simulator/index.js';

export interface LoadedPolicy {
  readonly policy: Policy;
  readonly file: string;
}

/** A policy's position among those loaded, and whether it found something to look at. */
export type PolicyUse = readonly [position: number, looked: boolean];

/** The policies of one run, and what each has checked. A policy that cannot fail is reported. */
export class PolicySet {
  private readonly uses = new Map<number, Map<string, boolean>>();

  /** `isBorrowed`: they were found beside the products, while the Compositions come from another folder. */
  constructor(
    private readonly loaded: readonly LoadedPolicy[],
    private readonly isBorrowed = false,
  ) {}

  readonly of = (composition: Composition): Policy[] => {
    if (this.isBorrowed && composition.metadata.labels?.[VARIANT_LABEL] === undefined) return [];
    const { kind } = composition.spec.compositeTypeRef;
    return this.loaded
      .map(({ policy }) => policy)
      .filter(
        (policy) => (policy.kind ?? kind) === kind && (policy.variants?.includes(variantName(composition)) ?? true),
      );
  };

  usesIn(applied: ReadonlyMap<Policy, boolean>): PolicyUse[] {
    return Array.from(applied, ([policy, looked]) => [this.loaded.findIndex((each) => each.policy === policy), looked]);
  }

  note(variant: string, uses: readonly PolicyUse[]): void {
    for (const [at, looked] of uses)
      this.uses.set(at, (this.uses.get(at) ?? new Map<string, boolean>()).set(variant, looked));
  }

  /** Policies that name a product or a variant that is not there. */
  withUnknownTargets({ xrds, compositions }: LoadedPlatform): Finding[] {
    const kinds = xrds.map((xrd) => xrd.spec.names.kind);
    return (this.isBorrowed ? [] : this.loaded).flatMap((loaded, at, all) => {
      const { kind, variants = [] } = loaded.policy;
      if (kind !== undefined && !kinds.includes(kind)) {
        if (all.findIndex(({ policy }) => policy.kind === kind) < at) return [];
        return [unused(loaded, 'error', `No XRD defines the kind "${kind}".${didYouMean(kind, kinds)}`)];
      }
      const known = compositions
        .filter((it) => (kind ?? it.spec.compositeTypeRef.kind) === it.spec.compositeTypeRef.kind)
        .map(variantName);
      return variants
        .filter((variant) => !known.includes(variant))
        .map((variant) => unused(loaded, 'error', `There is no variant "${variant}".${didYouMean(variant, known)}`));
    });
  }

  /** Policies that found nothing to check. Only a whole, clean run shows that one never does. */
  withoutEffect(isConclusive: boolean): Finding[] {
    return (this.isBorrowed ? [] : this.loaded).flatMap((loaded, at) => {
      const uses = [...(this.uses.get(at) ?? [])];
      const blind = uses.filter(([, looked]) => !looked).map(([variant]) => variant);
      if (blind.length === uses.length && isConclusive) {
        const why = uses.length === 0 ? 'Its `when` holds for no case.' : 'No case composes a kind that it names.';
        return [unused(loaded, 'error', `It checks nothing, so it cannot fail. ${why}`)];
      }
      // A policy for every product is expected to find nothing to check in some.
      if (blind.length === 0 || loaded.policy.kind === undefined) return [];
      const fix = 'Add a check for that variant, or list the variants that it is for in `variants`.';
      return [{ ...unused(loaded, 'warning', `It checks nothing on ${blind.join(', ')}.`), fix }];
    });
  }
}

function unused({ policy, file }: LoadedPolicy, severity: Finding['severity'], text: string): Finding {
  return { code: 'policy-unused', severity, file, message: `Policy: ${policy.name}\n${text}` };
}
