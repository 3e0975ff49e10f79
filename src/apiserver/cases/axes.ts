import { isJsonObject, jsonEqual, valueAt, type FieldPath, type Json } from '../../core/model/json.js';
import type { CelRule, OpenApiSchema } from '../../core/model/openapi.js';
import { around } from './texts.js';
import { hintsOf, mentioning } from './hints.js';
import { Leaf } from './leaves.js';
import { subsetsOf } from './subsets.js';

/** One way to fill a field. With neither a value nor a count, the field is left out. */
export interface Option {
  /**
   * `main` ones are combined, `low` and `high` are bounds, `other` serves updates, and a `spare` satisfies rules.
   * A `subset` is a whole list of several values of an enum.
   */
  readonly role: 'main' | 'low' | 'high' | 'other' | 'spare' | 'subset';
  readonly value?: Json;
  /** The items of a list or a map; 1 for an object. */
  readonly count?: number;
}

/** A field and its options. The first option is the plainest. */
export interface Axis {
  readonly index: number;
  readonly path: FieldPath;
  /** An enum or a boolean. */
  readonly isClass: boolean;
  readonly options: readonly Option[];
  /** The field is there only while this one is. */
  readonly parent: Axis | undefined;
}

/** The position of an option, for each axis. */
export type Picks = readonly number[];

/**
 * Makes a field's value. `item` counts the copies that a list or map around it makes, which have to differ.
 * `forced` gives one list or map a length that is none of its options.
 */
export type Build = (picks: Picks, item: number, forced?: { axis: Axis; count: number }) => Json | undefined;

interface Site {
  readonly path: FieldPath;
  readonly optional: boolean;
  readonly parent: Axis | undefined;
  /** The rules of the enclosing schemas, and those of them that concern this field. */
  readonly rules: readonly CelRule[];
  readonly concerning: readonly CelRule[];
  /** The field tells the items of its list apart. */
  readonly isKey: boolean;
}

/** A list or map that may be longer is tried at this length. */
const MOST_ITEMS = 64;

/** Ends the path of the axis that picks a map's keys. */
export const MAP_KEY_STEP = '(key)';

const ABSENT: Option = { role: 'main' };
const MAP_KEY: OpenApiSchema = { type: 'string' };

/** Takes a schema apart into the choices that a value of it makes. */
export function axesOf(root: OpenApiSchema): { readonly axes: readonly Axis[]; readonly build: Build } {
  const axes: Axis[] = [];

  function add(site: Site, isClass: boolean, options: readonly Option[]): Axis {
    const distinct = [...(site.optional ? [ABSENT] : []), ...options].filter(
      (option, at, all) => all.findIndex((it) => it.count === option.count && jsonEqual(it.value, option.value)) === at,
    );
    const axis = { index: axes.length, path: site.path, isClass, options: distinct, parent: site.parent };
    axes.push(axis);
    return axis;
  }

  function field(schema: OpenApiSchema, outer: Site): Build {
    const own = schema['x-kubernetes-validations'] ?? [];
    const site = { ...outer, rules: [...outer.rules, ...own], concerning: [...own, ...outer.concerning] };
    if (schema.enum) return leaf(schema, site);
    if (schema.items) return collection(schema, schema.items, site);
    if (schema['x-kubernetes-embedded-resource'] === true) return leaf(schema, site);
    if (schema.properties) return object(schema, site);
    const values = schema.additionalProperties;
    return typeof values === 'object' ? collection(schema, values, site) : leaf(schema, site);
  }

  function leaf(schema: OpenApiSchema, site: Site): Build {
    const values = new Leaf(schema, hintsOf(site.concerning));
    const isClass = schema.enum !== undefined || schema.type === 'boolean';
    // Leaving the field out already tries its default.
    const plain = Array.from({ length: isClass ? (schema.enum?.length ?? 2) : 3 }, (_, at) => values.nth(at)).filter(
      (value) => value !== undefined && !(site.optional && jsonEqual(value, schema.default)),
    );
    const options: Option[] = isClass
      ? plain.map((value) => ({ role: 'main', value }))
      : [
          { role: 'main', value: plain[0] },
          { role: 'low', value: values.bound('low') },
          { role: 'high', value: values.bound('high') },
          { role: 'other', value: plain[1] },
          ...values.spares().map((value) => ({ role: 'spare', value }) as const),
        ];
    const usable = options.filter(({ value }) => value !== undefined);
    const axis = add(site, isClass, usable);
    return (picks, item) => {
      const { value } = axis.options[picks[axis.index] ?? 0] ?? ABSENT;
      if (value === undefined || item === 0 || (isClass && !site.isKey)) return value;
      const next = values.nth(item);
      return jsonEqual(next, value) ? values.nth(0) : (next ?? value);
    };
  }

  function object(schema: OpenApiSchema, site: Site, keys: readonly string[] = []): Build {
    // An object that defaults to its children's defaults is there whether it is written or not.
    const implied = site.optional && defaultsToChildren(schema);
    const axis = site.optional && !implied ? add(site, false, [{ role: 'main', count: 1 }]) : undefined;
    const children = Object.entries(schema.properties ?? {}).map(([name, child]) => {
      const required = schema.required?.includes(name) === true || keys.includes(name);
      const below = { ...site, path: [...site.path, name], parent: axis ?? site.parent, isKey: keys.includes(name) };
      return [name, field(child, { ...below, optional: !required, concerning: mentioning(site.rules, name) })] as const;
    });
    return (picks, item, forced) => {
      if (axis && picks[axis.index] === 0) return undefined;
      const entries = children.map(([name, build]) => [name, build(picks, item, forced)] as const);
      const present = entries.filter((entry): entry is [string, Json] => entry[1] !== undefined);
      return implied && present.length === 0 ? undefined : Object.fromEntries(present);
    };
  }

  function collection(schema: OpenApiSchema, items: OpenApiSchema, site: Site): Build {
    const isList = schema.items !== undefined;
    const least = (isList ? schema.minItems : schema.minProperties) ?? 0;
    const most = (isList ? schema.maxItems : schema.maxProperties) ?? Math.max(2, least);
    const hints = hintsOf(site.concerning);
    // The lengths of lists inside lists multiply.
    const cap = site.path.some((step) => typeof step === 'number' || step === '*') ? 2 : MOST_ITEMS;
    const counts: [Option['role'], number][] = [
      ['main', Math.min(most, Math.max(1, least))],
      ['low', least],
      ['high', Math.min(most, Math.max(cap, least))],
      ...[2, ...hints.numbers].filter((n) => n >= least && n <= cap).map((n): ['spare', number] => ['spare', n]),
    ];
    const subsets = isList ? subsetsOf(items, least, schema.maxItems) : [];
    const axis = add(site, false, [
      ...counts.map(([role, count]) => ({ role, count: Math.min(count, 1000) })),
      ...subsets.map((value) => ({ role: 'subset', value }) as const),
    ]);
    const inner = { ...site, path: [...site.path, isList ? 0 : '*'], optional: false, parent: axis, isKey: isList };
    const keys = schema['x-kubernetes-list-map-keys'];
    const build = keys
      ? object(items, { ...inner, rules: [...site.rules, ...(items['x-kubernetes-validations'] ?? [])] }, keys)
      : field(items, inner);
    const names = new Leaf(MAP_KEY, hints);
    const prefixes = isList
      ? undefined
      : add({ ...inner, path: [...site.path, MAP_KEY_STEP] }, false, keyOptions(hints.texts));
    return (picks, outer, forced) => {
      const picked = axis.options[picks[axis.index] ?? 0] ?? ABSENT;
      const { count } = forced?.axis === axis ? forced : picked;
      if (count === undefined) return picked.value;
      const built = Array.from({ length: count }, (_, item) => build(picks, outer + item, forced));
      const values = built.filter((value) => value !== undefined);
      if (!prefixes) {
        const distinct = [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
        return distinct.length < least ? values : distinct;
      }
      const given = prefixes.options[picks[prefixes.index] ?? 0]?.value;
      return Object.fromEntries(values.map((value, at) => [keyOf(given, names.nth(at), at), value]));
    };
  }

  const build = field(root, { path: [], optional: false, parent: undefined, rules: [], concerning: [], isKey: false });
  return { axes, build };
}

/** The keys to try for a map besides its plain one, for rules that ask for certain keys. */
function keyOptions(literals: readonly string[]): Option[] {
  return [ABSENT, ...[...around(literals), 'A'].map((value) => ({ role: 'spare', value }) as const)];
}

function keyOf(given: Json | undefined, word: Json | undefined, at: number): string {
  const plain = typeof word === 'string' ? word : `key${at}`;
  if (typeof given !== 'string') return plain;
  if (given === 'A') return plain.toUpperCase();
  return at === 0 ? given : `${given}${plain}`;
}

function defaultsToChildren(schema: OpenApiSchema): boolean {
  if (!isJsonObject(schema.default) || (schema.required ?? []).length > 0) return false;
  return Object.entries(schema.default).every(([name, value]) =>
    jsonEqual(value, valueAt(schema.properties, [name, 'default'])),
  );
}
