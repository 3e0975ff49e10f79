import { parseTemplate, TemplateError, type ExecuteOptions, type Template } from '../../gotemplate/index.js';
import type { FieldPath, JsonObject } from '../../core/model/json.js';
import type { TemplateRun } from '../../simulator/index.js';
import { traced } from './traced.js';

/** What one execution of a template did. Paths start at the function's input. */
export interface Probe {
  /** The fields of composed resources that it read. */
  readonly reads: readonly FieldPath[];
  /** What it looked for and did not find. */
  readonly misses: readonly FieldPath[];
  /** It used randomness, the clock or the order of a map. */
  readonly isImpure: boolean;
}

const PARSED = new WeakMap<object, { readonly text: string; readonly template: Template | undefined }>();

/** Runs a template again on the same input. Nothing if it fails. */
export function rerun(run: TemplateRun, options: ExecuteOptions, input: JsonObject = run.input): string | undefined {
  const step = run.input.input as object;
  let parsed = PARSED.get(step);
  if (parsed?.text !== run.template) {
    parsed = { text: run.template, template: unlessFailing(() => parseTemplate(run.template, run)) };
    PARSED.set(step, parsed);
  }
  const { template } = parsed;
  return unlessFailing(() => template?.execute(input, options));
}

/** Runs a template again, and watches it. */
export function probe(run: TemplateRun): Probe {
  const reads: FieldPath[] = [];
  const misses: FieldPath[] = [];
  let isImpure = false;
  const { value, pathOf } = traced(run.input, (path, found) => {
    if (found !== undefined && path.length > 4 && path[0] === 'observed' && path[1] === 'resources') reads.push(path);
  });
  const onMissingKey: ExecuteOptions['onMissingKey'] = (map, key, below) => {
    const path = pathOf(map);
    if (path) misses.push([...path, key, ...below]);
  };
  rerun(run, { onMissingKey, onImpure: () => (isImpure = true) }, value);
  return { reads, misses, isImpure };
}

function unlessFailing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof TemplateError) return undefined;
    throw error;
  }
}
