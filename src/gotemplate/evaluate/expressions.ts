import { TemplateError } from '../error.js';
import { run } from '../run.js';
import { choiceOf } from '../syntax/choices.js';
import { soleOperand, type Command, type Operand, type Pipeline } from '../syntax/nodes.js';
import { makeFloat, makeInt } from '../values/numbers.js';
import type { Value } from '../values/value.js';
import { absenceBehind, absenceOf, compileFallback, isRead } from './absences.js';
import { compileCall, type Argument } from './calls.js';
import { compileChain } from './fields.js';
import type { Expression, Frame, Scope } from './scope.js';

/** Go finds these mistakes only when it comes to them, so a branch that is not taken may hold one. */
function failing(line: number, reason: string): () => never {
  return () => {
    throw new TemplateError('execution', line, reason);
  };
}

const constant =
  (value: Value): Expression =>
  () =>
    value;

/** `args` are given when the fields are a command, and not an argument. */
function compileFields(
  fields: Extract<Operand, { type: 'fields' }>,
  args: Expression[] | undefined,
  scope: Scope,
): Expression {
  let keys: string[] = [];
  let lenient: boolean[] = [];
  let base: Operand = fields;
  while (base.type === 'fields') {
    const inner = soleOperand(base.of);
    const flattens: boolean = inner?.type === 'fields' || inner?.type === 'variable' || inner?.type === 'dot';
    keys = base.keys.concat(keys);
    lenient = base.keys.map((_, at) => at === 0 && flattens).concat(lenient);
    base = flattens ? inner! : base.of;
  }
  const from = compileOperand(base, fields.line, scope);
  const absence = absenceBehind(base, scope);
  scope.operands += keys.length;
  return compileChain({
    from,
    absence,
    keys,
    lenient,
    args: args ?? [],
    nil: args ? undefined : null,
    line: fields.line,
    missingKey: scope.missingKey,
  });
}

function compileOperand(operand: Operand, line: number, scope: Scope): Expression {
  scope.operands++;
  switch (operand.type) {
    case 'nil':
      return constant(undefined);
    case 'constant':
      return constant(operand.value);
    case 'number': {
      const { int, float, looksFloat, text } = operand.value;
      if (looksFloat) return constant(makeFloat(float));
      return int === undefined ? failing(line, `${text} overflows int`) : constant(makeInt(int));
    }
    case 'dot':
    case 'variable': {
      const slot = operand.type === 'variable' ? scope.find(operand.name) : scope.dot;
      if (slot !== undefined) return (frame) => frame[slot];
      return failing(line, `undefined variable: ${(operand as { name: string }).name}`);
    }
    case 'function':
      return compileCall(operand.name, [], line);
    case 'fields':
      return compileFields(operand, undefined, scope);
    case 'pipeline':
      return compilePipeline(operand, scope);
  }
}

/** Makes the argument that picks a value report the one that it picks. */
function watchChoice(command: Command, given: Argument[]): void {
  const choice = choiceOf(command);
  const selector = choice && given[choice.selector];
  if (!selector) return;
  const evaluate: Expression = (frame) => {
    const value = selector.evaluate(frame);
    const picked = choice.options.get(value as string | boolean);
    if (picked) run.options.onBranch?.(picked);
    return value;
  };
  given[choice.selector] = { ...selector, evaluate };
}

function compileCommand(command: Command, piped: Argument | undefined, scope: Scope): Expression {
  const { head, args, line } = command;
  const given = args.map((operand): Argument => {
    return { operand, absence: absenceBehind(operand, scope), evaluate: compileOperand(operand, line, scope) };
  });
  if (piped) given.push(piped);
  watchChoice(command, given);
  if (head.type === 'function') return compileFallback(head.name, given, line) ?? compileCall(head.name, given, line);
  if (head.type === 'nil') return failing(line, 'nil is not a command');
  if (head.type === 'fields') {
    const methodArgs = given.map((argument) => argument.evaluate);
    return compileFields(head, methodArgs, scope);
  }
  if (given.length > 0) return failing(line, "can't give argument to non-function");
  const evaluate = compileOperand(head, line, scope);
  // Between commands, nil becomes a missing value.
  return head.type === 'variable' || head.type === 'dot' ? (frame) => evaluate(frame) ?? undefined : evaluate;
}

/** The commands of a pipeline, without its declarations. */
export function compileCommands({ commands }: Pipeline, scope: Scope): Expression {
  const first = compileCommand(commands[0]!, undefined, scope);
  if (commands.length === 1) return first;
  const slot = scope.allocate();
  const evaluate: Expression = (frame) => frame[slot];
  const rest = commands
    .slice(1)
    .map((command, at) => compileCommand(command, { evaluate, absence: absenceOf(commands[at]!, scope) }, scope));
  scope.operands += rest.length;
  return (frame) => {
    let value = first(frame);
    for (let at = 0; at < rest.length; at++) {
      frame[slot] = value;
      value = rest[at]!(frame);
    }
    return value;
  };
}

/** The slots of a pipeline's variables, or the failure of assigning to one that was never declared. */
export function compileTargets({ variables, assigns, line }: Pipeline, scope: Scope): number[] | (() => never) {
  const unknown = assigns ? variables.find((name) => scope.find(name) === undefined) : undefined;
  if (unknown !== undefined) return failing(line, `undefined variable: ${unknown}`);
  return variables.map((name) => (assigns ? scope.find(name)! : scope.declare(name)));
}

/** `$x := …` or `$x = …`. */
export function compileAssignment(pipeline: Pipeline, scope: Scope): (frame: Frame) => void {
  const evaluate = compileCommands(pipeline, scope);
  const targets = compileTargets(pipeline, scope);
  if (typeof targets === 'function') return (frame) => (evaluate(frame), targets());
  const slot = targets[0]!;
  const reads = isRead(pipeline.commands.at(-1)!);
  return (frame) => {
    const value = (frame[slot] = evaluate(frame));
    if (value === undefined) (frame as unknown[])[slot + 1] = reads ? run.absence : undefined;
  };
}

export function compilePipeline(pipeline: Pipeline, scope: Scope): Expression {
  const [variable] = pipeline.variables;
  if (variable === undefined) return compileCommands(pipeline, scope);
  const assign = compileAssignment(pipeline, scope);
  const slot = scope.find(variable) ?? 0;
  return (frame) => (assign(frame), frame[slot]);
}
