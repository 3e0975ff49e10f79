import { call, childrenOf, literal, readsIn, type Node } from '../../expr/nodes.js';
import { awaitedResource, canBePending, readsStatus } from '../analysis.js';
import { loopsBetween, readsIndex } from '../loops.js';
import type { ResourceModel } from '../model.js';
import { loopOverItems } from './choices.js';
import { list, type Code } from './code.js';
import { boundTo, printOperand, type TemplateContext } from './context.js';
import { asTest } from './operands.js';
import { loopOverRows, rowWithKey } from './rows.js';
import type { Writer } from './writer.js';

/**
 * Code for the states of the resources that `resource` gets a Usage of. Of a resource in another loop, those are the
 * items that it reads.
 */
export function printUses(
  resource: ResourceModel,
  used: readonly ResourceModel[],
  writer: Writer,
  context: TemplateContext,
): Code {
  const stateOf = ({ id }: ResourceModel): Code => boundTo(context, `resource:${id}`);
  const looped = used.filter((other) => loopsBetween(resource, other).length > 0);
  if (looped.length === 0) return list(used.map(stateOf));
  return writer.named([context.owner, 'uses'], () => {
    const uses = writer.declare('dict');
    const add = (other: ResourceModel, here: Writer): void =>
      here.action(`$_ := set ${uses} ${stateOf(other)}.key ${stateOf(other)}`);
    for (const other of used) {
      if (looped.includes(other) && !resource.dependsOn.includes(other.id)) continue;
      const rows = loopsBetween(resource, other).reduce((here, { item }) => loopOverRows(item, here, context), writer);
      add(other, rows);
    }
    const read = looped.filter(({ id }) => !resource.dependsOn.includes(id));
    new ReadFinder(read, add, context).visit(resource.body, writer, true);
    return uses;
  });
}

/**
 * Follows an expression to the items that it reads. A Usage must not come and go with a status, so past anything that
 * a status decides, every item counts as read.
 */
class ReadFinder {
  constructor(
    private readonly wanted: readonly ResourceModel[],
    private readonly found: (resource: ResourceModel, writer: Writer) => void,
    private readonly context: TemplateContext,
  ) {}

  /** `isReached` says that the template evaluates `node` here too, so that evaluating a part of it cannot fail anew. */
  visit(node: Node, writer: Writer, isReached: boolean): void {
    const read = this.readIn(node);
    if (read.length === 0) return;
    const { context } = this;
    const isKnown = (part: Node): boolean => isReached && isFixed(part);
    const visitIf = (condition: Node, branch: Node): void => {
      if (this.readIn(branch).length === 0) return;
      this.visit(branch, writer.branch(asTest(printOperand(condition, writer, context)))[0], isReached);
    };
    if (node.op === 'read') {
      for (const resource of read) this.found(resource, writer);
    } else if (node.op === 'collect') {
      this.visit(node.body, loopOverRows(node.loop, writer, context), isReached);
    } else if (node.op === 'lookup' && isKnown(node.key)) {
      const key = writer.reusable(context.printValue(call('text', node.key), writer, context));
      this.visit(node.body, rowWithKey(node.loop, key, writer, context), isReached);
    } else if (node.op === 'lookup') {
      this.visit(node.key, writer, isReached);
      this.visit(node.body, loopOverRows(node.loop, writer, context), false);
    } else if (node.op === 'when' && isKnown(node.condition)) {
      visitIf(node.condition, node.value);
      visitIf(call('not', node.condition), node.otherwise);
    } else if (node.op === 'match' && isKnown(node.subject)) {
      for (const [key, row] of node.cases) visitIf(call('eq', call('text', node.subject), literal(key)), row);
    } else if (node.op === 'coalesce' && isKnown(node.value)) {
      visitIf(call('not', call('isPresent', node.value)), node.fallback);
    } else if ((node.op === 'map' || node.op === 'filter') && isKnown(node.list)) {
      const [all, item] = [context.printValue(node.list, writer, context), writer.temporary('item')];
      this.visit(
        node.body,
        loopOverItems(node.item, item, all, readsIndex([node.body], node.item), writer, context),
        isReached,
      );
    } else {
      const chooses = ['when', 'match', 'coalesce', 'map', 'filter'].includes(node.op);
      for (const child of childrenOf(node)) this.visit(child, writer, isReached && !chooses);
    }
  }

  private readIn(node: Node): ResourceModel[] {
    // An item of a status list is read through that list, which is a child of its map.
    const ids = readsIn(node).map(({ source }) => (source.from === 'item' ? undefined : awaitedResource(source)));
    return this.wanted.filter(({ id }) => ids.includes(id));
  }
}

/** Whether the request and the environment alone decide the value. */
function isFixed(node: Node): boolean {
  return !canBePending(node) && readsIn(node).every((read) => read.source.from !== 'current' && !readsStatus(read));
}
