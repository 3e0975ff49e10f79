import { refuse } from '../error.js';
import { show } from '../format/printf.js';
import { checkTextSize } from '../limits.js';
import { run, spend, type Site } from '../run.js';
import type { Branch, Node, Pipeline } from '../syntax/nodes.js';
import { ordered } from '../values/maps.js';
import { integerOf, makeInt } from '../values/numbers.js';
import { Int, isMap, isTrue, type Value } from '../values/value.js';
import { compileAssignment, compileCommands, compilePipeline, compileTargets } from './expressions.js';
import { Scope, type Frame, type MissingKey } from './scope.js';

/** How a statement ends, when it is not by running on. */
type Jump = 'break' | 'continue' | undefined | void;
type Statement = (frame: Frame) => Jump;

/** A compiled template. It writes to the output of the run. */
export type Body = (dot: Value) => void;

const NOTHING: Statement = () => {};

function write(text: string): void {
  checkTextSize((run.output += text).length);
}

function compileAction(pipeline: Pipeline, scope: Scope): Statement {
  if (pipeline.variables.length > 0) return compileAssignment(pipeline, scope);
  const evaluate = compileCommands(pipeline, scope);
  const site: Site = { line: pipeline.line };
  return (frame) => {
    const value = evaluate(frame);
    run.site = site;
    write(typeof value === 'string' ? value : value === undefined ? '<no value>' : show(value));
  };
}

function compileCondition({ type, pipeline, body, otherwise }: Branch, scope: Scope): Statement {
  const evaluate = compilePipeline(pipeline, scope);
  const dot = type === 'with' ? scope.allocate() : scope.dot;
  const yes = scope.block(() => compileList(body, scope), dot);
  const no = scope.block(() => compileList(otherwise, scope));
  if (type === 'with') return (frame) => (isTrue((frame[dot] = evaluate(frame))) ? yes(frame) : no(frame));
  if (no === NOTHING) return (frame) => (isTrue(evaluate(frame)) ? yes(frame) : undefined);
  return (frame) => (isTrue(evaluate(frame)) ? yes(frame) : no(frame));
}

function compileRange({ pipeline, body, otherwise }: Branch, scope: Scope): Statement {
  const evaluate = compileCommands(pipeline, scope);
  const targets = compileTargets(pipeline, scope);
  if (typeof targets === 'function') return (frame) => (evaluate(frame), targets());
  const dot = scope.allocate();
  const itemSlot = targets.at(-1) ?? dot;
  const keySlot = targets.length === 2 ? targets[0] : undefined;
  const before = scope.operands;
  const each = scope.block(() => compileList(body, scope), dot);
  const price = scope.operands - before + 1;
  const none = scope.block(() => compileList(otherwise, scope));
  const site: Site = { line: pipeline.line };

  return (frame) => {
    const over = evaluate(frame);
    run.site = site;
    let keys: readonly string[] | undefined;
    let items: readonly Value[] | undefined;
    let count = 0;
    if (Array.isArray(over)) count = (items = over).length;
    else if (isMap(over)) {
      // The loop sees the map as it was at the start, whatever its body sets and unsets.
      const map = ordered(over);
      keys = map.keys;
      count = (items = map.values).length;
      spend(count >> 3);
    } else if (over !== undefined) {
      count = Number(integerOf(over) ?? refuse(`range can't iterate over ${show(over)}`));
      if (keySlot !== undefined) refuse(`can't use ${count} to iterate over more than one variable`);
    }
    for (let at = 0; at < count; at++) {
      run.site = site;
      spend(price);
      if (keySlot !== undefined) frame[keySlot] = keys ? keys[at] : new Int(at);
      frame[dot] = frame[itemSlot] = items ? items[at] : makeInt(at, over instanceof Int ? over.type : 'int64');
      if (each(frame) === 'break') break;
    }
    if (count > 0) return undefined;
    for (const slot of targets) frame[slot] = over;
    // In Go a `break` in the `else` ends this loop, while a `continue` there belongs to the outer one.
    return none(frame) === 'continue' ? 'continue' : undefined;
  };
}

function compileNode(node: Node, scope: Scope): Statement {
  scope.operands++;
  switch (node.type) {
    case 'text':
      return () => write(node.text);
    case 'break':
    case 'continue':
      return () => node.type;
    case 'pipeline':
      return compileAction(node, scope);
    case 'if':
    case 'with':
      return scope.block(() => compileCondition(node, scope));
    case 'range':
      return scope.block(() => compileRange(node, scope));
    case 'template': {
      const evaluate = node.pipeline && compilePipeline(node.pipeline, scope);
      const site: Site = { line: node.line };
      return (frame) => {
        const dot = evaluate?.(frame);
        run.site = site;
        run.callTemplate(node.name, dot);
      };
    }
  }
}

function compileList(nodes: readonly Node[], scope: Scope): Statement {
  const statements = nodes.map((node) => compileNode(node, scope));
  if (statements.length === 0) return NOTHING;
  return (frame) => {
    run.options.onBranch?.(nodes);
    for (let at = 0; at < statements.length; at++) {
      const jump = statements[at]!(frame);
      if (jump !== undefined) return jump;
    }
    return undefined;
  };
}

export function compileBody(nodes: readonly Node[], missingKey: MissingKey): Body {
  const scope = new Scope(missingKey);
  const root = scope.find('$')!;
  const statement = compileList(nodes, scope);
  const blank: Frame = Array.from({ length: scope.slots }, () => undefined);

  const price = scope.operands + 1;
  return (dot) => {
    spend(price);
    const frame = blank.slice();
    frame[0] = frame[root] = dot;
    statement(frame);
  };
}
