// `spec:` with nothing below it is null, and no patch can write into null. Such a Composition works for those who apply
// it client-side, because kubectl then drops the field.
import type { Finding } from '../../../core/findings/finding.js';
import { memoized } from '../../../core/memo.js';
import { parseFieldPath } from '../../../core/model/field-path.js';
import { formatPath, mapOf, valueAt, withValue, type FieldPath } from '../../../core/model/json.js';
import type { Composition } from '../../../core/model/objects.js';
import { InvalidInput, type ResourceTemplate } from './model.js';
import { patchSources } from './read.js';

/** The null fields of a base that one of its patches writes into. */
function emptyFieldsOf({ base, patches }: ResourceTemplate): FieldPath[] {
  const found = patches.flatMap(({ to, toFieldPath }) => {
    const path = parseFieldPath(toFieldPath);
    if (to !== 'resource' || 'problem' in path) return [];
    const above = path.map((_, depth) => path.slice(0, depth));
    return above.filter((it) => typeof it.at(-1) === 'string' && valueAt(base, it) === null);
  });
  return [...new Map(found.map((path) => [formatPath(path), path])).values()];
}

function emptyFields(composition: Composition): { key: string; field: FieldPath; at: FieldPath }[] {
  return patchSources(composition).flatMap(({ root, model }) =>
    (model instanceof InvalidInput ? [] : model.resources).flatMap((template) =>
      emptyFieldsOf(template).map((field) => ({
        key: template.key,
        field,
        at: [...root, ...template.at, 'base', ...field],
      })),
    ),
  );
}

/** The Composition without those fields. The same Composition gives the same object. */
export const withoutEmptyFields = memoized((composition: Composition): Composition =>
  emptyFields(composition).reduce<Composition>(
    (rest, { at }) => ({ ...rest, ...withValue(mapOf(rest), at, undefined) }),
    composition,
  ),
);

export function emptyFieldWarnings(composition: Composition): Finding[] {
  return emptyFields(composition).map(({ key, field }) => ({
    code: 'empty-base-field',
    severity: 'warning',
    message: `The base of "${key}" in ${composition.metadata.name} has nothing under ${formatPath(field)}. Airframe drops the field, as a client-side \`kubectl apply\` does. Applied in any other way it is null, and the patches that write into it fail.`,
    fix: 'Remove the field from the base.',
  }));
}
