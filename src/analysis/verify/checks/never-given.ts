// Reads of something that Crossplane never puts into a function's request.
import { didYouMean } from '../../../core/findings/suggest.js';
import { scopeOf } from '../../../apiserver/schema/index.js';
import { formatPath, type FieldPath } from '../../../core/model/json.js';
import type { PipelineStep } from '../../../core/model/objects.js';
import { autoReady } from '../../../simulator/functions/auto-ready.js';
import { goTemplating } from '../../../simulator/functions/go-templating/index.js';
import type { Member, StepRun } from '../../../simulator/index.js';
import type { Trial } from '../trial.js';

const REQUEST_FIELDS =
  'meta observed desired input context credentials requiredResources extraResources requiredSchemas'.split(' ');
const STATE_FIELDS = ['composite', 'resources'];
const ENTRY_FIELDS = {
  observed: ['resource', 'connectionDetails'],
  desired: ['resource', 'connectionDetails', 'ready'],
};
const FROM_OBSERVED = 'Read it under .observed instead.';

/** How many steps of the path to show, why nothing is there, and what to do. */
type Absence = readonly [length: number, reason: string, fix?: string];

interface Reader {
  readonly step: PipelineStep;
  readonly earlier: readonly PipelineStep[];
  readonly isLegacy: boolean;
}

export function checkNeverGiven(trial: Trial, member: Member, { step }: StepRun, misses: readonly FieldPath[]): void {
  const { composition, platform, request } = member.simulation;
  if (!goTemplating.recognises(step)) return;
  const pipeline = composition?.spec.pipeline ?? [];
  const xrd = platform.xrdOf(request);
  const earlier = pipeline.slice(
    0,
    pipeline.findIndex((it) => it.step === step.step),
  );
  const reader = { step, earlier, isLegacy: !xrd || scopeOf(xrd) === 'LegacyCluster' };
  for (const miss of misses) {
    const [length, reason, fix] = absenceOf(miss.map(String), reader) ?? [];
    if (reason === undefined) continue;
    const path = miss.slice(0, length);
    const message = `Step "${step.step}" reads this, but never gets it: ${reason}`;
    trial.report({ code: 'unknown-read', path, message, fix, cause: trial.pattern(formatPath(path)) }, member);
  }
}

function absenceOf(path: readonly string[], reader: Reader): Absence | undefined {
  const [root = '', name] = path;
  const { step, earlier } = reader;
  if (root === 'observed' || root === 'desired') return absentInState(root, path, reader);
  // A template can add keys to its own input with `set`.
  if (!REQUEST_FIELDS.includes(root))
    return mentions(step, `\\"${root}\\"`) && mentions(step, 'set ') ? undefined : noField(path, 0, REQUEST_FIELDS);
  if (name === undefined) return undefined;
  if (root === 'requiredResources' || root === 'extraResources') {
    const names = (step.requirements?.requiredResources ?? []).map(({ requirementName }) => requirementName);
    if (names.includes(name) || asks(step)) return undefined;
    return [
      2,
      `the step requires no resource under this name.${didYouMean(name, names)}`,
      'Add it to requirements.requiredResources of this step.',
    ];
  }
  if (root === 'credentials')
    return JSON.stringify(step).includes(`"name":${JSON.stringify(name)}`)
      ? undefined
      : [2, 'the step lists no credentials of this name.'];
  if (root !== 'context' || !earlier.every(isBuiltIn)) return undefined;
  const writes = (it: PipelineStep): boolean =>
    name.endsWith('/extra-resources')
      ? asks(it) || it.requirements !== undefined
      : mentions(it, 'Context') && (it !== step || asks(it));
  if ([...earlier, step].some(writes)) return undefined;
  const fix = name.endsWith('/environment')
    ? 'Put a step of function-environment-configs before it, or require the EnvironmentConfig in this step.'
    : undefined;
  return [2, 'no earlier step writes this key of the context.', fix];
}

function absentInState(root: 'observed' | 'desired', path: readonly string[], reader: Reader): Absence | undefined {
  const group = path[1];
  if (group === undefined) return undefined;
  if (!STATE_FIELDS.includes(group)) return noField(path, 1, STATE_FIELDS);
  const at = group === 'composite' ? 2 : 3;
  const [part, field] = path.slice(at);
  if (part === undefined) return undefined;
  if (!ENTRY_FIELDS[root].includes(part)) return noField(path, at, ENTRY_FIELDS[root]);
  if (root === 'observed') {
    const isUnpublished = group === 'composite' && part === 'connectionDetails' && !reader.isLegacy;
    return isUnpublished ? [at + 1, 'only a request of the scope LegacyCluster has connection details.'] : undefined;
  }
  if (field === undefined) return undefined;
  if (reader.earlier.length === 0)
    return [at + 2, '.desired holds only what earlier steps returned, and this is the first.', FROM_OBSERVED];
  if (group === 'composite' && part === 'resource' && field !== 'status' && reader.earlier.every(isBuiltIn))
    return [at + 2, 'of the request, .desired holds only the status that earlier steps wrote.', FROM_OBSERVED];
  if (group === 'resources' && (part === 'connectionDetails' || field === 'status'))
    return [at + 2, '.desired holds what earlier steps returned, and not what a resource reports.', FROM_OBSERVED];
  return undefined;
}

function noField(path: readonly string[], at: number, fields: readonly string[]): Absence {
  const holder = at === 0 ? "a function's request" : `.${path.slice(0, at).join('.')}`;
  return [at + 1, `${holder} has only ${fields.join(', ')}.${didYouMean(path[at] ?? '', fields)}`];
}

/** Whether all that the step can write shows in its input. */
function isBuiltIn(step: PipelineStep): boolean {
  return autoReady.recognises(step) || (goTemplating.recognises(step) && step.input?.source === 'Inline');
}

function mentions({ input }: PipelineStep, text: string): boolean {
  return JSON.stringify(input ?? {}).includes(text);
}

/** Whether the template can ask for resources itself. */
function asks({ input }: PipelineStep): boolean {
  return input?.source !== 'Inline' || /(?<!get)ExtraResources/.test(JSON.stringify(input));
}
