import { call, literal, type Node } from '../../expr/nodes.js';
import { usedBy } from '../edges.js';
import { keyPattern, type EachEnclosure, type Enclosure, type ResourceModel } from '../model.js';
import { invoke, list, quote, type Code } from './code.js';
import { asTest } from './functions.js';
import { boundTo, printOperand, type TemplateContext } from './context.js';
import { printStructure, printValue } from './values.js';
import type { Writer } from './writer.js';

/** The resources of the variant, or of one `Each`: first what the cluster says of each, then what each should be. */
export function writeResources(
  resources: readonly ResourceModel[],
  depth: number,
  writer: Writer,
  outer: TemplateContext,
): void {
  const loopOf = ({ enclosures }: ResourceModel): EachEnclosure | undefined =>
    enclosures.slice(depth).find((each) => each.kind === 'each');
  const own = resources.filter((resource) => loopOf(resource) === undefined);
  const contexts = new Map(own.map((resource) => [resource, contextOf(resource, outer)]));
  const inside = (enclosures: readonly Enclosure[], context: TemplateContext): Writer =>
    under(enclosures.slice(depth), writer, context);

  if (own.length > 0) writer.comment('What the cluster holds');
  // A stated name can read a generated one.
  for (const [resource, context] of [...contexts].sort(
    ([a], [b]) => Number(Boolean(a.name)) - Number(Boolean(b.name)),
  )) {
    writeObservation(resource, writer, context, () => inside(resource.enclosures, context));
  }
  for (const [resource, context] of contexts) {
    if (resource.readyWhen) writeReadyWhen(resource, resource.readyWhen, inside(resource.enclosures, context), context);
  }
  const written = new Set<EachEnclosure>();
  for (const resource of resources) {
    const [loop, context] = [loopOf(resource), contexts.get(resource)];
    if (context) {
      writer.comment(context.owner);
      writeDesired(resource, inside(resource.enclosures, context), context);
    } else if (loop && !written.has(loop)) {
      written.add(loop);
      const position = resource.enclosures.indexOf(loop);
      const item = outer.variables.fresh(loop.path, 'item');
      outer.bound.set(`item:${loop.item}`, item);
      writer.comment(`For each ${item.slice(1)}`);
      const around = inside(resource.enclosures.slice(0, position), outer);
      const body = around.loop(item, printValue(loop.list, around, outer));
      writeResources(
        resources.filter((other) => loopOf(other) === loop),
        position + 1,
        body,
        outer,
      );
    }
  }
}

/** A writer for where the conditions of `enclosures` hold. An inner one is evaluated only if the outer ones do. */
function under(enclosures: readonly Enclosure[], writer: Writer, context: TemplateContext): Writer {
  return enclosures.reduce(
    (here, each) => (each.kind === 'when' ? here.branch(asTest(printOperand(each.condition, here, context)))[0] : here),
    writer,
  );
}

function contextOf(resource: ResourceModel, outer: TemplateContext): TemplateContext {
  const variable = outer.variables.fresh(keyPattern(resource));
  outer.bound.set(`resource:${resource.id}`, variable);
  return { ...outer, self: `${variable}.resource`, owner: variable.slice(1) };
}

function stateOf(resource: Pick<ResourceModel, 'id'>, context: TemplateContext): Code {
  return boundTo(context, `resource:${resource.id}`);
}

function keyOf({ key }: ResourceModel): Node {
  const parts = key.map((part): Node =>
    typeof part === 'string'
      ? literal(part)
      : { op: 'required', value: part.key, message: `An item of ${part.path} has no key.` },
  );
  return call('text', ...parts.flatMap((part, at) => (at === 0 ? [part] : [literal('/'), part])));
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
    if (resource.name) {
      const here = inside();
      here.action(`$_ := set ${state} "name" ${printValue(resource.name, here, context)}`);
    }
    writer.action(`template ${quote(resource.readiness)} ${state}`);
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

function writeDesired(resource: ResourceModel, outer: Writer, context: TemplateContext): void {
  const state = stateOf(resource, context);
  // A retired resource stays where it is, and is created nowhere else.
  const writer = resource.retired ? outer.branch(`${state}.resource`)[0] : outer;
  writer.assign('$waitsFor', 'list');
  for (const id of resource.dependsOn) {
    const other = stateOf({ id }, context);
    const unshared = context.analysis.resource(id)?.enclosures.filter((each) => !resource.enclosures.includes(each));
    under(unshared ?? [], writer, context)
      .branch(invoke('not', `${other}.ready`))[0]
      .assign('$waitsFor', `(append $waitsFor ${other}.key)`);
  }
  const { apiVersion, kind } = resource.type;
  const fields = resource.body.op === 'object' ? resource.body.entries : [];
  const manifest: Node = {
    op: 'object',
    entries: [['apiVersion', literal(apiVersion)], ['kind', literal(kind)], ...fields],
  };
  const desired = printStructure(manifest, writer, context, '$desired');
  const uses = usedBy(resource, context.analysis).map((other) => stateOf(other, context));
  const step = [`"self" ${state}`, `"desired" ${desired}`, '"waitsFor" $waitsFor'];
  if (uses.length > 0) step.push(`"uses" ${list(uses)}`);
  if (resource.retired) step.push('"retired" true');
  writer.assign('$plan', `(append $plan (dict ${step.join(' ')}))`);
}
