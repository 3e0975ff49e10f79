import { closest, didYouMean } from '../../core/findings/suggest.js';
import { formatPath, type Json, type JsonObject } from '../../core/model/json.js';
import { METADATA, withoutEmptyFields } from './metadata.js';
import { type SchemaNode, UNTYPED } from './node.js';
import { type Defect, MOST_LISTED, oneOf, show } from './problem.js';
import type { Walk } from './walk.js';

/** Prunes a value and fills in its defaults, as the server does on decoding. Only what changes is copied. */
export class Normalizer {
  readonly #parents: SchemaNode[] = [];
  #keepsNull: boolean;

  constructor(
    private readonly walk: Walk,
    private readonly defaults = true,
  ) {
    this.#keepsNull = !defaults || (walk.options.apply === true && !walk.options.builtIn);
  }

  value(node: SchemaNode, value: Json, keepsUnknown = node.preservesUnknown): Json {
    if (value === null) {
      return this.defaults && node.hasDefault && !node.nullable ? this.value(node, node.newDefault()) : null;
    }
    if (typeof value !== 'object') return value;
    if (Array.isArray(value)) return node.type === 'array' ? this.#list(node, value, keepsUnknown) : value;
    // A value of the wrong type is one mistake: its fields are not each reported as unknown.
    return (node.type ?? 'object') === 'object' ? this.object(node, value, node.embedded, keepsUnknown) : value;
  }

  /** A resource has `apiVersion`, `kind` and `metadata` whatever its schema says. */
  object(node: SchemaNode, value: JsonObject, isResource: boolean, keepsUnknown = node.preservesUnknown): JsonObject {
    let result = value;
    for (const key of Object.keys(value)) {
      const before = value[key];
      const after = before === undefined ? undefined : this.#field(node, key, before, isResource, keepsUnknown);
      if (after === before && after !== undefined) continue;
      if (result === value) result = { ...value };
      if (after === undefined) delete result[key];
      else result[key] = after;
    }
    if (!this.defaults) return result;
    for (const key of node.defaultedFields) {
      const field = Object.hasOwn(result, key) ? undefined : node.field(key);
      if (field) result = { ...result, [key]: this.#below(node, key, field, field.newDefault()) };
    }
    return result;
  }

  #field(node: SchemaNode, key: string, value: Json, isResource: boolean, keepsUnknown: boolean): Json | undefined {
    if (isResource && (key === 'apiVersion' || key === 'kind')) return value;
    if (isResource && key === 'metadata') return this.#metadata(node, value);
    const child = node.child(key);
    if (!child) {
      if (keepsUnknown) return value;
      this.walk.report(this.#unknownField(node, key), key);
      return undefined;
    }
    if (typeof value !== 'object') return value;
    if (value === null && !child.nullable && !child.hasDefault && !(this.#keepsNull && child.type)) return undefined;
    return this.#below(node, key, child, value);
  }

  #metadata(parent: SchemaNode, value: Json): Json {
    const keepsNull = this.#keepsNull;
    this.#keepsNull = false;
    const result = this.#below(parent, 'metadata', METADATA, value);
    this.#keepsNull = keepsNull;
    return withoutEmptyFields(result);
  }

  #below(parent: SchemaNode, key: string, node: SchemaNode, value: Json): Json {
    this.#parents.push(parent);
    this.walk.path.push(key);
    const result = this.value(node, value);
    this.walk.path.pop();
    this.#parents.pop();
    return result;
  }

  #list(node: SchemaNode, list: Json[], keepsUnknown: boolean): Json[] {
    const items = node.items ?? UNTYPED;
    let result = list;
    for (let at = 0; at < list.length; at++) {
      const before = list[at] ?? null;
      if (typeof before !== 'object') continue;
      this.walk.path.push(at);
      const after = this.value(items, before, keepsUnknown || items.preservesUnknown);
      this.walk.path.pop();
      if (after === before) continue;
      if (result === list) result = [...list];
      result[at] = after;
    }
    return result;
  }

  #unknownField(node: SchemaNode, key: string): Defect {
    const names = node.fieldNames;
    const suggestion = closest(key, names);
    return {
      code: 'unknown-field',
      message: `${this.walk.options.owner ?? 'The schema'} has no field ${show(key)}.${didYouMean(key, names)}`,
      found: show(key),
      expected: describeFields(names, suggestion),
      fix: suggestion === undefined ? this.#rightPlace(node, key) : undefined,
      suggestion,
    };
  }

  /** Wrong indentation puts a field one level too high or too low. */
  #rightPlace(node: SchemaNode, key: string): string | undefined {
    const { path } = this.walk;
    const below = node.fieldNames.find((name) => node.field(name)?.field(key));
    if (below !== undefined) return `Move it under ${formatPath([...path, below])}.`;
    return this.#parents.at(-1)?.field(key) ? `Move it out of ${formatPath(path)}.` : undefined;
  }
}

function describeFields(names: readonly string[], suggestion: string | undefined): string {
  if (names.length === 0) return 'no fields';
  return suggestion !== undefined && names.length > MOST_LISTED ? show(suggestion) : oneOf(names);
}
