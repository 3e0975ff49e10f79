import { refuse } from '../error.js';
import { checkTextSize } from '../limits.js';
import { spend } from '../run.js';
import { mendBytes } from '../values/bytes.js';
import { Dict } from '../values/dict.js';
import { ordered } from '../values/maps.js';
import { Boxed, Int, NamedString, Struct, WholeFloat, type List, type Value } from '../values/value.js';
import { bytesOf, show } from './printf.js';
import { hex } from './quote.js';

const NEEDS_CARE = /[^ !#-%'-;=?-[\]-~]/;
// Go gives up on a value that holds itself at about this depth.
const DEEPEST = 1000;

function quoteCarefully(text: string, escapesHtml: boolean): string {
  return JSON.stringify(mendBytes(text)).replace(/[<>&\u2028\u2029]|\\(?:\\|ud[\da-f]{3})/g, (found) => {
    if (found.length > 1) return found.length > 2 ? '\\ufffd' : found;
    return escapesHtml || found > '~' ? `\\u${hex(found.charCodeAt(0), 4)}` : found;
  });
}

function jsonFloat(value: number): string {
  if (!Number.isFinite(value)) refuse(`json: unsupported value: ${show(value)}`);
  return Object.is(value, -0) ? '-0' : String(value);
}

/** Go's encoding/json: sorted keys, and `<`, `>` and `&` escaped unless that is turned off. */
export class JsonWriter {
  constructor(private readonly style: { readonly escapesHtml: boolean; readonly indents: boolean }) {}

  private string(text: string): string {
    return NEEDS_CARE.test(text) ? quoteCarefully(text, this.style.escapesHtml) : `"${text}"`;
  }

  /** Writes a map, or a list when there are no keys. */
  private members(keys: readonly string[] | undefined, values: readonly Value[], depth: number): string {
    if (values.length === 0) return keys ? '{}' : '[]';
    if (depth > DEEPEST) refuse('json: unsupported value: encountered a cycle');
    spend(20 + values.length);
    const indent = this.style.indents ? `\n${'  '.repeat(depth + 1)}` : '';
    let text = keys ? '{' : '[';
    for (let at = 0; at < values.length; at++) {
      text += (at ? ',' : '') + indent + (keys ? this.string(keys[at]!) + (indent ? ': ' : ':') : '');
      checkTextSize((text += this.write(values[at], depth + 1)).length);
    }
    return text + (indent && indent.slice(0, -2)) + (keys ? '}' : ']');
  }

  private boxed(value: Boxed, depth: number): string {
    if (value instanceof Int) return String(value.value);
    if (value instanceof WholeFloat) return jsonFloat(value.value);
    if (value instanceof NamedString) return this.string(value.value);
    const json = (value as Struct).json();
    if (!Array.isArray(json)) return this.write(json);
    return this.members(
      json.map(([key]) => key),
      json.map(([, member]) => member),
      depth,
    );
  }

  write(value: Value, depth = 0): string {
    if (typeof value === 'string') return this.string(value);
    if (value instanceof Dict) return value.nil ? 'null' : this.members(value.keys, value.values, depth);
    if (typeof value === 'number') return jsonFloat(value + 0);
    if (typeof value !== 'object' || value === null)
      return value === true ? 'true' : value === false ? 'false' : 'null';
    if (value instanceof Boxed) return this.boxed(value, depth);
    if (!Array.isArray(value)) return this.write(ordered(value), depth);
    const list: List = value;
    if (list.nil) return 'null';
    const bytes = bytesOf(list);
    return bytes ? `"${bytes.toString('base64')}"` : this.members(undefined, list, depth);
  }
}
