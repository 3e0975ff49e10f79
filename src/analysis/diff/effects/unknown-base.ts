import { jsonEqual } from '../../../core/model/json.js';
import type { Composition, Manifest } from '../../../core/model/objects.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import type { Outcome } from '../report.js';
import { compositionIfNew } from './binding.js';
import type { Context } from './context.js';
import { FAILURES } from './failures.js';
import type { RequestPair } from './requests.js';
import { refusalAsNew, type Failure } from './run.js';
import type { Trace } from './trace.js';

const isUnsupported = (code: string): boolean => code.startsWith('unsupported-');

/** Mode Resources has no steps, so its failures name none. */
const withoutStep = ({ message }: Failure): string =>
  message.replace(/pipeline step ".*?" returned a fatal result: /, '');

export function failed({ secrets }: Context, what: string, { code, message }: Failure): Outcome {
  const failure = `${what}: ${secrets.text(message)}`;
  // Crossplane can run what Airframe cannot, so that is no failure.
  if (isUnsupported(code)) {
    return {
      grade: 'undecided',
      risky: true,
      message: `What happens is unknown, because Airframe cannot run the changed Composition: ${secrets.text(message)}`,
      fix: 'Compare the two with `crossplane render`. If the step leaves composed resources alone, declare it harmless.',
      formerFailure: failure,
    };
  }
  return { grade: 'failed', risky: true, message: failure };
}

/** What can still be said about a request that does not run on the base. */
export function withoutLiveState(
  context: Context,
  { base: before, head: after, derived }: RequestPair,
  failure: Failure,
  create: (request: Manifest) => Trace | Failure,
): Trace {
  const why = context.secrets.text(failure.message);
  if (!after)
    return {
      outcomes: [
        { grade: 'deleted', risky: true, message: `The request is removed. What it composes is unknown: ${why}` },
      ],
    };
  const creation = create(after);
  const [old, next] = [context.base, context.head].map((platform) =>
    compositionsInvolved(platform, after, failure).map((it) => (isUnsupported(failure.code) ? it : it.spec)),
  );
  if (!('outcomes' in creation)) {
    // It can fail for a reason that the change has no part in, such as a nested request with several Compositions.
    const isStuckAlike =
      (failure.nested === true || failure.code !== 'template-failed') &&
      !isUnsupported(failure.code) &&
      withoutStep(creation) === withoutStep(failure);
    // A derived request can have a value that no map of patches has. A template words that failure in another way.
    const isUnmapped =
      derived === true &&
      failure.code === 'patch-failed' &&
      ['patch-failed', 'template-failed'].includes(creation.code);
    const unchanged =
      isUnmapped ||
      (derived === true && isStuckAlike) ||
      (creation.message === failure.message && jsonEqual([before, old], [after, next]));
    const inputsOn = (platform: LoadedPlatform): unknown => [platform.environment, platform.xrdOf(after)?.spec];
    const mayDiffer = isUnsupported(failure.code) && !jsonEqual(inputsOn(context.base), inputsOn(context.head));
    if (!unchanged || mayDiffer || refusalAsNew(context.head, after)) {
      return { outcomes: [failed(context, FAILURES.still, creation)] };
    }
    context.warn({
      code: 'not-compared',
      message: `An unchanged ${after.kind} ${isUnsupported(failure.code) ? 'cannot be run' : 'fails'} both before and after the change: ${why}`,
    });
    return { outcomes: [] };
  }
  if (isUnsupported(failure.code)) {
    const message = `What is live is unknown, because Airframe cannot run the base: ${why}`;
    return {
      outcomes: [{ grade: 'undecided', risky: true, message, fix: 'Compare the two with `crossplane render`.' }],
    };
  }
  const message = `A ${after.kind} fails on the base, so its resources count as new: ${why}`;
  if (context.base.xrdOf(after)) context.warn({ code: 'base-failed', message });
  return creation;
}

/** The Compositions that a failing request may depend on. */
function compositionsInvolved(
  platform: LoadedPlatform,
  request: Manifest,
  { nested }: Failure,
): readonly Composition[] {
  if (nested) return platform.compositions;
  const [xrd, name] = [platform.xrdOf(request), compositionIfNew(platform, request)];
  return xrd ? platform.compositionsOf(xrd).filter(({ metadata }) => name === undefined || metadata.name === name) : [];
}
