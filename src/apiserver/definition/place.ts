import type { Finding, FindingText } from '../../core/findings/finding.js';
import { formatPath } from '../../core/model/json.js';

/** What the API server does with a CRD that has a problem. Airframe asks more of a contract than the server does. */
export type ServerVerdict = 'refuses' | 'accepts' | 'unknown';

/** A position in a schema or a contract, and the list that collects what is wrong there. */
export class Place {
  constructor(
    private readonly findings: Finding[],
    private readonly where: readonly string[],
    readonly field = '',
    /** Leaves out the problems that the API server accepts, and makes warnings of those that it may accept. */
    private readonly asServer = false,
    /** The nearest field's own name. */
    readonly name = field,
  ) {}

  property(name: string): Place {
    const step = formatPath([name]);
    const field = this.field === '' || step.startsWith('[') ? `${this.field}${step}` : `${this.field}.${step}`;
    return new Place(this.findings, this.where, field, this.asServer, step);
  }

  /** Any item of a list, or any value of a map. */
  entry(): Place {
    return new Place(this.findings, this.where, `${this.field}[*]`, this.asServer, `${this.name}[*]`);
  }

  /** How many findings there are so far, anywhere. */
  get reported(): number {
    return this.findings.length;
  }

  report(problem: FindingText, verdict: ServerVerdict = 'refuses'): void {
    if (this.asServer && verdict === 'accepts') return;
    const severity = this.asServer && verdict === 'unknown' ? 'warning' : 'error';
    this.findings.push({ severity, where: this.where, field: this.field, ...problem });
  }
}
