// Reads an Each from outside, through its rows: one map for each item, with its key and the state of its resources.
import type { NodeOf } from '../../expr/nodes.js';
import { findLoop } from '../loops.js';
import type { Enclosure } from '../model.js';
import { ifPresent, thenUnlessPending } from './choices.js';
import { ABSENT_CODE, invoke, quote, type Code } from './code.js';
import { boundTo, printOperand, type TemplateContext } from './context.js';
import { asTest, asText } from './operands.js';
import type { Writer } from './writer.js';

/** The other fields of a row are named after variables, which never start with an underscore. */
export const ROW_KEY = '_key';

export function loopOverRows(loop: string, writer: Writer, context: TemplateContext): Writer {
  return writer.loop(boundTo(context, `row:${loop}`), boundTo(context, `rows:${loop}`));
}

/** A writer for the row whose key is the text `key`. */
export function rowWithKey(loop: string, key: Code, writer: Writer, context: TemplateContext): Writer {
  const isWanted = invoke('eq', `${boundTo(context, `row:${loop}`)}.${ROW_KEY}`, key);
  return loopOverRows(loop, writer, context).branch(isWanted)[0];
}

/** A writer for where the conditions of `enclosures` hold, which runs once for each row of their loops. */
export function within(enclosures: readonly Enclosure[], writer: Writer, context: TemplateContext): Writer {
  return enclosures.reduce(
    (here, each) =>
      each.kind === 'when'
        ? here.branch(asTest(printOperand(each.condition, here, context)))[0]
        : loopOverRows(each.item, here, context),
    writer,
  );
}

export function collectValue({ loop, body }: NodeOf<'collect'>, writer: Writer, context: TemplateContext): Code {
  return thenUnlessPending([body], writer, () => {
    const result = writer.declare('list');
    const row = loopOverRows(loop, writer, context);
    const { code, optional } = printOperand(body, row, context);
    row.assign(result, invoke('append', result, code));
    return optional ? invoke('without', result, 'nil') : result;
  });
}

export function lookupValue(node: NodeOf<'lookup'>, writer: Writer, context: TemplateContext): Code {
  const operand = printOperand(node.key, writer, context);
  const given = writer.reusable(operand.code);
  const path = findLoop(context.analysis.variant, node.loop)?.each.path ?? '';
  const lookUp = (here: Writer): Code => {
    const key = here.reusable(asText({ ...operand, code: given }, here));
    const result = here.declare(ABSENT_CODE);
    const found = here.declare('false', here.temporary('found'));
    const row = rowWithKey(node.loop, key, here, context);
    row.assign(found, 'true');
    const { code } = printOperand(node.body, row, context);
    row.assign(result, code);
    here.branch(invoke('not', found))[0].action(`fail (printf "No item of %s has the key %q." ${quote(path)} ${key})`);
    return result;
  };
  return thenUnlessPending([node.body], writer, () => ifPresent(given, operand.optional, writer, lookUp));
}
