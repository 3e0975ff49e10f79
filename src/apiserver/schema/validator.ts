import { isJsonObject, type Json, type JsonObject } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { checkAlternatives } from './alternatives.js';
import { checkRules } from './cel/rules.js';
import { checkConstraints } from './constraints.js';
import { identityOf, isUnchanged, predecessors } from './correlation.js';
import { checkEmbeddedResource, METADATA } from './metadata.js';
import { schemaNodeOf, type SchemaNode } from './node.js';
import { type Problem, show, fieldLabel } from './problem.js';
import { describeExpected, hasType, reportType } from './types.js';
import { Walk } from './walk.js';

/** After these a rule would only fail for the same reason, in worse words. */
const BLOCKING = new Set([
  'wrong-type',
  'null-value',
  'missing-field',
  'not-allowed-value',
  'wrong-length',
  'wrong-format',
]);

/** Validates a value that is pruned and defaulted, in one walk over the fields that it has. */
export class Validator {
  /** Faults that an unchanged value may keep. */
  readonly #schema: Walk;
  /** Faults that nothing excuses, and those of rules, which decide that for themselves. */
  readonly #firm: Walk;
  readonly #duplicates: Walk;
  /** The innermost value around the walk that has a predecessor. */
  #correlated: readonly [node: SchemaNode, value: Json, old: Json] | undefined;
  readonly #isUnchanged = (): boolean => this.#correlated !== undefined && isUnchanged(...this.#correlated);

  constructor({ options, path }: Walk) {
    this.#schema = new Walk(options, path);
    this.#firm = new Walk(options, path);
    this.#duplicates = new Walk(options, path);
  }

  /** Everything that is wrong with `value`, which replaces `old` if that is given. */
  run(node: SchemaNode, value: Json, old?: Json): Problem[] {
    this.#visit(node, value, old);
    // Duplicates pass for as long as the stored object has any.
    const excused = old !== undefined && this.#duplicates.problems.length > 0 && hasDuplicates(node, old);
    return [...this.#schema.problems, ...(excused ? [] : this.#duplicates.problems), ...this.#firm.problems];
  }

  #visit(node: SchemaNode, value: Json, old: Json | undefined): void {
    const walk = this.#schema;
    const known = walk.problems.length;
    const outer = this.#correlated;
    if (old !== undefined && (typeof value === 'object' || node.rules.length > 0))
      this.#correlated = [node, value, old];
    if (!hasType(node, value, walk)) reportType(node, value, walk);
    else {
      if (node.constrained) checkConstraints(node.schema, value, walk);
      if (Array.isArray(value)) this.#list(node, value, old);
      else if (isJsonObject(value)) this.#object(node, value, isJsonObject(old) ? old : undefined);
      if (node.hasAlternatives && value !== null) {
        checkAlternatives(node.schema, value, walk, (alternative) => this.#attempt(alternative, value));
      }
    }
    if (walk.problems.length > known && old !== undefined && isUnchanged(node, value, old))
      walk.problems.length = known;
    if (node.rules.length > 0 && value !== null && !walk.problems.slice(known).some(({ code }) => BLOCKING.has(code))) {
      checkRules(node, value, old ?? undefined, this.#firm, this.#isUnchanged);
    }
    this.#correlated = outer;
  }

  #attempt(alternative: OpenApiSchema, value: Json): Problem[] {
    return new Validator(this.#schema).run(schemaNodeOf(alternative), value);
  }

  #object(node: SchemaNode, object: JsonObject, old: JsonObject | undefined): void {
    const walk = this.#schema;
    for (const key of node.required) {
      if (Object.hasOwn(object, key)) continue;
      const expected = describeExpected(node.field(key));
      const message = `The required field ${show(key)} is missing.`;
      walk.report({ code: 'missing-field', message, found: 'nothing', expected }, key);
    }
    for (const key of Object.keys(object)) {
      const child = node.child(key);
      if (!child) continue;
      walk.path.push(key);
      this.#visit(child, object[key] ?? null, old && Object.hasOwn(old, key) ? old[key] : undefined);
      walk.path.pop();
    }
    if (!node.embedded) return;
    checkEmbeddedResource(object, this.#firm);
    walk.path.push('metadata');
    if (object.metadata != null) this.#visit(METADATA, object.metadata, undefined);
    walk.path.pop();
  }

  #list(node: SchemaNode, list: Json[], old: Json | undefined): void {
    const { path } = this.#schema;
    if (node.listType !== 'atomic' && list.length > 1) reportDuplicates(node, list, this.#duplicates);
    if (!node.items) return;
    const before = predecessors(node, old);
    for (let at = 0; at < list.length; at++) {
      const item = list[at] ?? null;
      path.push(at);
      this.#visit(node.items, item, before?.(item));
      path.pop();
    }
  }
}

export function reportDuplicates(node: SchemaNode, list: readonly Json[], walk: Walk): void {
  const keys = node.listType === 'map' ? node.schema['x-kubernetes-list-map-keys'] : undefined;
  const firstAt = new Map<string, number>();
  list.forEach((item, at) => {
    const identity = identityOf(node, item);
    const first = firstAt.get(identity) ?? at;
    firstAt.set(identity, first);
    if (first === at) return;
    const message = `${fieldLabel([...walk.path, at])} repeats ${fieldLabel([...walk.path, first])}.`;
    const expected = keys ? `items that differ in ${keys.join(' or ')}` : 'items that all differ';
    walk.report({ code: 'duplicate-item', message, found: show(JSON.parse(identity) as Json), expected }, at);
  });
}

function hasDuplicates(node: SchemaNode, value: Json): boolean {
  return new Validator(new Walk()).run(node, value).some(({ code }) => code === 'duplicate-item');
}
