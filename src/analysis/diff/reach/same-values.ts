// Edits whose result depends on the value that they are given. That the compared requests stay the same says little there.
import { parseFieldPath } from '../../../core/model/field-path.js';
import { formatPath, isJsonObject, jsonEqual, textOf, valueAt } from '../../../core/model/json.js';
import { environmentConfigs } from '../../../simulator/functions/environment-configs.js';
import { InvalidInput, type Patch } from '../../../simulator/functions/patch-and-transform/model.js';
import { isResourcesMode, patchSources } from '../../../simulator/functions/patch-and-transform/read.js';
import { awaitedBy, comparedBy, describeAwaited, expectedBy } from '../../../simulator/providers/expected.js';
import { planPipeline } from '../../../simulator/index.js';
import type { Sides } from '../sides.js';
import type { Revision } from './taken.js';

/** A field on which the change has an effect. Without a key it is one of the request. */
export type Touched = readonly [key: string | undefined, field: string];

interface Owned {
  readonly key?: string;
  readonly patch: Patch;
}

function patchesOf({ composition }: Revision): Owned[] {
  return patchSources(composition).flatMap(({ model }): Owned[] =>
    model instanceof InvalidInput
      ? []
      : [
          ...[...model.environmentPatches, ...(model.connectionSecret?.patches ?? [])].map((patch) => ({ patch })),
          ...model.resources.flatMap(({ key, patches }) => patches.map((patch) => ({ key, patch }))),
        ],
  );
}

function endsOf({ key, patch }: Owned): string {
  const reads = patch.sources.map(({ fieldPath }) => fieldPath).join(', ');
  return `the patch${key === undefined ? '' : ` of "${key}"`} from ${reads} to ${patch.toFieldPath}`;
}

/** Names the patches whose transforms, merge policy or precedence change, and whose field changes on no compared request. */
export function editedWithoutEffect({ base, head }: Sides<Revision>, touched: readonly Touched[]): string[] {
  const isMove = isResourcesMode(base.composition) !== isResourcesMode(head.composition);
  const [before, after] = [patchesOf(base), patchesOf(head)];
  const [known, kept] = [new Set(before.map(endsOf)), new Set(after.map(endsOf))];
  const stepsOf = (own: Owned, at: number, all: readonly Owned[]): string => {
    const { combine, transforms, merge, to } = own.patch;
    // Each entry of a map or a match is a branch. The function needs a conversion to get the numbers of mode Resources.
    const steps = transforms
      .filter(({ type }) => !(isMove && type === 'convert'))
      .map((step) => (step.type === 'map' || step.type === 'match' ? step.type : { ...step, at: [] }));
    // Which of two patches wins shows only on a request that has a value for both.
    const overruled = all
      .slice(0, at)
      .filter((it) => it.key === own.key && it.patch.to === to && overlap(writtenBy(it), writtenBy(own)))
      .map(endsOf)
      .filter((ends) => known.has(ends) && kept.has(ends) && ends !== endsOf(own));
    return JSON.stringify([endsOf(own), combine, merge, steps, [...new Set(overruled)].sort()]);
  };
  const earlier = new Set(before.map(stepsOf));
  const edited = after.filter((own, at) => known.has(endsOf(own)) && !earlier.has(stepsOf(own, at, after)));
  return [...new Set(edited.filter((it) => !isTouched(it, touched)).map(endsOf))];
}

/** The field as an effect names it, up to the first wildcard. */
function writtenBy({ patch: { toFieldPath } }: Owned): string {
  const path = parseFieldPath(toFieldPath);
  return 'problem' in path ? toFieldPath : formatPath(path.includes('*') ? path.slice(0, path.indexOf('*')) : path);
}

function overlap(left: string, right: string): boolean {
  const [outer, inner] = left.length < right.length ? [left, right] : [right, left];
  return inner === outer || (inner.startsWith(outer) && '.['.includes(inner.charAt(outer.length)));
}

function isTouched(own: Owned, touched: readonly Touched[]): boolean {
  const owner = own.patch.to === 'resource' ? own.key : undefined;
  return touched.some(([key, field]) => key === owner && overlap(field, writtenBy(own)));
}

/** Whether both sides select EnvironmentConfigs, and by other rules. */
export function selectsOtherwise({ base, head }: Sides<Revision>): boolean {
  if (isResourcesMode(base.composition) !== isResourcesMode(head.composition)) return false;
  const [before = [], after = []] = [base, head].map(({ platform, composition }) =>
    planPipeline(platform, composition).steps.flatMap(({ fn, step }) =>
      fn === environmentConfigs ? [valueAt(step.input, ['spec'])] : [],
    ),
  );
  return before.length > 0 && after.length > 0 && !jsonEqual(before, after);
}

/** Whether only one side has patches. Those are compared with a template on the values that they can work with. */
export function isConversion({ base, head }: Sides<Revision>): boolean {
  return patchSources(base.composition).length > 0 !== patchSources(head.composition).length > 0;
}

/** The patterns with which only one side's templates match a status. No few values show that two are the same. */
export function matchedOtherwise(revisions: Sides<Revision>, assumed: readonly string[]): string[] {
  if (isConversion(revisions)) return [];
  const [before = [], after = []] = [revisions.base, revisions.head].map(({ platform, composition }) =>
    comparedBy(platform, composition)
      .filter(({ isPattern }) => isPattern)
      .filter(({ path, isLoose }) => !isLoose || assumed.some((field) => field.endsWith(`.${formatPath(path)}`)))
      .map((it) => `the pattern ${describeAwaited(it)}`),
  );
  return [...after.filter((it) => !before.includes(it)), ...before.filter((it) => !after.includes(it))];
}

/** The values with which only one side's templates compare these status fields. A request at rest reports just one. */
export function comparedOtherwise({ base, head }: Sides<Revision>, fields: readonly string[]): string[] {
  if (fields.length === 0) return [];
  const onlyIn = (own: Revision, { platform, composition }: Revision): string[] => {
    const checks = expectedBy(platform, composition);
    const nameOf = ({ path, candidates }: (typeof checks)[number]): string => {
      const [awaited] = candidates('');
      return isJsonObject(awaited) ? `the condition ${textOf(awaited.type)}` : describeAwaited({ path, awaited });
    };
    const known = new Set([...checks, ...awaitedBy(platform, composition)].map(nameOf));
    const values = awaitedBy(own.platform, own.composition).filter(
      ({ path, isFlag }) => !isFlag && fields.includes(formatPath(path)),
    );
    return values.map(nameOf).filter((name) => !known.has(name));
  };
  return [...new Set([...onlyIn(head, base), ...onlyIn(base, head)])];
}
