import { soleOperand, type Command, type Operand } from './nodes.js';

/** A call that picks one of the values written in it. Go evaluates all of them, but only one has any effect. */
export interface Choice {
  /** The position of the argument that picks. One past the last is the piped value. */
  readonly selector: number;
  readonly options: ReadonlyMap<string | boolean, Operand>;
}

/** Recognises `ternary A B CONDITION`, and `index` or `get` on a `dict` with constant keys. */
export function choiceOf({ head, args }: Command): Choice | undefined {
  const [first, second] = args;
  if (head.type !== 'function' || !first) return undefined;
  if (head.name === 'ternary' && second) {
    return { selector: 2, options: new Map([true, false].map((key) => [key, key ? first : second])) };
  }
  if ((head.name !== 'index' && head.name !== 'get') || first.type !== 'pipeline' || soleOperand(first))
    return undefined;
  const [table, ...piped] = first.commands;
  if (table?.head.type !== 'function' || table.head.name !== 'dict' || piped.length > 0) return undefined;
  const options = new Map<string | boolean, Operand>();
  for (let at = 0; at < table.args.length; at += 2) {
    const [key, value] = [table.args[at], table.args[at + 1]];
    if (key?.type !== 'constant' || typeof key.value !== 'string' || !value) return undefined;
    options.set(key.value, value);
  }
  return { selector: 1, options };
}
