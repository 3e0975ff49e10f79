import type { MergeOptions, Patch, Place } from './model.js';
import type { Part } from './part.js';
import { postponed, readTransform } from './read-transforms.js';

/** What the patches of each type read and write. */
type Directions = Readonly<Record<string, readonly [from: Place, to: Place]>>;

export const OF_RESOURCE: Directions = {
  FromCompositeFieldPath: ['composite', 'resource'],
  ToCompositeFieldPath: ['resource', 'composite'],
  CombineFromComposite: ['composite', 'resource'],
  CombineToComposite: ['resource', 'composite'],
  FromEnvironmentFieldPath: ['environment', 'resource'],
  ToEnvironmentFieldPath: ['resource', 'environment'],
  CombineFromEnvironment: ['environment', 'resource'],
  CombineToEnvironment: ['resource', 'environment'],
};

export const OF_ENVIRONMENT: Directions = {
  FromCompositeFieldPath: ['composite', 'environment'],
  ToCompositeFieldPath: ['environment', 'composite'],
  CombineFromComposite: ['composite', 'environment'],
  CombineToComposite: ['environment', 'composite'],
  FromEnvironmentFieldPath: ['environment', 'composite'],
  ToEnvironmentFieldPath: ['composite', 'environment'],
};

export const OF_SECRET: Directions = {
  FromCompositeFieldPath: ['composite', 'resource'],
  CombineFromComposite: ['composite', 'resource'],
};

const TO_FIELD_PATH: Readonly<Record<string, MergeOptions | undefined>> = {
  Replace: undefined,
  MergeObjects: { keepMapValues: true, appendSlice: false },
  MergeObjectsAppendArrays: { keepMapValues: true, appendSlice: true },
  ForceMergeObjects: { keepMapValues: false, appendSlice: false },
  ForceMergeObjectsAppendArrays: { keepMapValues: false, appendSlice: true },
  MergeObject: { keepMapValues: true, appendSlice: false },
  AppendArray: { keepMapValues: false, appendSlice: true },
};

export function readPatch(part: Part, directions: Directions): Patch {
  const type = part.get('type').oneOf(Object.keys(directions), 'FromCompositeFieldPath');
  const [from, to] = directions[type] ?? ['composite', 'resource'];
  const combine = type.startsWith('Combine') ? part.get('combine').required : undefined;
  const sources = (combine ? combine.get('variables').filled.items : [part])
    .map((variable) => variable.get('fromFieldPath').filled)
    .map(({ text, at }) => ({ fieldPath: text, at }));
  combine?.get('strategy').oneOf(['string']);
  const target = part.get(part.get('toFieldPath').exists ? 'toFieldPath' : 'fromFieldPath');
  if (combine && target.text === '') part.get('toFieldPath').refuse('is required');

  // The function checks nothing more of a patch that combines, or that names the Secret.
  const isChecked = part.dialect === 'resources-mode' || (!combine && directions !== OF_SECRET);
  const transforms = part.get('transforms').items.map((transform) => readTransform(transform, isChecked));
  const [policy, needs] = [part.get('policy'), part.get('policy').get('fromFieldPath')];
  if (isChecked && needs.exists) needs.oneOf(['Optional', 'Required']);
  const merge = isChecked ? mergeOptions(policy) : postponed(policy, () => mergeOptions(policy));
  const isInvalid = merge !== undefined && 'type' in merge;
  return {
    type,
    from,
    to,
    sources,
    combine: combine?.get('string').required.get('fmt').text,
    toFieldPath: target.text,
    transforms: isInvalid ? [...transforms, merge] : transforms,
    isRequired: needs.text === 'Required',
    merge: isInvalid ? undefined : merge,
    at: part.at,
  };
}

function mergeOptions(policy: Part): MergeOptions | undefined {
  const stated = policy.get(policy.dialect === 'function' ? 'toFieldPath' : 'mergeOptions');
  if (!stated.exists) return undefined;
  if (policy.dialect === 'function') return TO_FIELD_PATH[stated.oneOf(Object.keys(TO_FIELD_PATH))];
  return {
    keepMapValues: stated.get('keepMapValues').value === true,
    appendSlice: stated.get('appendSlice').value === true,
  };
}
