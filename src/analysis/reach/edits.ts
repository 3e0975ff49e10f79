// Guesses which change to a request passes a template's test: a constant of the test, or a key of the environment.
import { MAP_KEY_STEP, type Axis } from '../../apiserver/cases/axes.js';
import type { RequestSpace } from '../../apiserver/cases/requests.js';
import { around } from '../../apiserver/cases/texts.js';
import type { Clue } from '../../core/model/branch.js';
import { isJsonObject, listOf, mapOf, valueAt, withValue, type FieldPath, type Json } from '../../core/model/json.js';
import type { Manifest } from '../../core/model/objects.js';

/** One change to a request. */
export interface Edit {
  /** `metadata.namespace=maps`. */
  readonly label: string;
  readonly apply: (request: Manifest) => Manifest;
}

const METADATA_MAPS = ['labels', 'annotations'];
const MOST_ITEMS = 64;

const OWN_NAMES = ['name', 'namespace'];
const IN_ENVIRONMENT = ['context', 'data'];

/**
 * The clue without the request's name and namespace, if it is about a composed resource and not about the environment.
 * Those then mostly say which resource is meant, and another name does not make that report something else.
 */
export function withoutOwnNames(clue: Clue): Clue {
  const has = (name: string): boolean => clue.fields.includes(name);
  if (!has('observed') || !has('resources') || IN_ENVIRONMENT.some(has)) return clue;
  return { ...clue, fields: clue.fields.filter((name) => !OWN_NAMES.includes(name)) };
}

/** The edits that may make a test go the other way. They need not leave the request valid. */
export function editsFor(space: RequestSpace, environment: readonly Manifest[], clue: Clue): Edit[] {
  const { fields, values } = clue;
  const words = environment.flatMap(({ data }) => wordsUnder(data, fields));
  const numbers = values.flatMap((value) => (typeof value === 'number' ? [value, value + 1, value - 1] : []));
  const texts = values.filter((value): value is string => typeof value === 'string' && value !== '');
  const guesses = [
    ...new Set([...words, ...texts, ...numbers, ...values.filter((it) => it === true), ...around(texts)]),
  ];
  const keyAfter = (name: string): string[] => fields.slice(fields.indexOf(name) + 1).slice(0, 1);
  const inMetadata = METADATA_MAPS.filter((name) => fields.includes(name)).flatMap((name) =>
    keyAfter(name).flatMap((key) => [...texts, 'true'].map((value) => setting(['metadata', name, key], value))),
  );
  const inFields = space.axes
    .filter((axis) => fields.includes(nameOf(axis)))
    .flatMap((axis) => {
      if (axis.path.at(-1) === MAP_KEY_STEP) return [];
      if (axis.path.at(-1) === '*') {
        const held = [...guesses, ...plainValues(axis).slice(0, 1)];
        const keys = [...keyAfter(nameOf(axis)), ...words, ...texts];
        return keys.flatMap((key) => held.map((value) => fieldEdit(space, axis, value, key)));
      }
      if (axis.options.some(({ count }) => count !== undefined))
        return numbers.flatMap((length) => lengthEdit(space, axis, length));
      return fitting(axis, guesses).map((value) => fieldEdit(space, axis, value));
    });
  const naming = space.axes.filter((axis) => fields.includes(nameOf(axis)));
  return [...words.flatMap((word) => identityEdits(space, naming, word)), ...inFields, ...inMetadata];
}

/** The edits that put a key of the environment into each text field. */
export function editsWithKey(space: RequestSpace, key: string): Edit[] {
  const texts = space.axes.filter((axis) => !axis.isClass && fitting(axis, [key]).length > 0);
  return [...identityEdits(space, texts, key), ...texts.map((axis) => fieldEdit(space, axis, key))];
}

function nameOf({ path }: Axis): string {
  return String(path.findLast((step) => typeof step === 'string' && step !== '*' && step !== MAP_KEY_STEP));
}

function plainValues({ options }: Axis): Json[] {
  return options.flatMap(({ value, role }) => (value === undefined || role === 'subset' ? [] : [value]));
}

/** A boolean or a class is tried with all its values where the test names none of them. */
function fitting(axis: Axis, guesses: readonly Json[]): Json[] {
  const plain = plainValues(axis);
  const typed = guesses.filter((value) => typeof value === typeof plain[0]);
  return axis.isClass && typed.length === 0 ? plain : typed;
}

/** The keys and texts that the environment holds under one of these names. */
function wordsUnder(node: Json | undefined, names: readonly string[]): string[] {
  if (typeof node !== 'object' || node === null) return [];
  return Object.entries(node).flatMap(([name, value]) => {
    const own = isJsonObject(value) ? Object.keys(value) : [value].flat();
    const words = names.includes(name) ? own.filter((word) => typeof word === 'string') : [];
    return [...words, ...wordsUnder(value, names)];
  });
}

/** A key such as `maps/photos` or `Bucket/maps/photos` names a request: this one, or one that a field of it refers to. */
function identityEdits(space: RequestSpace, axes: readonly Axis[], key: string): Edit[] {
  const [name, namespace] = key.split('/').reverse();
  if (!name || namespace === undefined) return [];
  const inNamespace = namespace ? [setting(['metadata', 'namespace'], namespace)] : [];
  return axes
    .filter((axis) => !axis.isClass && nameOf(axis) !== 'namespace' && fitting(axis, [name]).length > 0)
    .map((axis) => together([...inNamespace, fieldEdit(space, axis, name)]));
}

export function together(edits: readonly Edit[]): Edit {
  return {
    label: edits.map(({ label }) => label).join(', '),
    apply: (request) => edits.reduce((edited, edit) => edit.apply(edited), request),
  };
}

function labelOf(path: FieldPath, value: string): string {
  return `${(path[0] === 'spec' ? path.slice(1) : path).join('.').replaceAll('.0', '[0]')}=${value}`;
}

function setting(path: FieldPath, value: Json): Edit {
  const label = labelOf(path, typeof value === 'string' && /^[\w./:@-]+$/.test(value) ? value : JSON.stringify(value));
  return { label, apply: (request) => withValue(request, path, value) };
}

function fieldEdit(space: RequestSpace, axis: Axis, value: Json, key = 'example'): Edit {
  const isKey = axis.path.at(-1) === MAP_KEY_STEP;
  const name = isKey && typeof value === 'string' ? value : key;
  const path = axis.path.map((step) => (step === '*' || step === MAP_KEY_STEP ? name : step));
  const edit = setting(path, isKey ? 'example' : value);
  return { ...edit, apply: (request) => edit.apply(withParents(space, axis, path, request)) };
}

/** Makes a list as long as a number that its length may be compared with. */
function lengthEdit(space: RequestSpace, axis: Axis, length: number): Edit[] {
  if (!Number.isInteger(length) || length < 2 || length > MOST_ITEMS || axis.path.includes('*')) return [];
  const items = listOf(valueAt(space.withItems(axis, length), axis.path));
  const label = labelOf(axis.path, `(${length} items)`);
  return items.length === length ? [{ ...fieldEdit(space, axis, [...items]), label }] : [];
}

/** The request with the objects and lists around a field, where it lacks them, as a case that has the field holds them. */
function withParents(space: RequestSpace, axis: Axis, path: FieldPath, request: Manifest): Manifest {
  const depth = path.findIndex((_, at) => valueAt(request, path.slice(0, at + 1)) === undefined);
  if (depth === -1 || (depth === path.length - 1 && path[depth] !== 0)) return request;
  const missing = path.slice(0, path[depth] === 0 ? depth : depth + 1);
  const filled = space.request(space.with(space.plainest, axis, 0));
  const sample = axis.path
    .slice(0, missing.length)
    .reduce<Json | undefined>(
      (node, step) => (step === '*' ? Object.values(mapOf(node))[0] : valueAt(node, [step])),
      filled,
    );
  return sample === undefined ? request : withValue(request, missing, sample);
}
