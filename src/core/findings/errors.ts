import type { Finding } from './finding.js';
import { formatFindings } from './text.js';

// A symbol, not instanceof: an app and the command that runs it can each load their own copy of the library.
const REPORTED = Symbol.for('cdk8s-airframe.ReportedError');

/** A failure that is written for the user, and so is shown without a stack trace. */
export abstract class ReportedError extends Error {
  readonly [REPORTED] = true;
  abstract readonly exitCode: 1 | 2;

  constructor(readonly findings: readonly Finding[]) {
    super(formatFindings(findings));
  }
}

/** Mistakes in what was checked or compiled. */
export class FindingsError extends ReportedError {
  readonly exitCode = 1;
}

export const COMPILE_ERROR = 'CompileError';

/** Mistakes that compiling the products found. Each names its own construct; the stack shows only `app.synth()`. */
export class CompileError extends FindingsError {
  override readonly name = COMPILE_ERROR;
}

/** The error for one mistake in the construct at `where`. */
export function refusal(where: readonly string[], problem: Omit<Finding, 'severity' | 'where'>): FindingsError {
  return new FindingsError([{ severity: 'error', where, ...problem }]);
}

/** Wrong usage, or input that cannot be read. */
export class InputError extends ReportedError {
  readonly exitCode = 2;

  constructor(problem: Omit<Finding, 'severity'>) {
    super([{ severity: 'error', ...problem }]);
  }
}

export function isReportedError(error: unknown): error is ReportedError {
  return typeof error === 'object' && error !== null && REPORTED in error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
