// Compiles a template to a JavaScript function, whose variables and branches are JavaScript's own.
// With `Shape` and `remembered`, that saves a fifth of `verify --product database`, against a tree of closures.
import { BoundedCache } from '../../core/bounded-cache.js';
import type { MissingKey } from '../evaluate/fields.js';
import { callTemplateAt, Loop, takeBranch, write, writeValue, type RangeSite } from '../evaluate/statements.js';
import type { Run } from '../run.js';
import type { Branch, Node } from '../syntax/nodes.js';
import type { Value } from '../values/value.js';
import { truthOf } from './calls.js';
import { compileCommands, compilePipeline, compileTargets } from './expressions.js';
import { Scope, type Slot } from './scope.js';

export interface Body {
  /** Writes to the output of the run. */
  readonly execute: (run: Run, dot: Value) => void;
  /** The steps of one call, without its loops. */
  readonly price: number;
}

function compileCondition({ type, pipeline, body, otherwise }: Branch, scope: Scope): string {
  const value = compilePipeline(pipeline, scope);
  const dot = type === 'with' ? scope.allocate() : scope.dot;
  const test = truthOf(type === 'with' ? { ...value, code: `(${dot}=${value.code})` } : value, scope);
  const yes = scope.block(() => compileList(body, scope), dot);
  const no = scope.block(() => compileList(otherwise, scope));
  return `if(${test}){${yes}}else{${no}}`;
}

function compileRange({ pipeline, body, otherwise }: Branch, scope: Scope): string {
  const over = compileCommands(pipeline, scope);
  const targets = compileTargets(pipeline, scope);
  if (!Array.isArray(targets)) return `${over.code},${targets.code};`;
  const [loop, dot, outer, before] = [scope.allocate(), scope.allocate(), scope.loop, scope.operands];
  const label = (scope.loop = `${outer}L`);
  const each = scope.block(() => compileList(body, scope), dot);
  const site: RangeSite = { line: pipeline.line, hasKey: targets.length === 2, price: scope.operands - before + 1 };
  // In Go a `break` in the `else` ends this loop, while a `continue` there belongs to the outer one.
  const none = scope.block(() => compileList(otherwise, scope));
  scope.loop = outer;
  const assign = ({ value, absence }: Slot, code: string): string => `${value}=${code};${absence}=undefined;`;
  const turn = targets.map((slot, at) => assign(slot, at === targets.length - 1 ? dot : `${loop}.key`)).join('');
  const unused = targets.map((slot) => assign(slot, `${loop}.over`)).join('');
  return `${label}:{${loop}=new ${scope.constant(Loop)}(${scope.constant(site)},${over.code});
while(${loop}.next()){${dot}=${loop}.item;${turn}${each}}
if(${loop}.count<=0){${unused}${none}}}`;
}

function compileNode(node: Node, scope: Scope): string {
  scope.operands++;
  switch (node.type) {
    case 'text':
      return `${scope.call(write, scope.constant(node.text))};`;
    case 'break':
      return `break ${scope.loop};`;
    case 'continue':
      return 'continue;';
    case 'pipeline': {
      const { code } = compilePipeline(node, scope);
      return `${node.variables.length > 0 ? code : scope.call(writeValue, scope.constant({ line: node.line }), code)};`;
    }
    case 'if':
    case 'with':
      return scope.block(() => compileCondition(node, scope));
    case 'range':
      return scope.block(() => compileRange(node, scope));
    case 'template': {
      const dot = node.pipeline ? compilePipeline(node.pipeline, scope).code : 'undefined';
      return `${scope.call(callTemplateAt, scope.constant({ line: node.line }), scope.constant(node.name), dot)};`;
    }
  }
}

function compileList(nodes: readonly Node[], scope: Scope): string {
  if (nodes.length === 0) return '';
  return `${scope.call(takeBranch, scope.constant(nodes))};${nodes.map((node) => compileNode(node, scope)).join('\n')}`;
}

type Linker = (constants: readonly unknown[]) => Body['execute'];

/** By source. Compositions repeat their named templates, and then share the machine code that V8 makes for them. */
const LINKERS = new BoundedCache<Linker>(50);

export function compileBody(nodes: readonly Node[], missingKey: MissingKey): Body {
  const scope = new Scope(missingKey);
  scope.constant(nodes);
  const source = scope.source(compileList(nodes, scope));
  // oxlint-disable-next-line typescript/no-implied-eval -- the source holds nothing of the template's text
  const link = LINKERS.get(source) ?? LINKERS.keep(source, new Function('constants', source) as Linker);
  return { execute: link([...scope.constants.keys()]), price: scope.operands + 1 };
}
