/** One thing that is wrong, as data. */
export interface Finding {
  /** Stable and in kebab case, such as `unknown-field`. */
  readonly code: string;
  readonly severity: 'error' | 'warning';
  /** A sentence that stands alone. */
  readonly message: string;
  /** From the outside in: `['database/gcp', 'server']`. */
  readonly where?: readonly string[];
  readonly field?: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  /** The smallest case that shows it: `size=small, availability=production`. */
  readonly case?: string;
  readonly found?: string;
  readonly expected?: string;
  readonly fix?: string;
}

/** What a finding says, without its place and severity. */
export type FindingText = Pick<Finding, 'code' | 'message' | 'found' | 'expected' | 'fix'>;

export function hasErrors(findings: readonly Finding[]): boolean {
  return findings.some((finding) => finding.severity === 'error');
}
