// Edits whose result depends on the value that they are given. That the compared requests stay the same says little there.
import { parseFieldPath } from '../../../core/model/field-path.js';
import { formatPath, jsonEqual, valueAt } from '../../../core/model/json.js';
import { environmentConfigs } from '../../../simulator/functions/environment-configs.js';
import { InvalidInput, type Patch } from '../../../simulator/functions/patch-and-transform/model.js';
import { isResourcesMode, patchSources } from '../../../simulator/functions/patch-and-transform/read.js';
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

/** Names the patches whose transforms or merge policy change, and whose field changes on no compared request. */
export function editedWithoutEffect({ base, head }: Sides<Revision>, touched: readonly Touched[]): string[] {
  const isMove = isResourcesMode(base.composition) !== isResourcesMode(head.composition);
  const stepsOf = ({ patch: { combine, transforms, merge } }: Owned): string => {
    // Each entry of a map or a match is a branch. The function needs a conversion to get the numbers of mode Resources.
    const steps = transforms.filter(
      ({ type }) => type !== 'map' && type !== 'match' && !(isMove && type === 'convert'),
    );
    return JSON.stringify([combine, merge, steps.map((step) => ({ ...step, at: [] }))]);
  };
  const earlier = patchesOf(base);
  const edited = patchesOf(head).filter((own) => {
    const same = earlier.filter((other) => endsOf(other) === endsOf(own));
    return same.length > 0 && !same.some((other) => stepsOf(other) === stepsOf(own));
  });
  return [...new Set(edited.filter((it) => !isTouched(it, touched)).map(endsOf))];
}

function isTouched({ key, patch }: Owned, touched: readonly Touched[]): boolean {
  const path = parseFieldPath(patch.toFieldPath);
  if ('problem' in path) return false;
  const written = formatPath(path.includes('*') ? path.slice(0, path.indexOf('*')) : path);
  const isWithin = (inner: string, outer: string): boolean =>
    inner === outer || (inner.startsWith(outer) && '.['.includes(inner.charAt(outer.length)));
  const owner = patch.to === 'resource' ? key : undefined;
  return touched.some(([at, field]) => at === owner && (isWithin(field, written) || isWithin(written, field)));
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
