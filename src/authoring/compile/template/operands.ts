// What the code of every function is made from.
import type { Node } from '../../expr/nodes.js';
import type { ValueInfo } from '../analysis.js';
import { invoke, quote, type Code } from './code.js';
import type { Writer } from './writer.js';

export interface TemplateOperand extends ValueInfo {
  readonly node: Node;
  readonly code: Code;
}

export type Print = (args: readonly TemplateOperand[], writer: Writer) => Code;

export const NO_OPERAND: TemplateOperand = { node: { op: 'absent' }, code: 'nil', optional: true };
export const unary =
  (print: (value: TemplateOperand, writer: Writer) => Code): Print =>
  ([value = NO_OPERAND], writer) =>
    print(value, writer);
export const binary =
  (print: (left: TemplateOperand, right: TemplateOperand, writer: Writer) => Code): Print =>
  ([left = NO_OPERAND, right = NO_OPERAND], writer) =>
    print(left, right, writer);
export const direct =
  (name: string): Print =>
  (args) =>
    invoke(name, ...args.map(({ code }) => code));

/** Code that holds only for `true`. Go would take any value that is not empty for true. */
export function asTest({ code, optional, schema }: Pick<TemplateOperand, 'code' | 'optional' | 'schema'>): Code {
  return optional || schema?.type !== 'boolean' ? invoke('eq', code, 'true') : code;
}

/** Code for a value as text. Numbers go through JSON, because Go prints 1000000.0 as 1e+06. */
export function asText({ code, schema }: Pick<TemplateOperand, 'code' | 'schema'>, writer: Writer): Code {
  if (schema?.type === 'string') return code;
  if (/^(-?\d+|true|false)$/.test(code)) return quote(code);
  if (schema?.type !== undefined) return invoke('mustToJson', code);
  const value = writer.reusable(code);
  const [json, isText] = [invoke('mustToJson', value), invoke('kindIs', '"string"', value)];
  if (writer.isTerse) return invoke('index', invoke('list', json, value), invoke('int', isText));
  return invoke('ternary', value, json, isText);
}

/** Fills a new list or map from `collection`, whose entries `step` gets as variables. */
export function accumulate(
  writer: Writer,
  empty: Code,
  collection: Code,
  step: (result: Code, key: Code, value: Code, body: Writer) => void,
): Code {
  const result = writer.declare(empty);
  const [key, value] = [writer.temporary('key'), writer.temporary('value')];
  step(result, key, value, writer.loop(`${key}, ${value}`, collection));
  return result;
}
