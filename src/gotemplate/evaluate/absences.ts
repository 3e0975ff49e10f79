// Follows a missing value through variables, pipes and fallbacks, so that `onMissingKey` learns the whole path.
import { run, type Absence } from '../run.js';
import { soleOperand, type Command, type Operand } from '../syntax/nodes.js';
import { Dict } from '../values/dict.js';
import { compileCall, type Argument } from './calls.js';
import type { Expression, Frame, Scope } from './scope.js';

/** Asked right after a value turned out to be missing. */
type Source = (frame: Frame) => Absence | undefined;

const LATEST: Source = () => run.absence;
const NONE: Source = () => undefined;
const READERS = new Set(['index', 'get', 'dig']);

/** Whether the command reads a key. When it finds nothing, the run's latest absence is the reason. */
export function isRead({ head }: Command): boolean {
  return head.type === 'fields' || (head.type === 'function' && READERS.has(head.name));
}

export function absenceOf(command: Command, scope: Scope): Source {
  return isRead(command) ? LATEST : absenceBehind(command.head, scope);
}

export function absenceBehind(operand: Operand, scope: Scope): Source {
  if (operand.type === 'fields') return LATEST;
  if (operand.type === 'pipeline') return absenceOf(operand.commands.at(-1)!, scope);
  const slot = operand.type === 'variable' ? scope.find(operand.name) : undefined;
  if (slot === undefined) return NONE;
  return (frame) => (frame[slot] === undefined ? (frame[slot + 1] as Absence | undefined) : undefined);
}

/** Whether the argument is a bare `dict`. Any other map may also be read for its own keys. */
function isNewDict(argument: Argument | undefined): boolean {
  const operand = argument?.operand && (soleOperand(argument.operand) ?? argument.operand);
  return operand?.type === 'function' && operand.name === 'dict';
}

/** `or $x dict`, `default dict $x` and `dig "a" dict $x`: a key read from that `dict` is one below what was missing. */
export function compileFallback(name: string, args: readonly Argument[], line: number): Expression | undefined {
  if (name === 'dig' && isNewDict(args.at(-2))) return standingIn(compileCall(name, args, line), LATEST);
  const wanted = ['or', 'default'].indexOf(name);
  if (wanted === -1 || args.length !== 2 || !isNewDict(args[1 - wanted])) return undefined;
  const { evaluate, absence } = args[wanted]!;
  let found: Absence | undefined;
  const watched: Expression = (frame) => {
    const value = evaluate(frame);
    // `get` answers a missing key with an empty text.
    if (run.standIns) found = value === undefined || value === '' ? absence(frame) : undefined;
    return value;
  };
  const given = args.map((argument, at) => (at === wanted ? { ...argument, evaluate: watched } : argument));
  return standingIn(compileCall(name, given, line), () => found);
}

function standingIn(call: Expression, source: Source): Expression {
  return (frame) => {
    const value = call(frame);
    const absence = run.standIns && source(frame);
    if (absence && value instanceof Dict) run.standIns?.set(value, absence);
    return value;
  };
}
