import type { Command, Operand, Pipeline } from '../syntax/nodes.js';

/** A pipeline as text, whatever its layout was. The list that `has` searches is sorted, as its order has no effect. */
export function sourceOf({ variables, assigns, commands }: Pipeline): string {
  const targets = variables.length > 0 ? `${variables.join(', ')} ${assigns ? '=' : ':='} ` : '';
  return targets + commands.map(commandSource).join(' | ');
}

export function isCall({ head }: Command, name: string): boolean {
  return head.type === 'function' && head.name === name;
}

function commandSource(command: Command): string {
  const words = [command.head, ...command.args].map(operandSource);
  const searched = isCall(command, 'has') ? command.args[1] : undefined;
  const [list, ...piped] = searched?.type === 'pipeline' ? searched.commands : [];
  if (list && isCall(list, 'list') && piped.length === 0)
    words[2] = `(list ${list.args.map(operandSource).sort().join(' ')})`;
  return words.join(' ');
}

export function operandSource(operand: Operand): string {
  switch (operand.type) {
    case 'dot':
      return '.';
    case 'nil':
      return 'nil';
    case 'constant':
      return JSON.stringify(operand.value);
    case 'number':
      return operand.value.text;
    case 'variable':
    case 'function':
      return operand.name;
    case 'fields':
      return [operand.of.type === 'dot' ? '' : operandSource(operand.of), ...operand.keys].join('.');
    case 'pipeline':
      return `(${sourceOf(operand)})`;
  }
}
