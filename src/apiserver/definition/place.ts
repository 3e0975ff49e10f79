import type { Finding } from '../../core/findings/finding.js';
import { formatPath } from '../../core/model/json.js';

export type DefinitionProblem = Pick<Finding, 'code' | 'message' | 'found' | 'expected' | 'fix'>;

/** A position in a schema or a contract, and the list that collects what is wrong there. */
export class Place {
  constructor(
    private readonly findings: Finding[],
    private readonly where: readonly string[],
    readonly field = '',
    /** The nearest field's own name. */
    readonly name = field,
  ) {}

  property(name: string): Place {
    const step = formatPath([name]);
    const field = this.field === '' || step.startsWith('[') ? `${this.field}${step}` : `${this.field}.${step}`;
    return new Place(this.findings, this.where, field, step);
  }

  /** Any item of a list, or any value of a map. */
  entry(): Place {
    return new Place(this.findings, this.where, `${this.field}[*]`, `${this.name}[*]`);
  }

  /** How many findings there are so far, anywhere. */
  get reported(): number {
    return this.findings.length;
  }

  report(problem: DefinitionProblem): void {
    this.findings.push({ severity: 'error', where: this.where, field: this.field, ...problem });
  }
}
