import { messageOf } from '../../../core/findings/errors.js';
import { memoized } from '../../../core/memo.js';
import type { StepBranch } from '../../../core/model/branch.js';
import { ENVIRONMENT_KEY, GO_TEMPLATING } from '../../../core/model/crossplane.js';
import { listOf, mapOf, mapValues, textOf, valueAt, withField, type JsonObject } from '../../../core/model/json.js';
import { groupOf, type PipelineStep } from '../../../core/model/objects.js';
import { parseTemplate, TemplateError, type Template } from '../../../gotemplate/index.js';
import { Fatal } from '../../reconcile/result.js';
import type { PipelineFunction, StepContext } from '../function.js';
import { interpret } from './documents.js';
import { expectationsOf } from './expectations.js';
import { decodeParts } from './output-stream.js';

const INPUT_FIELDS = new Set(
  'apiVersion kind metadata delims source inline fileSystem environment options ttl'.split(' '),
);
const EXTRA_RESOURCES_KEY = 'apiextensions.crossplane.io/extra-resources';

/** function-go-templating: executes the step's template on the request, and reads the documents that it prints. */
export const goTemplating: PipelineFunction = {
  description: 'function-go-templating steps with inline templates',
  packageName: GO_TEMPLATING.functionName,
  recognises({ input, functionRef }) {
    const group = groupOf(textOf(input?.apiVersion));
    if (group === groupOf(GO_TEMPLATING.inputApiVersion)) return true;
    // The function never looks at the apiVersion of its input.
    if (input?.kind === 'GoTemplate' && 'source' in input) return true;
    return (group === '' || input?.source !== undefined) && textOf(mapOf(functionRef).name).includes('go-templat');
  },
  unsupported: ({ input }) =>
    (input?.source ?? 'FileSystem') === 'FileSystem'
      ? "reads its templates from the function's own file system, which Airframe cannot see"
      : undefined,
  branches: (step) => readInline(step, branchesOf),
  comparisons: memoized((step: PipelineStep) => readInline(step, expectationsOf)),
  run(context, step, before) {
    const { input, pipeline, warnings } = context;
    const template = templateOf(step.input ?? {}, before.context);
    const documents = decodeParts(execute(context, step, template), warnings);
    const { requirements, ...desired } = interpret(documents, before, context);
    if (input.requiredResources) {
      const [earlier, found] = [before.context[EXTRA_RESOURCES_KEY], mapOf(input.requiredResources)];
      desired.context = withField(
        desired.context,
        EXTRA_RESOURCES_KEY,
        earlier ? { ...mapOf(earlier), ...found } : found,
      );
    }
    const selectors = mapValues(requirements, (selector) => extraSelector(mapOf(selector)));
    return { desired, requirements: selectors, usesField: namedIn(template, step, pipeline) };
  },
};

/** A template that copies a whole status reads all its fields. Those count that it names, or another step does. */
function namedIn(template: string, step: PipelineStep, pipeline: readonly PipelineStep[]): (name: string) => boolean {
  return (name) =>
    holdsName(step, template, name) || pipeline.some((other) => other !== step && holdsName(other, undefined, name));
}

/** Whether a step's template, or else all of its input, holds the name. */
const holdsName = memoized((step: PipelineStep, template: string | undefined, name: string) =>
  (template ?? JSON.stringify(step.input ?? {})).includes(name),
);

function extraSelector({ matchName, namespace = '', ...rest }: JsonObject): JsonObject {
  return Object.assign(rest, { name: matchName ?? '', namespace });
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

const PARSED = new WeakMap<PipelineStep, { readonly text: string; readonly template: Template }>();

function settingsOf({ input }: PipelineStep): { options: string[]; delims?: Record<string, string> } {
  const delims = input?.delims === undefined ? undefined : mapValues(mapOf(input.delims), textOf);
  return { options: listOf(input?.options).map(textOf), delims };
}

function parsed(step: PipelineStep, text: string): Template {
  let known = PARSED.get(step);
  if (known?.text !== text) PARSED.set(step, (known = { text, template: parseTemplate(text, settingsOf(step)) }));
  return known.template;
}

/** Why the function could run the step's inline template for no request. */
export function parseFailure(step: PipelineStep): string | undefined {
  if (step.input?.source !== 'Inline') return undefined;
  try {
    parsed(step, templateOf(step.input, {}));
    return undefined;
  } catch (error) {
    if (error instanceof TemplateError) return error.kind === 'parse' ? error.message : undefined;
    if (error instanceof Fatal) return error.message;
    throw error;
  }
}

/** How a template gives a resource its key: by hand, with the function's helper, or as Airframe writes it. */
const NAMES_RESOURCE = /composition-resource-name|setResourceNameAnnotation|\(dict "self" \S+ "desired"/;
const KIND = /(?:^|[^\w.])kind"?:?\s*["']?([A-Z]\w*)/;

function branchesOf(template: Template): StepBranch[] {
  return template
    .branches()
    .map((branch) =>
      NAMES_RESOURCE.test(branch.text)
        ? Object.assign(branch, { composes: KIND.exec(branch.text)?.[1] ?? 'resource' })
        : branch,
    );
}

function readInline<T>(step: PipelineStep, read: (template: Template) => T[]): T[] {
  try {
    return read(parsed(step, templateOf(step.input ?? {}, {})));
  } catch (error) {
    // Running the step reports a broken template, and one from the environment is not known before then.
    if (error instanceof Fatal || error instanceof TemplateError) return [];
    throw error;
  }
}

function execute(context: StepContext, step: PipelineStep, text: string): readonly string[] {
  const { input, engine, random, now, onMissingKey, onBranch } = context;
  try {
    if (engine) return [engine({ template: text, ...settingsOf(step), input })];
    return parsed(step, text).print(input, { random, now, onMissingKey, onBranch });
  } catch (error) {
    if (!engine && !(error instanceof TemplateError)) throw error;
    const unsupported = error instanceof TemplateError && error.kind === 'unsupported';
    throw new Fatal(unsupported ? 'unsupported-function' : 'template-failed', messageOf(error));
  }
}
