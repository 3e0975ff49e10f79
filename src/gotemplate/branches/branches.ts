// Lists the branches of a template. A run reports the same syntax nodes to `onBranch` when it takes them.
import type { StepBranch } from '../../core/model/branch.js';
import { digest } from '../../core/model/encoding.js';
import { ROOT_TEMPLATE } from '../error.js';
import { choiceOf } from '../syntax/choices.js';
import type { Branch, Command, Node, Operand, Pipeline } from '../syntax/nodes.js';
import { asTest, Flows, joined, NO_FLOW, type Flow } from './flow.js';
import { isCall, operandSource, sourceOf } from './source.js';

/** A branch with its own text, without that of the branches inside it. */
export interface TemplateBranch extends StepBranch {
  readonly text: string;
}

type Draft = { -readonly [Field in keyof TemplateBranch]: TemplateBranch[Field] };
type Templates = ReadonlyMap<string, readonly Node[]>;

/** Where the walk is: the branch that it fills, the variables, and the conditions around it. */
interface Place {
  readonly branch: Draft;
  readonly flows: Flows;
  readonly condition: Flow;
}

const TESTS = new Set(
  'eq ne lt le gt ge has mustHas hasKey contains hasPrefix hasSuffix regexMatch mustRegexMatch deepEqual'.split(' '),
);
const LOOKUPS = new Set(['index', 'get', 'dig', 'hasKey']);
/** Their constants can end up in a test. Those of other functions are formats, patterns and lengths. */
const PASSING = new Set('list tuple default coalesce or int int64 float64 toString'.split(' '));

/** Each branch comes after the one that it lies in. */
export function branchesOf(templates: Templates): TemplateBranch[] {
  const walk = new Walk(templates);
  for (const [name, nodes] of templates) walk.template(name, nodes);
  return walk.branches.map((branch) => Object.assign(branch, { signature: digest(branch.signature) }));
}

class Walk {
  readonly branches: Draft[] = [];
  readonly #failing = new Map<string, boolean>();

  constructor(private readonly templates: Templates) {}

  template(name: string, nodes: readonly Node[]): void {
    const isHelper = name !== ROOT_TEMPLATE;
    const title = isHelper ? `define ${JSON.stringify(name)}` : 'the whole template';
    const first = nodes.find((node) => node.type === 'pipeline' || 'pipeline' in node);
    const line = !isHelper || !first ? 1 : 'line' in first ? first.line : first.pipeline.line;
    const own = { id: nodes, line, title, signature: title, text: '', clues: [] };
    const branch = { ...own, isHelper, onlyFails: this.#onlyFails(nodes) };
    this.branches.push(branch);
    this.#list(nodes, { branch, flows: new Flows(), condition: { ...NO_FLOW, origin: title } });
  }

  #open(outer: Place, test: Flow, own: Pick<Draft, 'id' | 'line' | 'title' | 'onlyFails' | 'isValue'>): Place {
    const origin = digest(outer.condition.origin + own.title + test.origin);
    const { branch: parent } = outer;
    const branch = { ...own, parent, isHelper: parent.isHelper, clues: test.clues, signature: origin, text: '' };
    this.branches.push(branch);
    return { branch, flows: new Flows(outer.flows), condition: { ...joined([outer.condition, test]), origin } };
  }

  #list(nodes: readonly Node[], place: Place): void {
    const { branch } = place;
    const add = (text: string, { origin } = NO_FLOW): void => {
      branch.text += text;
      branch.signature += text + origin;
    };
    for (const node of nodes) {
      if (node.type === 'text') add(node.text);
      else if (node.type === 'pipeline') add(`{{${sourceOf(node)}}}`, this.#pipeline(node, place));
      else if (node.type === 'template') {
        const { name, pipeline } = node;
        add(`{{template ${name} ${pipeline ? sourceOf(pipeline) : ''}}}`, pipeline && this.#pipeline(pipeline, place));
      } else if ('body' in node) this.#block(node, { ...place, flows: new Flows(place.flows) });
      else add(`{{${node.type}}}`);
    }
  }

  #block({ type, pipeline, body, otherwise }: Branch, place: Place): void {
    const value = this.#pipeline(pipeline, place);
    const test = value.clues.length > 0 && type === 'if' && isTest(pipeline) ? value : asTest(value);
    const title = `${type} ${sourceOf(pipeline)}`;
    for (const nodes of [body, otherwise].filter(({ length }) => length > 0)) {
      const own = { id: nodes, line: pipeline.line, onlyFails: this.#onlyFails(nodes) };
      const inner = this.#open(place, test, { ...own, title: nodes === body ? title : `the else of ${title}` });
      if (nodes === body && type !== 'if') inner.flows.declare('.', { ...value, origin: digest(title + value.origin) });
      this.#list(nodes, inner);
    }
  }

  #pipeline(pipeline: Pipeline, place: Place): Flow {
    const flow = pipeline.commands.reduce<Flow>((piped, command) => this.#command(command, piped, place), NO_FLOW);
    for (const name of pipeline.variables) {
      const value = { ...flow, origin: digest(sourceOf(pipeline) + flow.origin) };
      const conditional = (before: Flow): Flow => {
        const either = joined([before, { ...NO_FLOW, clues: place.condition.clues }, value]);
        return { ...either, origin: digest(either.origin + place.condition.origin) };
      };
      if (pipeline.assigns) place.flows.assign(name, value, conditional);
      else place.flows.declare(name, value);
    }
    return flow;
  }

  #command(command: Command, piped: Flow, place: Place): Flow {
    const { head, args, line } = command;
    const choice = choiceOf(command);
    if (choice) {
      const picker = args[choice.selector];
      const selector = picker ? this.#operand(picker, place) : piped;
      const source = picker ? operandSource(picker) : 'the piped value';
      const values = Array.from(choice.options, ([key, operand]) => {
        const title = `the value for ${source} = ${JSON.stringify(key)}`;
        const test = asTest({ ...selector, values: typeof key === 'string' ? [key] : selector.values });
        const inner = this.#open(place, test, { id: operand, line, title, onlyFails: false, isValue: true });
        const value = this.#operand(operand, inner);
        inner.branch.signature += operandSource(operand) + value.origin;
        return value;
      });
      const rest = args.slice(choice.selector + 1).map((operand) => this.#operand(operand, place));
      return joined([asTest(selector), ...values, ...rest, piped]);
    }
    const name = head.type === 'function' ? head.name : '';
    const flows = [head, ...args].map((operand) =>
      LOOKUPS.has(name) && operand.type === 'constant'
        ? { ...NO_FLOW, fields: [String(operand.value)] }
        : this.#operand(operand, place),
    );
    const flow = joined([...flows, piped]);
    if (TESTS.has(name)) return asTest(flow);
    return name === '' || PASSING.has(name) || flow.values.length === 0 ? flow : { ...flow, values: [] };
  }

  #operand(operand: Operand, place: Place): Flow {
    switch (operand.type) {
      case 'constant':
        return { ...NO_FLOW, values: [operand.value] };
      case 'number':
        return { ...NO_FLOW, values: [operand.value.float] };
      case 'dot':
        return place.flows.get('.');
      case 'variable':
        return place.flows.get(operand.name);
      case 'fields':
        return joined([this.#operand(operand.of, place), { ...NO_FLOW, fields: operand.keys }]);
      case 'pipeline':
        return this.#pipeline(operand, place);
      default:
        return NO_FLOW;
    }
  }

  /** Whether nothing comes of these nodes but a call of `fail`. */
  #onlyFails(nodes: readonly Node[]): boolean {
    const fails = (node: Node): boolean => node.type === 'pipeline' && node.commands.some((it) => isCall(it, 'fail'));
    return (
      nodes.some(fails) ||
      nodes.every((node) => {
        if (node.type === 'text') return node.text.trim() === '';
        if (node.type === 'template') return this.#calledOnlyFails(node.name);
        return 'body' in node && this.#onlyFails(node.body) && this.#onlyFails(node.otherwise);
      })
    );
  }

  #calledOnlyFails(name: string): boolean {
    if (!this.#failing.has(name)) {
      // Set first, for a template that calls itself.
      this.#failing.set(name, false);
      this.#failing.set(name, this.#onlyFails(this.templates.get(name) ?? []));
    }
    return this.#failing.get(name) === true;
  }
}

function isTest({ commands }: Pipeline): boolean {
  return commands.some(({ head }) => head.type === 'function' && TESTS.has(head.name));
}
