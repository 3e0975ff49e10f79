// Transforms work on Go's values, where `3` is an int64 or a float64, and formats and conversions tell them apart.
import { isJsonObject, mapValues, type Json } from '../../../core/model/json.js';
import { Fault } from '../../../gotemplate/error.js';
import { JsonWriter } from '../../../gotemplate/format/json.js';
import { encodings } from '../../../gotemplate/functions/encodings.js';
import { letterCase } from '../../../gotemplate/functions/letter-case.js';
import { Run, within } from '../../../gotemplate/run.js';
import { withoutStrayBytes } from '../../../gotemplate/values/bytes.js';
import { makeFloat } from '../../../gotemplate/values/numbers.js';
import type { Value } from '../../../gotemplate/values/value.js';
import { Fatal } from '../../reconcile/result.js';
import { fail } from './failure.js';

/** What a whole number is. It depends on the decoder that Go last read the object with. */
export type WholeNumbers = 'int64' | 'float64';

const writer = new JsonWriter({ escapesHtml: true, indents: false });

export function toGo(json: Json, numbers: WholeNumbers): Value {
  if (typeof json === 'number') return numbers === 'float64' ? makeFloat(json) : json;
  if (Array.isArray(json)) return json.map((item) => toGo(item, numbers));
  return isJsonObject(json) ? mapValues(json, (value) => toGo(value, numbers)) : json;
}

export function jsonText(value: Value): string {
  return writer.write(value);
}

export function fromGo(value: Value): Json {
  if (typeof value === 'string') return withoutStrayBytes(value);
  // Go reads `-0` back as an integer.
  return JSON.parse(jsonText(value), (_, part: Json) => (part === 0 ? 0 : part)) as Json;
}

/** Calls a function of sprig that does the same with a text as Go's own library. */
export function sprig(name: 'upper' | 'lower' | 'adler32sum' | 'mustFromJson', text: string): Value {
  return (letterCase[name] ?? encodings[name])?.call(text);
}

/** Runs code of the template interpreter outside a template, with a budget of its own. */
export function inGo<T>(work: () => T): T {
  try {
    return within(new Run({}, Math.random, () => {}), work);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    if (error.kind === 'execution') fail(error.message);
    throw new Fatal('unsupported-function', error.message);
  }
}
