// One step of function-go-templating.
import { messageOf } from '../../core/findings/errors.js';
import { parseTemplate, TemplateError } from '../../gotemplate/index.js';
import { jsonEqual, listOf, mapOf, mapValues, textOf, valueAt, type Json, type JsonObject } from '../../core/model/json.js';
import type { PipelineStep } from '../../core/model/objects.js';
import { interpret, type StepOutcome } from './documents.js';
import { functionInput, requiredEntry } from './function-input.js';
import { locateMissingKeys } from './missing-reads.js';
import { digest } from '../../core/model/encoding.js';
import { EPOCH } from '../reconcile/conditions.js';
import { decodeOutput } from './output-stream.js';
import type { Outcome, PipelineRun } from '../reconcile/pipeline-state.js';
import { Fatal, type TemplateRun } from '../reconcile/state.js';

const INPUT_FIELDS = new Set('apiVersion kind metadata delims source inline fileSystem environment options'.split(' '));
const ENVIRONMENT_KEY = 'apiextensions.crossplane.io/environment';
const EXTRA_RESOURCES_KEY = 'apiextensions.crossplane.io/extra-resources';
/** Crossplane runs a step again while it asks for other resources, up to this many times. */
const REQUIREMENT_ROUNDS = 5;
const RECONCILE_INTERVAL_MS = 60_000;

export function runGoTemplating(run: PipelineRun, step: PipelineStep, before: Outcome): Outcome {
  const stated = Object.fromEntries(
    (step.requirements?.requiredResources ?? []).map((selector) => [
      selector.requirementName,
      requiredEntry(run, { ...selector }),
    ]),
  );
  let asked: JsonObject = {};
  let { context } = before;
  for (let round = 0; round <= REQUIREMENT_ROUNDS; round++) {
    const extra = mapValues(asked, (selector) => requiredEntry(run, extraSelector(mapOf(selector))));
    const earlierWarnings = run.warnings.length;
    const outcome = runOnce(run, step, { ...before, context }, { ...stated, ...extra });
    if (jsonEqual(outcome.requirements, asked)) return outcome;
    run.warnings.length = earlierWarnings;
    ({ requirements: asked, context } = outcome);
  }
  throw new Fatal('template-failed', `requirements didn't stabilize after ${REQUIREMENT_ROUNDS} iterations`);
}

function extraSelector({ matchName, namespace = '', ...rest }: JsonObject): JsonObject {
  // With labels the function drops the namespace.
  return matchName ? { ...rest, name: matchName, namespace } : { ...rest, name: '' };
}

function runOnce(run: PipelineRun, step: PipelineStep, before: Outcome, required: JsonObject): StepOutcome {
  const settings = step.input ?? {};
  const call: TemplateRun & { output?: string } = {
    step: step.step,
    template: templateOf(settings, before.context),
    options: listOf(settings.options).map(textOf),
    delims: settings.delims === undefined ? undefined : mapValues(mapOf(settings.delims), textOf),
    input: functionInput(run, step, before, required),
    output: undefined,
  };
  run.runs.push(call);
  try {
    call.output = run.world.engine ? run.world.engine(call) : execute(run, step, call);
  } catch (error) {
    if (!run.world.engine && !(error instanceof TemplateError)) throw error;
    const unsupported = error instanceof TemplateError && error.kind === 'unsupported';
    throw new Fatal(unsupported ? 'unsupported-function' : 'template-failed', messageOf(error));
  }
  const outcome = interpret(decodeOutput(call.output, run.warnings), before, run);
  if (Object.keys(required).length === 0) return outcome;
  const known = { ...mapOf(before.context[EXTRA_RESOURCES_KEY]), ...required };
  return { ...outcome, context: { ...outcome.context, [EXTRA_RESOURCES_KEY]: known } };
}

function templateOf(settings: JsonObject, context: JsonObject): string {
  const unknown = Object.keys(settings).find((field) => !INPUT_FIELDS.has(field));
  if (unknown !== undefined) throw new Fatal('invalid-step', `cannot get Function input: unknown field "${unknown}"`);
  if (settings.source === 'Environment') {
    const key = textOf(mapOf(settings.environment).key);
    const template = valueAt(context, [ENVIRONMENT_KEY, key]);
    if (typeof template === 'string') return template;
    throw new Fatal('invalid-step', `cannot read the template from the environment: it has no text at "${key}"`);
  }
  if (settings.source !== 'Inline')
    throw new Fatal('invalid-step', `invalid source: ${JSON.stringify(settings.source)}`);
  const { template, templates } = mapOf(settings.inline);
  if (textOf(template) === '' && listOf(templates).length === 0) {
    throw new Fatal('invalid-step', 'inline.template or inline.templates should be provided');
  }
  return textOf(template) || listOf(templates).map(textOf).join('\n---\n');
}

const PARSED = new WeakMap<PipelineStep, { text: string; template: ReturnType<typeof parseTemplate> }>();

function execute(run: PipelineRun, step: PipelineStep, call: TemplateRun): string {
  const { world, state, runs } = run;
  let parsed = PARSED.get(step);
  if (parsed?.text !== call.template) {
    parsed = {
      text: call.template,
      template: parseTemplate(call.template, { delims: call.delims, options: call.options }),
    };
    PARSED.set(step, parsed);
  }
  const onImpure = (): void => void (run.volatile = true);
  const observed = mapOf(call.input.observed);
  const resource = watchingStatus(state.request, onImpure);
  const input = { ...call.input, observed: { ...observed, composite: { ...mapOf(observed.composite), resource } } };
  // Both move with each reconcile, so output that depends on them never looks stable.
  return parsed.template.execute(input, {
    random: seededRandom(`${textOf(mapOf(state.request.metadata).uid)}/${state.reconciles}/${runs.length - 1}`),
    now: () => Date.parse(EPOCH) + state.reconciles * RECONCILE_INTERVAL_MS,
    onImpure,
    onMissingKey: world.onMissingKey && locateMissingKeys(state, resource, world.onMissingKey),
  });
}

const READ_STATUS = Symbol('readStatus');

/** One getter for all requests: V8 keeps a getter, and all that it closes over, until a full collection. */
const WATCHED_STATUS = {
  enumerable: true,
  get(this: { readonly [READ_STATUS]: () => Json }): Json {
    return this[READ_STATUS]();
  },
};

/** Few templates read their own request's status. For the rest, a reconcile that changes only that is the last one. */
function watchingStatus(request: JsonObject, onRead: () => void): JsonObject {
  const { status, ...rest } = request;
  if (status === undefined) {
    onRead();
    return request;
  }
  const read = (): Json => {
    onRead();
    return status;
  };
  return Object.defineProperty({ ...rest, [READ_STATUS]: read }, 'status', WATCHED_STATUS);
}

function seededRandom(seed: string): () => number {
  let unused = '';
  let block = 0;
  return () => {
    if (unused === '') unused = digest(`${seed}/${block++}`);
    const value = Number.parseInt(unused.slice(0, 8), 16) / 2 ** 32;
    unused = unused.slice(8);
    return value;
  };
}
