import { sortedSet } from '../../../core/model/json.js';
import type { Finding } from '../../../core/findings/finding.js';
import type { Manifest } from '../../../core/model/objects.js';
import { Unread, type Filter, type ObjectId, type ObjectType, type Source } from './source.js';

export type Lookup = Manifest | 'absent' | 'unread';

/** An object that was not read, or without a name a list. */
interface Gap {
  readonly kind: string;
  readonly name?: string;
  readonly unread: Unread;
}

/** Asks a source each question once, and remembers what it could not read, so that the report can name it. */
export class Reader {
  /** Everything that was seen, to learn from it which texts are secret. */
  readonly seen: Set<Manifest>;
  readonly #objects = new Map<string, Promise<Lookup>>();
  readonly #lists = new Map<string, Promise<Manifest[] | undefined>>();
  readonly #gaps: Gap[] = [];
  readonly #remarks: Finding[] = [];

  constructor(readonly source: Source) {
    this.seen = new Set(source.contents);
  }

  get(id: ObjectId): Promise<Lookup> {
    return once(this.#objects, [id.group, id.kind, id.namespace, id.name], async () => {
      const answer = await this.source.get(id);
      if (answer === undefined) return 'absent';
      if (answer instanceof Unread) {
        this.#gaps.push({ kind: id.kind, name: id.name, unread: answer });
        return 'unread';
      }
      this.seen.add(answer);
      return answer;
    });
  }

  /** Undefined if they cannot be read. A dump's list may be incomplete, so nothing follows from what it lacks. */
  list(type: ObjectType, filter: Filter = {}): Promise<Manifest[] | undefined> {
    return once(this.#lists, [type.group, type.kind, filter], async () => {
      const answer = await this.source.list(type, filter);
      if (!(answer instanceof Unread)) return answer;
      this.#gaps.push({ kind: type.kind, unread: answer });
      return undefined;
    });
  }

  /** Notes something else that the report leaves out. */
  remark(code: string, message: string, found?: string): void {
    if (this.#remarks.some((remark) => remark.message === message)) return;
    this.#remarks.push({ code, severity: 'warning', message, found });
  }

  /** What was not read or not worked out, with one finding for each reason. */
  omissions(): Finding[] {
    const because = (why: Unread['why']): Gap[] => this.#gaps.filter(({ unread }) => unread.why === why);
    const [forbidden, lacking, failed] = [because('forbidden'), because('not-in-dump'), because('failed')];
    const findings: Omit<Finding, 'severity'>[] = [];
    if (forbidden.length > 0) {
      const permissions = sortedSet(forbidden.map(({ unread }) => unread.detail));
      findings.push({ code: 'permission-missing', message: `You may not ${permissions.join(', ')}.` });
    }
    if (lacking.length > 0) {
      findings.push({ code: 'not-in-dump', message: `The dump lacks these, which may exist: ${listed(lacking)}.` });
    }
    for (const found of sortedSet(failed.map(({ unread }) => unread.detail))) {
      const message = `kubectl failed to read ${listed(failed.filter(({ unread }) => unread.detail === found))}.`;
      findings.push({ code: 'not-read', message, found });
    }
    const remarks = this.#remarks.toSorted((left, right) => (left.message < right.message ? -1 : 1));
    return [...findings.map((finding): Finding => ({ ...finding, severity: 'warning' })), ...remarks];
  }
}

function once<T>(known: Map<string, T>, question: unknown, ask: () => T): T {
  const key = JSON.stringify(question);
  const answer = known.get(key) ?? ask();
  known.set(key, answer);
  return answer;
}

function listed(gaps: readonly Gap[]): string {
  const parts = sortedSet(gaps.map(({ kind }) => kind)).map((kind) => {
    const names = gaps.filter((gap) => gap.kind === kind).map(({ name }) => name);
    if (names.includes(undefined)) return `any ${kind}`;
    return names.length === 1 ? `${kind} ${names[0]}` : `${names.length} of kind ${kind}`;
  });
  return parts.join(', ');
}
