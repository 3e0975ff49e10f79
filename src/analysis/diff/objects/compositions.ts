// What a Composition refers to, and what refers to it. The simulation of a live request depends on neither.
import { jsonEqual, listOf, mapOf, textOf, valueAt, type JsonObject } from '../../../core/model/json.js';
import { groupOf, labelsOf, nameOf, type Manifest } from '../../../core/model/objects.js';
import type { Sides } from '../sides.js';
import type { Inventories, Judgement } from './change.js';
import { textAt } from './lists.js';

function stepsOf(composition: Manifest): JsonObject[] {
  return listOf(valueAt(composition, ['spec', 'pipeline'])).map(mapOf);
}

const functionOf = (step: JsonObject): string => textAt(step, 'functionRef', 'name');

/** The simulator runs a step by its input, so it also runs one whose `functionRef` names nothing, or something else. */
export function newFunctionRefs({ base, head }: Sides<Manifest>, { head: all }: Inventories): Judgement[] {
  const earlier = stepsOf(base);
  const installed = all.ofKind('Function').filter(({ apiVersion }) => groupOf(apiVersion) === 'pkg.crossplane.io');
  // A Configuration brings functions of its own.
  const knowsAll = installed.length > 0 && all.ofKind('Configuration').length === 0;
  return stepsOf(head).flatMap((step): Judgement[] => {
    const name = functionOf(step);
    if (installed.some((it) => nameOf(it) === name)) return [];
    const same = earlier.find((it) => it.step === step.step);
    const old = same ?? earlier.find((it) => step.input !== undefined && jsonEqual(it.input, step.input));
    if (old && functionOf(old) === name) return [];
    const calls = `Step "${textOf(step.step)}" now calls the Function "${name}"`;
    if (knowsAll && !earlier.some((it) => functionOf(it) === name)) {
      const message = `${calls}, which is not among those that the folder installs. Without it, every reconcile fails.`;
      return [{ grade: 'refused', message, fix: 'Correct the functionRef, or add the Function.' }];
    }
    if (!old || valueAt(old, ['input', 'apiVersion']) !== valueAt(step, ['input', 'apiVersion'])) return [];
    const message = `${calls} in place of "${functionOf(old)}". Airframe cannot tell whether that is installed, or is the same function.`;
    return [{ grade: 'not-judged', message, fix: 'Add the Function objects to the folder.' }];
  });
}

/** A label that goes, or that a second Composition of the product gets, changes what a `compositionSelector` finds. */
export function judgeSelectedLabel(
  key: string,
  all: Inventories,
  { base, head }: Sides<Manifest>,
): Judgement | undefined {
  const [from, to] = [base, head].map((it) => labelsOf(it)[key]);
  const typeOf = (it: Manifest): unknown => valueAt(it, ['spec', 'compositeTypeRef']);
  const isRival = (other: Manifest): boolean =>
    nameOf(other) !== nameOf(head) && jsonEqual(typeOf(other), typeOf(head)) && labelsOf(other)[key] === to;
  if (from === undefined && !all.head.ofKind('Composition').some(isRival)) return undefined;
  const message =
    'A live request stays bound, but a new one that selects by this label may get another Composition, or none.';
  return { grade: 'not-judged', message };
}
