// What `check` finds, as data. `--format json` prints it, so these names are a promise.
import type { Finding } from '../../core/findings/finding.js';
import type { DiffReport } from '../diff/report.js';
import type { CheckedVariant, VerifyFinding } from '../verify/variant-checks.js';
import type { WaivedFinding } from '../verify/waived.js';

export type StepName = 'synth' | 'validate' | 'verify' | 'diff';

export interface Step {
  readonly name: StepName;
  /** `unreadable`: it could not read its input. `skipped`: it did not run, and `summary` says why. */
  readonly status: 'passed' | 'failed' | 'unreadable' | 'skipped';
  readonly summary: string;
  readonly findings: readonly (Finding | VerifyFinding)[];
}

export interface CheckReport {
  readonly steps: readonly Step[];
  /** The variants that `verify` ran. */
  readonly verified: readonly CheckedVariant[];
  /** The variants, as `product/variant`, that were not verified again because their inputs are those of the base. */
  readonly skipped: readonly string[];
  /** The findings of the variants that ran, and of their XRDs, that a waiver names. */
  readonly waived: readonly WaivedFinding[];
  /** Undefined if the comparison could not be made. */
  readonly diff?: DiffReport;
}
