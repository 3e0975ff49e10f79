import { call, literal, type Node } from '../../expr/nodes.js';
import { isKnownEarly } from '../analysis.js';
import { usedBy } from '../edges.js';
import { loopsReadFromOutside, readsIndex } from '../loops.js';
import { keyPattern, type EachEnclosure, type Enclosure, type ResourceModel } from '../model.js';
import { loopOverItems } from './choices.js';
import { dict, invoke, quote, type Code } from './code.js';
import { boundTo, printOperand, type TemplateContext } from './context.js';
import { asTest } from './operands.js';
import { writeLookUp } from './references.js';
import { loopOverRows, ROW_KEY, within } from './rows.js';
import { printUses } from './uses.js';
import { printStructure, printValue } from './values.js';
import type { Writer } from './writer.js';

/** The resources of the variant, or of one `Each`. `depth` counts the enclosures that they all share. */
interface Scope {
  readonly resources: readonly ResourceModel[];
  readonly depth: number;
}

/** An `Each` directly in a scope, and the conditions between the two. */
interface Loop extends Scope {
  readonly each: EachEnclosure;
  readonly conditions: readonly Enclosure[];
}

/** Writes the resources of a variant: first what the cluster says of each, then what each should be. */
export function writeResources(
  resources: readonly ResourceModel[],
  expressions: readonly Node[],
  writer: Writer,
  context: TemplateContext,
): void {
  new ResourceWriter(context, expressions).write({ resources, depth: 0 }, writer);
}

/**
 * An `Each` is normally one loop in the template. One that is read from outside is observed in a loop of its own, which
 * leaves a row for each item, so that resources can read each other across loops in any order.
 */
class ResourceWriter {
  private readonly withRows: ReadonlySet<string>;
  private readonly owners = new Map<ResourceModel, string>();

  constructor(
    private readonly context: TemplateContext,
    private readonly expressions: readonly Node[],
  ) {
    this.withRows = loopsReadFromOutside(context.analysis, expressions);
  }

  write(scope: Scope, writer: Writer): void {
    this.observe(scope, writer);
    this.judgeReadiness(scope, writer);
    this.desire(scope, writer);
  }

  /** Returns the names under which it bound resources and rows. */
  private observe(scope: Scope, writer: Writer): string[] {
    const { variables, bound } = this.context;
    const own = ownResources(scope);
    for (const resource of own) {
      const variable = variables.fresh(keyPattern(resource));
      bound.set(`resource:${resource.id}`, variable);
      this.owners.set(resource, variable.slice(1));
    }
    if (own.length > 0) writer.comment('What the cluster holds');
    // A stated name can read a generated one.
    for (const resource of own.toSorted((a, b) => Number(Boolean(a.name)) - Number(Boolean(b.name)))) {
      const context = this.contextOf(resource);
      writeObservation(resource, writer, context, () =>
        within(resource.enclosures.slice(scope.depth), writer, context),
      );
    }
    const loops = this.loopsWithRows(scope);
    for (const loop of loops) this.writeRows(loop, writer);
    return [...own.map(({ id }) => `resource:${id}`), ...loops.map(({ each }) => `rows:${each.item}`)];
  }

  private writeRows(loop: Loop, writer: Writer): void {
    const { context } = this;
    const { path, item: id } = loop.each;
    const [rows, row] = [context.variables.fresh(path, 'rows'), context.variables.fresh(path, 'row')];
    const item = context.variables.fresh(path, 'item');
    writer.comment(`A row for each ${item.slice(1)}`);
    writer.declare('list', rows);
    const body = this.enter(loop, item, writer);
    const names = [
      `item:${id}`,
      ...(context.bound.has(`index:${id}`) ? [`index:${id}`] : []),
      ...this.observe(loop, body),
    ];
    const fields = names.map((name) => [boundTo(context, name).slice(1), boundTo(context, name)] as const);
    const key = printValue(call('text', keyOfItem(loop.each)), body, context);
    body.assign(rows, invoke('append', rows, dict([[ROW_KEY, key], ...fields])));
    for (const name of names) context.bound.set(name, `${row}.${boundTo(context, name).slice(1)}`);
    context.bound.set(`rows:${id}`, rows).set(`row:${id}`, row);
  }

  private judgeReadiness(scope: Scope, writer: Writer): void {
    for (const resource of ownResources(scope)) {
      if (!resource.readyWhen) continue;
      const context = this.contextOf(resource);
      writeReadyWhen(
        resource,
        resource.readyWhen,
        within(resource.enclosures.slice(scope.depth), writer, context),
        context,
      );
    }
    for (const loop of this.loopsWithRows(scope)) {
      if (!loop.resources.some(({ readyWhen }) => readyWhen)) continue;
      this.judgeReadiness(loop, loopOverRows(loop.each.item, writer, this.context));
    }
  }

  private desire(scope: Scope, writer: Writer): void {
    const loops = loopsIn(scope);
    for (const resource of scope.resources) {
      const loop = loops.find(({ resources }) => resources[0] === resource);
      if (loop && this.withRows.has(loop.each.item)) {
        writer.comment(`For each ${boundTo(this.context, `row:${loop.each.item}`).slice(1)}`);
        this.desire(loop, loopOverRows(loop.each.item, writer, this.context));
      } else if (loop) {
        const item = this.context.variables.fresh(loop.each.path, 'item');
        writer.comment(`For each ${item.slice(1)}`);
        this.write(loop, this.enter(loop, item, writer));
      } else if (loopOf(resource, scope) === undefined && !resource.reference) {
        const context = this.contextOf(resource);
        writer.comment(context.owner);
        writeDesired(resource, within(resource.enclosures.slice(scope.depth), writer, context), context);
      }
    }
  }

  private enter({ each, conditions }: Loop, item: Code, writer: Writer): Writer {
    const around = within(conditions, writer, this.context);
    const items = printValue(each.list, around, this.context);
    return loopOverItems(each.item, item, items, readsIndex(this.expressions, each.item), around, this.context);
  }

  private loopsWithRows(scope: Scope): Loop[] {
    return loopsIn(scope).filter(({ each }) => this.withRows.has(each.item));
  }

  private contextOf(resource: ResourceModel): TemplateContext {
    const self = `${stateOf(resource, this.context)}.resource`;
    return { ...this.context, self, owner: this.owners.get(resource) ?? '' };
  }
}

function loopOf({ enclosures }: ResourceModel, { depth }: Scope): EachEnclosure | undefined {
  return enclosures.find((each, at): each is EachEnclosure => at >= depth && each.kind === 'each');
}

function ownResources(scope: Scope): ResourceModel[] {
  return scope.resources.filter((resource) => loopOf(resource, scope) === undefined);
}

function loopsIn(scope: Scope): Loop[] {
  const loops = new Map<EachEnclosure, Loop>();
  for (const resource of scope.resources) {
    const each = loopOf(resource, scope);
    if (each === undefined || loops.has(each)) continue;
    const position = resource.enclosures.indexOf(each);
    loops.set(each, {
      each,
      conditions: resource.enclosures.slice(scope.depth, position),
      resources: scope.resources.filter((other) => loopOf(other, scope) === each),
      depth: position + 1,
    });
  }
  return [...loops.values()];
}

function stateOf(resource: Pick<ResourceModel, 'id'>, context: TemplateContext): Code {
  return boundTo(context, `resource:${resource.id}`);
}

function keyOfItem({ key, path }: EachEnclosure): Node {
  return { op: 'required', value: key, message: `An item of ${path} has no key.` };
}

function keyOf({ key }: ResourceModel): Node {
  const parts: Node[] = [];
  for (const part of key) parts.push(literal('/'), typeof part === 'string' ? literal(part) : keyOfItem(part));
  return call('text', ...parts.slice(1));
}

function writeObservation(
  resource: ResourceModel,
  writer: Writer,
  context: TemplateContext,
  inside: () => Writer,
): void {
  const state = stateOf(resource, context);
  const identify = context.identified.has(resource.id) ? ' "identify" true' : '';
  writer.named([context.owner], () => {
    writer.declare(`(dict "request" $request "key" ${printValue(keyOf(resource), writer, context)}${identify})`, state);
    if (resource.name && isKnownEarly(resource.name)) {
      const here = inside();
      here.action(`$_ := set ${state} "name" ${printValue(resource.name, here, context)}`);
      writeLookUp(resource, state, here, context);
    }
    const rule = context.analysis.variant.isPlain ? 'ready-condition' : resource.readiness;
    writer.action(`template ${quote(rule)} ${state}`);
  });
}

function writeReadyWhen(resource: ResourceModel, condition: Node, writer: Writer, context: TemplateContext): void {
  const state = stateOf(resource, context);
  writer.action(`$_ := set ${state} "ready" false`);
  const [observed] = writer.branch(`(and ${state}.settled (not ${state}.error))`);
  observed.named([context.owner, 'ready'], () => {
    const test = asTest(printOperand(condition, observed, context));
    observed.action(`$_ := set ${state} "ready" ${test}`);
  });
}

function writeCreateWhen(condition: Node, state: Code, outer: Writer, context: TemplateContext): void {
  const [writer] = outer.branch(invoke('not', `${state}.resource`));
  writer.named([context.owner, 'create'], () => {
    const [unmet] = writer.branch(invoke('not', asTest(printOperand(condition, writer, context))));
    unmet.assign('$waitsFor', '(append $waitsFor "the condition for creating it")');
  });
}

function writeDesired(resource: ResourceModel, outer: Writer, context: TemplateContext): void {
  const state = stateOf(resource, context);
  // A retired resource stays where it is, and is created nowhere else.
  const writer = resource.retired ? outer.branch(`${state}.resource`)[0] : outer;
  writer.assign('$waitsFor', 'list');
  for (const id of resource.dependsOn) {
    const other = stateOf({ id }, context);
    const unshared = context.analysis.resource(id)?.enclosures.filter((each) => !resource.enclosures.includes(each));
    within(unshared ?? [], writer, context)
      .branch(invoke('not', `${other}.ready`))[0]
      .assign('$waitsFor', `(append $waitsFor ${other}.key)`);
  }
  if (resource.createWhen) writeCreateWhen(resource.createWhen, state, writer, context);
  const { name } = resource;
  if (name && !isKnownEarly(name)) {
    writer.named([context.owner, 'name'], () => {
      writer.action(`$_ := set ${state} "name" (or ${state}.name ${printValue(name, writer, context)})`);
    });
  }
  const { apiVersion, kind } = resource.type;
  const fields = resource.body.op === 'object' ? resource.body.entries : [];
  const manifest: Node = {
    op: 'object',
    entries: [['apiVersion', literal(apiVersion)], ['kind', literal(kind)], ...fields],
  };
  const desired = printStructure(manifest, writer, context, '$desired');
  const used = usedBy(resource, context.analysis);
  const step = [`"self" ${state}`, `"desired" ${desired}`, '"waitsFor" $waitsFor'];
  if (used.length > 0) step.push(`"uses" ${printUses(resource, used, writer, context)}`);
  if (resource.retired) step.push('"retired" true');
  writer.assign('$plan', `(append $plan (dict ${step.join(' ')}))`);
}
