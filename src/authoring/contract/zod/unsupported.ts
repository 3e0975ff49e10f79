import type { Place } from '../../../apiserver/definition/place.js';
import type { Converted, ZodCheck } from './definition.js';

const IN_VARIANT = 'Accept the value as it is written, and derive what you need in the variant.';
const USE_RULE = "Say it in CEL: rule(schema, 'self != 0', 'must not be 0').";
const USE_OPTIONAL = 'Give the field a type, with .optional() if it can be left out.';

const TYPES: Readonly<Record<string, readonly [feature: string, fix: string]>> = {
  bigint: ['z.bigint()', 'Use z.int(), or a string for numbers beyond 2^53.'],
  catch: ['.catch()', 'Use .default(): it fills in a missing value, and a wrong one is refused.'],
  custom: ['z.custom() or z.instanceof()', `Use a plain type. ${USE_RULE}`],
  date: ['z.date()', 'Use z.iso.datetime() or z.iso.date().'],
  file: ['z.file()', 'Use z.base64(), or the name of a ConfigMap.'],
  intersection: ['an intersection', 'Use first.extend(second.shape).'],
  map: ['z.map()', 'Use z.record(z.string(), value).'],
  nan: ['z.nan()', 'Use z.number().'],
  never: ['z.never()', 'Remove the field.'],
  null: ['z.null() alone', USE_OPTIONAL],
  pipe: ['.transform(), .pipe(), z.preprocess() or a codec', IN_VARIANT],
  set: ['z.set()', "Use z.array(item).meta({ 'x-kubernetes-list-type': 'set' })."],
  template_literal: ['z.templateLiteral()', 'Use z.string().regex().'],
  transform: ['.transform()', IN_VARIANT],
  tuple: ['z.tuple()', 'Use z.object() with a name for each position, or z.array(item).length(n).'],
  undefined: ['z.undefined()', USE_OPTIONAL],
  void: ['z.void()', USE_OPTIONAL],
};

/** Reports a feature of zod that Kubernetes lacks, and gives an empty schema to go on with. */
export function refuse(place: Place, feature: string, fix: string): Converted {
  place.report({ code: 'unenforceable', message: `Kubernetes cannot enforce ${feature}.`, fix });
  return { schema: {} };
}

export function refuseType(place: Place, type: string): Converted {
  const fix = 'Use a string, number, boolean, enum, array, record or object.';
  return refuse(place, ...(TYPES[type] ?? [`z.${type}()`, fix]));
}

export function refuseCheck(place: Place, { check }: ZodCheck): void {
  if (check === 'custom') refuse(place, '.refine(), .superRefine() or .check(), which run JavaScript', USE_RULE);
  else if (check !== 'overwrite') refuse(place, `the check "${check}" on this type`, USE_RULE);
  else {
    const feature = '.trim(), .toLowerCase(), .toUpperCase(), .normalize() or .overwrite(), which change the value';
    refuse(place, feature, 'Refuse other spellings with .regex() or .lowercase().');
  }
}
