import type { NumberLiteral } from './literals.js';

export type Operand =
  | { readonly type: 'dot' | 'nil' }
  | { readonly type: 'constant'; readonly value: string | boolean }
  | { readonly type: 'number'; readonly value: NumberLiteral }
  | { readonly type: 'variable' | 'function'; readonly name: string }
  | { readonly type: 'fields'; readonly of: Operand; readonly keys: readonly string[]; readonly line: number }
  | Pipeline;

export interface Command {
  readonly head: Operand;
  readonly args: readonly Operand[];
  readonly line: number;
}

export interface Pipeline {
  readonly type: 'pipeline';
  readonly variables: readonly string[];
  /** `=` and not `:=`. */
  readonly assigns: boolean;
  readonly commands: readonly Command[];
  readonly line: number;
}

export interface Branch {
  readonly type: 'if' | 'with' | 'range';
  readonly pipeline: Pipeline;
  readonly body: readonly Node[];
  readonly otherwise: readonly Node[];
}

export type Node =
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'break' | 'continue' }
  | { readonly type: 'template'; readonly name: string; readonly pipeline: Pipeline | undefined; readonly line: number }
  | Branch
  | Pipeline;

/** The one operand of a pipeline such as `($a.b)`. */
export function soleOperand(operand: Operand): Operand | undefined {
  if (operand.type !== 'pipeline' || operand.variables.length > 0 || operand.commands.length > 1) return undefined;
  const { head, args } = operand.commands[0]!;
  return args.length === 0 ? head : undefined;
}
