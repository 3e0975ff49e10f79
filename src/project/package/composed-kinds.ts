// The kinds that a Composition names. They are read from its text, so that every branch counts and nothing has to run.
import { HARMLESS_STEPS_ANNOTATION } from '../../core/model/conventions.js';
import { isJsonObject, mapOf, textOf, type Json } from '../../core/model/json.js';
import { groupOf, type Composition, type PipelineStep } from '../../core/model/objects.js';

export interface NamedKind {
  readonly group: string;
  /** Undefined where the text does not give it beside the `apiVersion`. */
  readonly kind?: string;
}

/** What stands between a key and its value in YAML, in JSON, in a template's `dict` or in an assignment. */
const IS = String.raw`["']?\s*[:=]?\s*`;
const KIND = String.raw`["']?kind${IS}["']?([A-Z]\w*)(?![\w{])["']?`;
const API_VERSION = String.raw`["']?\bapiVersion${IS}["']?([a-z\d.-]+/v\d\w*)["']?`;
const TYPE = new RegExp(String.raw`(?:${KIND}[\s,]+)?${API_VERSION}(?:[\s,]+${KIND})?`, 'g');
/** An `apiVersion` that a template works out, other than by reading that of another object. */
const COMPUTED = /\bapiVersion(?:["']?:\s*["']?[\w./-]*\{\{|" (?=[($.]))(?!-?\s*[$.\w]*\.apiVersion\b)/;
const COMPOSES_NOTHING = /function-(auto-ready|environment-configs|extra-resources|sequencer|status-transformer)$/;

export function namedKinds({ spec }: Composition): NamedKind[] {
  const steps = (spec.pipeline ?? []).flatMap(({ input, requirements }) => [
    ...Object.values(input ?? {}),
    ...(requirements?.requiredResources ?? []).map(({ apiVersion, kind }) => ({ apiVersion, kind })),
  ]);
  return [...steps, ...(spec.resources ?? [])].flatMap(kindsIn);
}

function kindsIn(value: Json): NamedKind[] {
  if (typeof value === 'string') {
    return Array.from(value.matchAll(TYPE), ([, before, apiVersion = '', after]) => ({
      group: groupOf(apiVersion),
      kind: after ?? before,
    }));
  }
  if (Array.isArray(value)) return value.flatMap(kindsIn);
  if (!isJsonObject(value)) return [];
  const { apiVersion, kind } = value;
  // What such an object holds, such as the manifest of an Object, is for another cluster.
  if (typeof apiVersion === 'string' && typeof kind === 'string') return [{ group: groupOf(apiVersion), kind }];
  return Object.values(value).flatMap(kindsIn);
}

/** The steps that may compose a kind which their input does not name. */
export function unreadSteps({ metadata, spec }: Composition): PipelineStep[] {
  const harmless = metadata.annotations?.[HARMLESS_STEPS_ANNOTATION]?.split(',') ?? [];
  return (spec.pipeline ?? []).filter(({ step, functionRef, input }) => {
    if (harmless.includes(step) || COMPOSES_NOTHING.test(functionRef.name) || input?.kind === 'Resources') return false;
    if (input?.source !== 'Inline') return true;
    const { template, templates } = mapOf(input.inline);
    const texts = [template, templates].flat().filter((text) => typeof text === 'string');
    const left = textOf(mapOf(input.delims).left) || '{{';
    const isComputed = (text: string): boolean => COMPUTED.test(text.replaceAll(left, '{{'));
    return input.kind !== 'GoTemplate' || texts.length === 0 || texts.some(isComputed);
  });
}
