// Sets aside the findings that a waiver names, and reports the waivers that name none or several.
import type { Finding } from '../../core/findings/finding.js';
import { isWaivedBy, waiversOf, type Waiver } from '../../core/findings/waivers.js';
import type { Located } from '../../core/manifests/index.js';
import { WAIVERS_ANNOTATION } from '../../core/model/conventions.js';
import type { Composition, Xrd } from '../../core/model/objects.js';

type Owner = Xrd | Composition;

export interface WaivedFinding extends Finding {
  readonly reason: string;
}

export function describeWaived({ code, where = [], field, reason }: WaivedFinding): string {
  return `Waived ${code} at ${[...where, ...(field ? [field] : [])].join(' › ')}: ${reason}`;
}

/** A finding that a waiver names. */
export interface WaiverUse {
  readonly finding: Finding;
  readonly reason: string;
  /** Which waiver of which object. */
  readonly waiver: string;
  /** The resource and the field, without what differs between cases. */
  readonly place: string;
}

const PARSED = new WeakMap<Owner, readonly Waiver[]>();

function waiverId({ kind, metadata }: Owner, at: number): string {
  return `${kind} ${metadata.name} ${at}`;
}

export function waiverUse(
  owner: Owner,
  finding: Finding,
  key?: string,
  place = finding.field ?? '',
): WaiverUse | undefined {
  if (!PARSED.has(owner)) PARSED.set(owner, waiversOf(owner));
  const waivers = PARSED.get(owner) ?? [];
  const at = waivers.findIndex((waiver) => isWaivedBy(waiver, finding, key));
  const { reason } = waivers[at] ?? {};
  return reason === undefined ? undefined : { finding, reason, waiver: waiverId(owner, at), place };
}

/** The uses of waivers in one run. */
export class WaiverUses {
  readonly #byCause = new Map<string, WaiverUse>();

  add(uses: ReadonlyMap<string, WaiverUse>): void {
    for (const [cause, use] of uses) if (!this.#byCause.has(cause)) this.#byCause.set(cause, use);
  }

  /** The findings about an XRD or a Composition itself that it does not waive. */
  unwaived({ value }: Located<Owner>, findings: readonly Finding[]): Finding[] {
    return findings.filter((finding) => {
      const use = waiverUse(value, finding);
      if (use) this.#byCause.set(JSON.stringify(finding), use);
      return !use;
    });
  }

  /** What is waived, and what is wrong with the waivers. Only those of a `checked` object can be seen to be stale. */
  settle(
    all: readonly Located<Owner>[],
    checked: ReadonlySet<Owner>,
  ): { waived: WaivedFinding[]; findings: Finding[] } {
    const [waived, findings]: [WaivedFinding[], Finding[]] = [[], []];
    for (const owner of all) {
      for (const [at, { code, resource, field }] of waiversOf(owner.value).entries()) {
        const uses = [...this.#byCause.values()].filter(({ waiver }) => waiver === waiverId(owner.value, at));
        const about = {
          ...owner.locate(['metadata', 'annotations', WAIVERS_ANNOTATION]),
          where: [owner.value.metadata.name, ...(resource === undefined ? [] : [resource])],
          ...(field !== undefined && { field }),
        };
        if (new Set(uses.map(({ place }) => place)).size < uses.length) {
          const message = `This waiver of ${code} fits several findings at one place, so it waives none.`;
          const fix = "Give each finding a waiver of its own, with a part of the finding's message as `message`.";
          findings.push({ code: 'invalid-waiver', severity: 'error', ...about, message, fix });
          findings.push(...uses.map(({ finding }) => finding));
        } else if (uses.length === 0 && checked.has(owner.value)) {
          const message = `This waiver of ${code} matches no finding.`;
          const fix = 'Remove it, or give it exactly the code, the resource and the field of the finding.';
          findings.push({ code: 'stale-waiver', severity: 'warning', ...about, message, fix });
        } else waived.push(...uses.map(({ finding, reason }) => ({ ...finding, reason })));
      }
    }
    return { waived, findings };
  }
}
