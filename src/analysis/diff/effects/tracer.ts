import type { Finding } from '../../../core/findings/finding.js';
import { variantName } from '../../../core/manifests/index.js';
import { jsonEqual } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import { assumedReferences, assumedValues, stepsLeftOut, type LoadedPlatform } from '../../../simulator/index.js';
import type { Snapshot } from '../snapshots/snapshot.js';
import { changedSelectable, configsGiven } from '../reach/selected-configs.js';
import type { StageResult } from '../reach/stages.js';
import { watchBranches } from '../reach/taken.js';
import type { Outcome } from '../report.js';
import type { Sides } from '../sides.js';
import { workOn, type BaseMemory } from './base-memory.js';
import { claimsOf, type Claim } from './claims.js';
import { withDistinctValues } from './distinct.js';
import type { Context } from './context.js';
import type { TracedRequest } from './group.js';
import type { RequestPair } from './requests.js';
import { Revisions } from './revisions.js';
import { runFromStart } from './run.js';
import { Redactor } from './secrets.js';
import { traceRequest, type RunOnBase } from './trace.js';

/** All that is known about one request, as plain data that can leave a thread. */
export interface Traced {
  readonly subject: TracedRequest;
  readonly outcomes: readonly Outcome[];
  /** These count only in places where no request has one of `outcomes`. */
  readonly extraOutcomes: readonly Outcome[];
  readonly claims: readonly Claim[];
  readonly warnings: readonly Finding[];
  /** Why it stays on an earlier revision, by Composition. */
  readonly holds: ReadonlyMap<string, string>;
  /** The keys of the branches that it took, without those that an earlier request of its thread took. */
  readonly branches: readonly string[];
  /** The EnvironmentConfigs that it read, if the change is to one that a selector may match. */
  readonly selected: readonly string[];
  /** Its stages by `stageKey`, if they have been compared ahead. */
  readonly stages?: ReadonlyMap<string, StageResult>;
}

const DESCRIBE_IT = 'A change to it is not followed. Add it to the requests, or to the environment file.';

export type Tracer = (pair: RequestPair) => Traced;

export function tracer(
  platforms: Sides<LoadedPlatform>,
  earlierDists: Snapshot['earlierDists'],
  memory?: BaseMemory,
): Tracer {
  const { base, head, newlyTaken } = watchBranches(platforms);
  const revisions = new Revisions(base, earlierDists);
  const onBase = workOn(base, memory);
  const runOnBase: RunOnBase = (request) =>
    onBase(
      () => JSON.stringify(request),
      (platform) => runFromStart(platform, request, revisions),
    );
  const withoutRequests = (side: LoadedPlatform): Manifest[] =>
    side.environment.filter((object) => !side.xrdOf(object));
  const isSamePlatform = jsonEqual(
    [base.compositions, base.installedFunctions, withoutRequests(base)],
    [head.compositions, head.installedFunctions, withoutRequests(head)],
  );
  const readsTheSame = jsonEqual(base.environment, head.environment);
  const selectable = changedSelectable(platforms);
  const trace: Tracer = (pair) => {
    let claims: Claim[] | undefined;
    const warnings: Finding[] = [];
    const selected: string[] = [];
    const holds = new Map<string, string>();
    const context: Context = {
      base,
      head,
      secrets: new Redactor(),
      isRequested: isSamePlatform && (readsTheSame || !jsonEqual(pair.base, pair.head)),
      claim: (live, next) => {
        claims ??= pair.derived ? [] : claimsOf(live, next);
        if (selectable.size > 0) selected.push(...(live ? configsGiven(live) : []), ...configsGiven(next));
        warnings.push(
          ...stepsLeftOut(next),
          ...assumedValues(next),
          ...(pair.derived ? [] : assumedReferences(next, DESCRIBE_IT)),
        );
      },
      warn: (warning) => warnings.push({ severity: 'warning', ...warning }),
      holdBack: (composition, reason) => holds.set(composition, reason),
    };
    const { composition, outcomes } = traceRequest(context, pair, revisions, runOnBase);
    const { kind } = (pair.base ?? pair.head) as Manifest;
    const subject = { name: pair.name, product: kind, variant: composition && variantName(composition) };
    return { subject, outcomes, extraOutcomes: [], claims: claims ?? [], warnings, holds, branches: [], selected };
  };
  return (pair) => {
    const traced = trace(pair);
    const distinct = pair.derived && withDistinctValues(base, pair);
    const extraOutcomes = distinct ? trace(distinct).outcomes : [];
    const branches = newlyTaken();
    return pair.extra
      ? { ...traced, branches, outcomes: [], extraOutcomes: [...traced.outcomes, ...extraOutcomes] }
      : { ...traced, branches, extraOutcomes };
  };
}
