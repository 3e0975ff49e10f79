import { Field, readChain, type Chain } from '../evaluate/fields.js';
import { run } from '../run.js';
import { choiceOf, type Choice } from '../syntax/choices.js';
import { soleOperand, type Command, type Operand, type Pipeline } from '../syntax/nodes.js';
import { makeFloat, makeInt } from '../values/numbers.js';
import type { Value } from '../values/value.js';
import { absenceBehind, absenceOf, compileFallback, isRead, LATEST } from './absences.js';
import { compileCall, failing, type Argument } from './calls.js';
import { interned, type Expression, type Scope, type Slot } from './scope.js';

/** `args` are given when the fields are a command, and not an argument. */
function compileFields(
  fields: Extract<Operand, { type: 'fields' }>,
  args: readonly Expression[] | undefined,
  scope: Scope,
): Expression {
  let keys: string[] = [];
  let lenient: boolean[] = [];
  let base: Operand = fields;
  while (base.type === 'fields') {
    const inner = soleOperand(base.of);
    const flattens: boolean = inner?.type === 'fields' || inner?.type === 'variable' || inner?.type === 'dot';
    keys = base.keys.map(interned).concat(keys);
    lenient = base.keys.map((_, at) => at === 0 && flattens).concat(lenient);
    base = flattens ? inner! : base.of;
  }
  const from = compileOperand(base, fields.line, scope);
  scope.operands += keys.length;
  const chain: Chain = { keys, nil: args ? undefined : null, line: fields.line, missingKey: scope.missingKey };
  const first = lenient.reduceRight<Field | undefined>(
    (next, isLenient, at) => new Field(chain, at, isLenient, next),
    undefined,
  );
  const given = args?.length ? `()=>[${args.map(({ code }) => code).join()}]` : 'undefined';
  return { code: scope.call(readChain, scope.constant(first), from.code, absenceBehind(base, scope), given) };
}

function compileOperand(operand: Operand, line: number, scope: Scope): Expression {
  scope.operands++;
  switch (operand.type) {
    case 'nil':
      return { code: 'undefined' };
    case 'constant':
      return { code: scope.constant(operand.value), type: typeof operand.value === 'string' ? 'string' : 'bool' };
    case 'number': {
      const { int, float, looksFloat, text } = operand.value;
      if (looksFloat) return { code: scope.constant(makeFloat(float)) };
      return int === undefined ? failing(line, `${text} overflows int`, scope) : { code: scope.constant(makeInt(int)) };
    }
    case 'dot':
      return { code: scope.dot };
    case 'variable': {
      const slot = scope.find(operand.name);
      return slot ? { code: slot.value } : failing(line, `undefined variable: ${operand.name}`, scope);
    }
    case 'function':
      return compileCall(operand.name, [], line, scope);
    case 'fields':
      return compileFields(operand, undefined, scope);
    case 'pipeline':
      return compilePipeline(operand, scope);
  }
}

function reportChoice(choice: Choice, value: Value): Value {
  const picked = choice.options.get(value as string | boolean);
  if (picked) run.options.onBranch?.(picked);
  return value;
}

/** Makes the argument that picks a value report the one that it picks. */
function watchChoice(command: Command, given: Argument[], scope: Scope): void {
  const choice = choiceOf(command);
  const selector = choice && given[choice.selector];
  if (selector)
    given[choice.selector] = { ...selector, code: scope.call(reportChoice, scope.constant(choice), selector.code) };
}

function compileCommand(command: Command, piped: Argument | undefined, scope: Scope): Expression {
  const { head, args, line } = command;
  const given = args.map((operand): Argument => {
    const absence = absenceBehind(operand, scope);
    const { code, type } = compileOperand(operand, line, scope);
    return { code, type, operand, absence };
  });
  if (piped) given.push(piped);
  watchChoice(command, given, scope);
  if (head.type === 'function')
    return compileFallback(head.name, given, line, scope) ?? compileCall(head.name, given, line, scope);
  if (head.type === 'nil') return failing(line, 'nil is not a command', scope);
  if (head.type === 'fields') return compileFields(head, given, scope);
  if (given.length > 0) return failing(line, "can't give argument to non-function", scope);
  const value = compileOperand(head, line, scope);
  // Between commands, nil becomes a missing value.
  return head.type === 'variable' || head.type === 'dot' ? { code: `(${value.code}??undefined)` } : value;
}

/** The commands of a pipeline, without its declarations. */
export function compileCommands({ commands }: Pipeline, scope: Scope): Expression {
  let last = compileCommand(commands[0]!, undefined, scope);
  if (commands.length === 1) return last;
  const slot = scope.allocate();
  let earlier = '';
  for (let at = 1; at < commands.length; at++) {
    earlier += `${slot}=${last.code},`;
    const piped = { code: slot, type: last.type, absence: absenceOf(commands[at - 1]!, scope) };
    last = compileCommand(commands[at]!, piped, scope);
    scope.operands++;
  }
  return { code: `(${earlier}${last.code})`, type: last.type };
}

/** The slots of a pipeline's variables, or the failure of assigning to one that was never declared. */
export function compileTargets({ variables, assigns, line }: Pipeline, scope: Scope): Slot[] | Expression {
  const unknown = assigns ? variables.find((name) => scope.find(name) === undefined) : undefined;
  if (unknown !== undefined) return failing(line, `undefined variable: ${unknown}`, scope);
  return variables.map((name) => (assigns ? scope.find(name)! : scope.declare(name)));
}

export function compilePipeline(pipeline: Pipeline, scope: Scope): Expression {
  const commands = compileCommands(pipeline, scope);
  if (pipeline.variables.length === 0) return commands;
  const targets = compileTargets(pipeline, scope);
  if (!Array.isArray(targets)) return { code: `(${commands.code},${targets.code})` };
  const { value, absence } = targets[0]!;
  const reason = isRead(pipeline.commands.at(-1)!) ? `${value}===undefined?${LATEST}:undefined` : 'undefined';
  return { code: `(${value}=${commands.code},${absence}=${reason},${value})`, type: commands.type };
}
