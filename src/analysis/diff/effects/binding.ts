import { CHANNEL_LABEL, STABLE_CHANNEL } from '../../../core/model/conventions.js';
import { jsonEqual, valueAt, type Json } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import { selectComposition, type LoadedPlatform, type Simulation } from '../../../simulator/index.js';
import type { Outcome } from '../report.js';
import type { Context } from './context.js';
import { unknownRevision } from './run.js';

/** One of Crossplane's own fields, which a v1 request keeps directly under `spec`. */
function crossplaneField(request: Manifest, ...path: string[]): Json | undefined {
  return valueAt(request, ['spec', 'crossplane', ...path]) ?? valueAt(request, ['spec', ...path]);
}

/** The Composition that Crossplane would choose for the request if it were new. */
export function compositionIfNew(platform: LoadedPlatform, request: Manifest): string | undefined {
  const xrd = platform.xrdOf(request);
  const choice = xrd && selectComposition(platform, xrd, request);
  return choice && 'composition' in choice ? choice.composition.metadata.name : undefined;
}

/** Reports a live request that moves to another Composition or revision, and a selector edit that Crossplane ignores. */
export function bindingOutcomes(
  context: Context,
  [live, next]: readonly [Simulation, Simulation],
  [before, after]: readonly [Manifest, Manifest],
): Outcome[] {
  const [from, to] = [live.composition?.metadata.name, next.composition?.metadata.name];
  if (from !== to) {
    const message = 'It moves to another Composition, and nothing carries its data over.';
    const fix = 'Create a new request on the other variant, migrate, then remove this one.';
    return [{ grade: 'moved', risky: true, field: 'Composition', from, to, message, fix }];
  }
  const [pinned, repinned] = [before, after].map((request) =>
    crossplaneField(request, 'compositionRevisionRef', 'name'),
  );
  if (repinned !== undefined && repinned !== pinned) {
    const message = 'Revisions are named in the cluster, so Git does not say what this one holds.';
    return [{ grade: 'undecided', risky: true, field: 'compositionRevisionRef', from: pinned, to: repinned, message }];
  }
  noteHeldBack(context, next);
  const [old, edited] = [before, after].map((request) =>
    crossplaneField(request, 'compositionSelector', 'matchLabels'),
  );
  if ((old ?? edited) === undefined || compositionIfNew(context.head, after) === from) return [];
  if (jsonEqual(old, edited)) return compositionIfNew(context.base, before) === from ? [lostSelection(old, from)] : [];
  const message = `Crossplane reads the selector only once. The request stays on ${from}, but moves without its data if it is ever created again, as after a rebuild of the control plane.`;
  const fix = 'Undo the edit; or, to move the request and lose its resources, set compositionRef.';
  // It blocks: Git would no longer say which variant is live, so later reports and a rebuild would both go wrong.
  return [{ grade: 'ignored', risky: true, field: 'compositionSelector', from: old, to: edited, message, fix }];
}

function lostSelection(labels: Json | undefined, composition: string | undefined): Outcome {
  const message = `Its compositionSelector ${JSON.stringify(labels)} no longer finds ${composition} alone. The request stays there, but gets another Composition or none if it is ever created again, as after a rebuild of the control plane.`;
  const fix = 'Keep the labels that requests select by, or give the request a compositionRef.';
  return { grade: 'ignored', risky: true, message, fix };
}

/** Reports a request whose live revision the base does not hold, as happens during a rollout to another channel. */
export function revisionOutcomes(context: Context, live: Simulation, next: Simulation): Outcome[] {
  const name = unknownRevision(live);
  if (name === undefined) return [];
  const fix = 'Give as --base a Git revision with its history, or the last state in which the channel was current.';
  // Between rollouts, a request that is left on another channel runs what was last promoted.
  const channel = context.base.compositions.find(({ metadata }) => metadata.name === name)?.metadata.labels?.[
    CHANNEL_LABEL
  ];
  const plausible = channel === STABLE_CHANNEL && crossplaneField(live.request, 'compositionUpdatePolicy') !== 'Manual';
  if (unknownRevision(next) === undefined && !plausible) {
    const message = `It takes the newest revision of ${name}, and the base does not hold the revision that it runs today.`;
    return [{ grade: 'undecided', risky: true, message, fix }];
  }
  const message = `Some requests run a revision of ${name} that the base does not hold. The base's Composition stands in for it.`;
  context.warn({ code: 'revision-assumed', message, fix });
  return [];
}

function noteHeldBack(context: Context, { last, request }: Simulation): void {
  const ran = last?.composition;
  const newest = context.head.compositions.find(({ metadata }) => metadata.name === ran?.metadata.name);
  if (!ran || !newest || jsonEqual([ran.spec, ran.metadata.labels], [newest.spec, newest.metadata.labels])) return;
  const channel = newest.metadata.labels?.[CHANNEL_LABEL];
  const reason =
    crossplaneField(request, 'compositionUpdatePolicy') === 'Manual'
      ? 'by compositionUpdatePolicy: Manual'
      : `because the change goes to ${channel === undefined ? 'revisions with other labels' : `the channel ${channel}`}`;
  context.holdBack(ran.metadata.name, reason);
}
