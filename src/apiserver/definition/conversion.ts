import { formatPath, jsonEqual, type FieldPath } from '../../core/model/json.js';
import type { XrdVersion } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import type { Place } from './place.js';

const MOST_SHOWN = 8;
const WORDING = new Set(['description', 'title', 'example', 'externalDocs']);

/**
 * Checks that a version converts to the stored one. Without a webhook, Kubernetes converts by rewriting `apiVersion`
 * and dropping the fields that the other version lacks. So another version may lack optional fields and enum values of
 * the stored one, and must otherwise say the same.
 */
export function checkConvertible(other: XrdVersion, stored: XrdVersion, place: Place): void {
  const found = versionDifferences(other, stored);
  if (found.length === 0) return;
  const shown = [
    ...found.slice(0, MOST_SHOWN),
    ...(found.length > MOST_SHOWN ? [`and ${found.length - MOST_SHOWN} more`] : []),
  ];
  place.report({
    code: 'versions-differ',
    message: [
      `${other.name} cannot be converted to ${stored.name}, the stored version, without a conversion webhook:`,
      ...shown,
    ].join('\n- '),
    fix: `Keep every field's name, type, default and rules, and add only optional fields, to ${stored.name}. For more than that, define a new kind.`,
  });
}

export function versionDifferences(other: XrdVersion, stored: XrdVersion): string[] {
  const [from = {}, to = {}] = [other, stored].map(({ schema }) => schema?.openAPIV3Schema);
  // Crossplane decides what the root requires.
  return compare({ ...from, required: [] }, { ...to, required: [] }, []);
}

function compare(other: OpenApiSchema, stored: OpenApiSchema, path: FieldPath): string[] {
  const field = formatPath(path).replaceAll('[0]', '[*]') || 'the root';
  if (other.type !== stored.type)
    return [`${field} has the type ${other.type ?? 'any'} here, and ${stored.type ?? 'any'} there`];
  const keywords = new Set([...Object.keys(other), ...Object.keys(stored)]) as Set<keyof OpenApiSchema>;
  return [...keywords].flatMap((keyword) => {
    const [here, there] = [other[keyword], stored[keyword]];
    if (keyword === 'properties') return compareFields(other, stored, path);
    if (WORDING.has(keyword) || keyword === 'required' || jsonEqual(here, there)) return [];
    if (
      (keyword === 'items' || keyword === 'additionalProperties') &&
      typeof here === 'object' &&
      typeof there === 'object'
    ) {
      return compare(here as OpenApiSchema, there as OpenApiSchema, [...path, 0]);
    }
    if (keyword === 'enum' && other.enum?.every((value) => stored.enum?.some((kept) => jsonEqual(kept, value)) ?? true))
      return [];
    if (keyword === 'x-kubernetes-validations' && jsonEqual(ruleTexts(other), ruleTexts(stored))) return [];
    return [`${field} differs in ${keyword === 'x-kubernetes-validations' ? 'its rules' : keyword}`];
  });
}

function ruleTexts(schema: OpenApiSchema): string[] {
  return (schema['x-kubernetes-validations'] ?? []).map(({ rule }) => rule).sort();
}

function compareFields(other: OpenApiSchema, stored: OpenApiSchema, path: FieldPath): string[] {
  const [here, there] = [
    new Map(Object.entries(other.properties ?? {})),
    new Map(Object.entries(stored.properties ?? {})),
  ];
  return [...new Set([...here.keys(), ...there.keys()])].flatMap((name) => {
    const field = formatPath([...path, name]).replaceAll('[0]', '[*]');
    const [mine, theirs] = [here.get(name), there.get(name)];
    if (!theirs) return [`${field} does not exist there, so its value would be dropped`];
    const isRequired = stored.required?.includes(name) ?? false;
    if (!mine) {
      if (isRequired) return [`${field} is required there, and missing here`];
      return JSON.stringify(theirs).includes('oldSelf')
        ? [`${field} is missing here, so an update would get round its rules`]
        : [];
    }
    const presence =
      isRequired === (other.required?.includes(name) ?? false) ? [] : [`${field} is required in only one of them`];
    return [...presence, ...compare(mine, theirs, [...path, name])];
  });
}
