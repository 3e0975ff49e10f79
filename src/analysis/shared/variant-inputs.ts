// What the simulation of a variant reads, so that one whose inputs are unchanged need not run again.
import { KIND_FACTS_ANNOTATION } from '../../core/model/conventions.js';
import { jsonEqual } from '../../core/model/json.js';
import { groupOf, type Composition, type PipelineStep, type Xrd } from '../../core/model/objects.js';
import { stockFunctionOf } from '../../simulator/functions/index.js';
import type { Installed } from '../../simulator/platform/load.js';

/** A `kind` that a template works out, other than by reading that of the request or of a composed resource. */
const COMPUTED_KIND = /\bkind(?:\\*"?:\s*\\*["']?\w*\{\{|\\+" [($.])(?!-?\s*[$.\w]*\.kind\b)/;

function isOf({ spec: { compositeTypeRef: type } }: Composition, { spec }: Xrd): boolean {
  return type.kind === spec.names.kind && groupOf(type.apiVersion) === spec.group;
}

function composesItself(pipeline: string, { spec }: Xrd): boolean {
  const isKind = new RegExp(String.raw`\bkind[\\"':\s]+${spec.names.kind.replace(/\W/g, '.')}\b`).test(pipeline);
  return isKind && spec.versions.some(({ name }) => pipeline.includes(`${spec.group}/${name}`));
}

/** The products whose requests a Composition may compose, at any depth. It errs towards more. */
export function nestedProducts({ xrds, compositions, environment, running }: Installed, outer: Composition): Set<Xrd> {
  const found = new Set<Xrd>();
  const pending = new Set([outer]);
  for (const composition of pending) {
    const own = xrds.find((xrd) => isOf(composition, xrd));
    const pipeline = JSON.stringify([composition.spec.pipeline, composition.spec.resources]);
    // A kind can also come from a default of the contract, or from the environment.
    const values = JSON.stringify([own?.spec.versions, environment]);
    const words = new Set(pipeline.split(/\W+/));
    const isOpaque = (composition.spec.pipeline ?? []).some((step) => isRunning(step, running));
    for (const xrd of xrds) {
      const { kind } = xrd.spec.names;
      // A template names its own product in messages, and a provider can have a kind of the same name.
      const isNamed = words.has(kind) && (xrd !== own || composesItself(pipeline, xrd));
      if (!isOpaque && !isNamed && !values.includes(`"${kind}"`) && !COMPUTED_KIND.test(pipeline)) continue;
      found.add(xrd);
      for (const inner of compositions) if (isOf(inner, xrd)) pending.add(inner);
    }
  }
  return found;
}

/** The steps of a Composition, and those of the requests that it may nest. */
function stepsOf({ compositions }: Installed, outer: Composition, nested: readonly Xrd[]): PipelineStep[] {
  const inner = compositions.filter((it) => nested.some((xrd) => isOf(it, xrd)));
  return [outer, ...inner].flatMap(({ spec }) => spec.pipeline ?? []);
}

function isRunning({ functionRef }: PipelineStep, running: Installed['running']): boolean {
  return running.some(({ name }) => name === functionRef.name);
}

/** Whether a Composition calls a function that the user has started, in a nested request too. */
export function callsRunningFunction(installed: Installed, outer: Composition): boolean {
  const { running } = installed;
  return (
    running.length > 0 &&
    stepsOf(installed, outer, [...nestedProducts(installed, outer)]).some((step) => isRunning(step, running))
  );
}

function inputsOf(installed: Installed, composition: Composition): unknown {
  const { xrds, compositions, environment } = installed;
  const own = xrds.filter((xrd) => isOf(composition, xrd));
  const nested = [...nestedProducts(installed, composition)];
  const variantsOf = (xrd: Xrd): Composition[] => compositions.filter((other) => isOf(other, xrd));
  return {
    composition,
    own,
    // Which Composition a request gets depends on the names and labels of all of them.
    siblings: own.flatMap(variantsOf).map(({ metadata }) => [metadata.name, metadata.labels]),
    nested: nested.map((xrd) => [xrd, variantsOf(xrd)]),
    // Facts that one Composition states about a kind hold for all.
    facts: [...new Set(compositions.flatMap(({ metadata }) => metadata.annotations?.[KIND_FACTS_ANNOTATION] ?? []))],
    environment,
    // A Function's package decides what runs its steps.
    functions: stepsOf(installed, composition, nested).map(
      (step) => stockFunctionOf(step, installed.installedFunctions).fn?.packageName ?? '',
    ),
  };
}

/** The names of the Compositions for which the simulator is given the same on both sides. */
export function unchangedCompositions(base: Installed, head: Installed): Set<string> {
  const unchanged = head.compositions.filter((composition) => {
    const before = base.compositions.find(({ metadata }) => metadata.name === composition.metadata.name);
    return before !== undefined && jsonEqual(inputsOf(base, before), inputsOf(head, composition));
  });
  return new Set(unchanged.map(({ metadata }) => metadata.name));
}
