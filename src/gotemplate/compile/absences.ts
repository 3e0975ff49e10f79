// Follows a missing value through variables, pipes and fallbacks, so that `onMissingKey` learns the whole path.
import { run, type Absence } from '../run.js';
import { soleOperand, type Command, type Operand } from '../syntax/nodes.js';
import { Dict } from '../values/dict.js';
import type { Value } from '../values/value.js';
import { compileCall, type Argument } from './calls.js';
import type { Expression, Scope } from './scope.js';

// An absence is code that is evaluated right after a value turned out to be missing.
export const LATEST = 'run.absence';
const NONE = 'undefined';
const READERS = new Set(['index', 'get', 'dig']);

/** Whether the command reads a key. When it finds nothing, the run's latest absence is the reason. */
export function isRead({ head }: Command): boolean {
  return head.type === 'fields' || (head.type === 'function' && READERS.has(head.name));
}

export function absenceOf(command: Command, scope: Scope): string {
  return isRead(command) ? LATEST : absenceBehind(command.head, scope);
}

export function absenceBehind(operand: Operand, scope: Scope): string {
  if (operand.type === 'fields') return LATEST;
  if (operand.type === 'pipeline') return absenceOf(operand.commands.at(-1)!, scope);
  return (operand.type === 'variable' ? scope.find(operand.name)?.absence : undefined) ?? NONE;
}

/** Whether the argument is a bare `dict`. Any other map may also be read for its own keys. */
function isNewDict(argument: Argument | undefined): boolean {
  const operand = argument?.operand && (soleOperand(argument.operand) ?? argument.operand);
  return operand?.type === 'function' && operand.name === 'dict';
}

/** `or $x dict`, `default dict $x` and `dig "a" dict $x`: a key read from that `dict` is one below what was missing. */
export function compileFallback(
  name: string,
  args: readonly Argument[],
  line: number,
  scope: Scope,
): Expression | undefined {
  const standingIn = (given: readonly Argument[], absence: string): Expression => ({
    code: `(t=${compileCall(name, given, line, scope).code},${absence}===undefined?t:${scope.call(noteStandIn, 't', absence)})`,
  });
  if (name === 'dig' && isNewDict(args.at(-2))) return standingIn(args, LATEST);
  const wanted = ['or', 'default'].indexOf(name);
  if (wanted === -1 || args.length !== 2 || !isNewDict(args[1 - wanted])) return undefined;
  const argument = args[wanted]!;
  const found = scope.allocate();
  // `get` answers a missing key with an empty text.
  const code = `(t=${argument.code},${found}=t===undefined||t===""?${argument.absence}:undefined,t)`;
  return standingIn(args.with(wanted, { ...argument, code }), found);
}

function noteStandIn(value: Value, absence: Absence): Value {
  if (value instanceof Dict) run.standIns?.set(value, absence);
  return value;
}
