import { isJsonObject, type Json } from '../../core/model/json.js';
import { describeChoices } from './constraints.js';
import type { SchemaNode } from './node.js';
import { show, fieldLabel } from './problem.js';
import type { Walk } from './walk.js';
import type { SchemaType } from '../../core/model/openapi.js';

const TYPE_NAMES: Readonly<Record<string, string>> = {
  object: 'an object',
  array: 'a list',
  string: 'a string',
  integer: 'an integer',
  number: 'a number',
  boolean: 'a boolean',
  'int-or-string': 'an integer or a string',
};

export const isInt64 = (value: Json): boolean => Number.isInteger(value) && Math.abs(value as number) < 2 ** 63;

export function hasType({ type, nullable }: SchemaNode, value: Json, walk: Walk): boolean {
  if (value === null) return nullable || type === undefined;
  if (type !== 'int-or-string') return type === undefined || isOfType(value, type);
  // Built-in kinds give this type to quantities, which take fractions.
  return typeof value === 'string' || isInt64(value) || (walk.options.builtIn === true && Number.isFinite(value));
}

export function isOfType(value: Json, type: SchemaType): boolean {
  if (type === 'integer') return isInt64(value);
  if (type === 'number') return Number.isFinite(value);
  if (type === 'array') return Array.isArray(value);
  return type === 'object' ? isJsonObject(value) : typeof value === type;
}

/** What to write for a field: its choices, or else its type. */
export function describeExpected(node: SchemaNode | undefined): string {
  if (node?.schema.enum?.length) return describeChoices(node.schema.enum);
  return node?.type === undefined ? 'a value' : (TYPE_NAMES[node.type] ?? `the unknown type ${show(node.type)}`);
}

export function reportType(node: SchemaNode, value: Json, walk: Walk): void {
  const subject = fieldLabel(walk.path);
  const expected = describeExpected(node);
  if (value === null) {
    const fix = 'Give it a value, or leave it out.';
    walk.report({ code: 'null-value', message: `${subject} cannot be null.`, found: 'null', expected, fix });
    return;
  }
  const actual = TYPE_NAMES[Array.isArray(value) ? 'array' : typeof value];
  const message = `${subject} must be ${TYPE_NAMES[node.type ?? ''] ?? expected}, not ${actual}.`;
  walk.report({ code: 'wrong-type', message, found: show(value), expected, fix: conversion(node, value) });
}

function conversion({ type, items }: SchemaNode, value: Json): string | undefined {
  if (type === 'string' && typeof value === 'boolean') {
    return 'Put it in quotes: without them, YAML reads yes, no, on, off, y and n as booleans.';
  }
  if (type === 'string' && typeof value === 'number') return 'Put it in quotes.';
  if (type === 'array' && items?.type === typeof value) return `Write it as a list: ${show([value])}.`;
  if (typeof value !== 'string') return undefined;
  const bare = { boolean: /^(true|false)$/, integer: /^-?(0|[1-9]\d*)$/, number: /^-?(0|[1-9]\d*)(\.\d+)?$/ };
  const fits = (type === 'boolean' || type === 'integer' || type === 'number') && bare[type].test(value);
  return fits ? 'Remove the quotes.' : undefined;
}
