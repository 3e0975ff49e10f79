// The values that a cloud gives to the fields that a resource leaves out.
import {
  isJsonObject,
  mapOf,
  textOf,
  valueAt,
  withValue,
  type FieldPath,
  type Json,
  type JsonObject,
} from '../model/json.js';
import type { CloudValue, FieldCondition, KindFacts } from './facts.js';

const PLACEHOLDER = /\{(\w+)\}/g;

interface UnstatedValue {
  readonly fact: CloudValue;
  /** With the index of each list item on the way. */
  readonly path: FieldPath;
  readonly value: string | number | boolean | (string | number | boolean)[];
}

/** The fields that the cloud fills in this object. A field counts only where its parent is stated. */
export function unstatedValues({ cloudValues = [] }: KindFacts, object: JsonObject): UnstatedValue[] {
  return cloudValues.flatMap((fact) => {
    const paths = meets(object, fact.when) ? gapsAt(object, fact.field.split('.'), []) : [];
    const value = paths.length > 0 ? valueIn(fact, object) : undefined;
    return value === undefined ? [] : paths.map((path) => ({ fact, path, value }));
  });
}

export function withCloudValues(facts: KindFacts, object: JsonObject): JsonObject {
  return unstatedValues(facts, object).reduce((filled, { path, value }) => withValue(filled, path, value), object);
}

/** Whether `found` is one that the cloud derives from another field, and so changes along with that. */
export function isDerivedFrom({ value }: CloudValue, found: Json | undefined): boolean {
  const at = typeof value === 'string' ? value.search(PLACEHOLDER) : -1;
  return at !== -1 && typeof found === 'string' && found.startsWith(String(value).slice(0, at));
}

export function meets(object: JsonObject, condition: FieldCondition | undefined): boolean {
  if (condition === undefined) return true;
  const value = valueAt(object, condition.field.split('.'));
  return condition.is ? condition.is.some((one) => one === value) : value !== undefined;
}

function gapsAt(node: unknown, [step, ...rest]: readonly string[], path: FieldPath): FieldPath[] {
  if (step === undefined) return node === undefined ? [path] : [];
  if (Array.isArray(node)) return node.flatMap((item, at) => gapsAt(item, [step, ...rest], [...path, at]));
  return isJsonObject(node) ? gapsAt(valueAt(node, [step]), rest, [...path, step]) : [];
}

function valueIn({ value }: CloudValue, object: JsonObject): UnstatedValue['value'] | undefined {
  if (typeof value !== 'string') return typeof value === 'object' ? [...value] : value;
  const stated = mapOf(valueAt(object, ['spec', 'forProvider']));
  const majorOf = (name = ''): string => textOf(valueAt(stated, [name])).split('.')[0] ?? '';
  if ([...value.matchAll(PLACEHOLDER)].some(([, name]) => majorOf(name) === '')) return undefined;
  return value.replace(PLACEHOLDER, (_, name: string) => majorOf(name));
}
