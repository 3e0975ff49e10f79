import type { Finding } from '../../../core/findings/finding.js';
import { variantName } from '../../../core/manifests/index.js';
import type { Manifest } from '../../../core/model/objects.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import type { Base } from '../base/base.js';
import type { Outcome } from '../report.js';
import type { Sides } from '../sides.js';
import type { Context } from './context.js';
import type { TracedRequest } from './group.js';
import type { RequestPair } from './requests.js';
import { Revisions } from './revisions.js';
import { Redactor } from './secrets.js';
import { traceRequest } from './trace.js';

/** All that is known about one request, as plain data that can leave a thread. */
export interface Traced {
  readonly subject: TracedRequest;
  readonly outcomes: readonly Outcome[];
  readonly warnings: readonly Finding[];
  /** Why it stays on an earlier revision, by Composition. */
  readonly holds: ReadonlyMap<string, string>;
}

export type Tracer = (pair: RequestPair) => Traced;

export function tracer({ base, head }: Sides<LoadedPlatform>, earlierDists: Base['earlierDists']): Tracer {
  const revisions = new Revisions(base, earlierDists);
  return (pair) => {
    const warnings: Finding[] = [];
    const holds = new Map<string, string>();
    const context: Context = {
      base,
      head,
      secrets: new Redactor(),
      warn: (warning) => warnings.push({ severity: 'warning', ...warning }),
      holdBack: (composition, reason) => holds.set(composition, reason),
    };
    const { composition, outcomes } = traceRequest(context, pair, revisions);
    const { kind } = (pair.base ?? pair.head) as Manifest;
    const subject = { name: pair.name, product: kind, variant: composition && variantName(composition) };
    return { subject, outcomes, warnings, holds };
  };
}
