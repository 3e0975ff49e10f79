import type { NodeOf } from '../../expr/nodes.js';
import { ABSENT_CODE, every, invoke, present, type Code } from './code.js';
import { printOperand, type TemplateContext } from './context.js';
import { expectShape } from './shapes.js';
import type { Writer } from './writer.js';

/** Code for a raw expression. Each input reaches it in a variable, and as a copy, because sprig can change a map. */
export function rawValue(node: NodeOf<'raw'>, writer: Writer, context: TemplateContext): Code {
  const inputs = node.args.map((arg) => {
    const operand = printOperand(arg, writer, context);
    return { ...operand, code: writer.declare(operand.code, writer.temporary('input')) };
  });
  const result = writer.declare(ABSENT_CODE);
  const doubtful = inputs.filter(({ optional }) => optional);
  const body = doubtful.length === 0 ? writer : writer.branch(every(doubtful.map(({ code }) => present(code))))[0];
  for (const { code, schema } of inputs) {
    const isScalar = ['string', 'integer', 'number', 'boolean'].includes(schema?.type ?? '');
    if (!isScalar) body.assign(code, invoke('deepCopy', code));
  }
  const pipeline = node.pieces.map((piece, at) => piece + (inputs[at]?.code ?? '')).join('');
  body.action(`${result} = (${pipeline})`);
  const label = `The result of raw\`${node.pieces.join('${...}')}\``;
  expectShape(result, { schema: node.schema, optional: node.optional, isComputed: true }, label, body);
  return result;
}
