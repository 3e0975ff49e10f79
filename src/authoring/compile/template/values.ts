import { isNull, readsIn, type Node, type NodeOf } from '../../expr/nodes.js';
import type { FieldPath } from '../../../core/model/json.js';
import { awaitedResource, canBeAbsent } from '../analysis.js';
import { describePath } from '../schema-paths.js';
import { SIGNATURES } from '../signatures.js';
import { coalesceValue, heldValue, loopValue, matchValue, whenValue } from './choices.js';
import { ABSENT_CODE, access, dict, every, invoke, list, present, quote, type Code } from './code.js';
import { boundTo, printOperand, type TemplateContext } from './context.js';
import { FUNCTION_WRITERS } from './functions.js';
import type { TemplateOperand } from './operands.js';
import { rawValue } from './raw.js';
import { collectValue, lookupValue } from './rows.js';
import type { Writer } from './writer.js';

/** Code for `node`. Statements that it needs go to `writer`, which ends up where nothing in `node` is pending. */
export function printValue(node: Node, writer: Writer, context: TemplateContext): Code {
  switch (node.op) {
    case 'absent':
      return ABSENT_CODE;
    case 'literal':
      return typeof node.value === 'string' ? quote(node.value) : String(node.value);
    case 'list':
    case 'object':
      return printStructure(node, writer, context);
    case 'read':
      return printRead(node, writer, context);
    case 'field':
      return access(writer.reusable(printValue(node.of, writer, context)), node.path, true);
    case 'call':
      return printCall(node, writer, context);
    case 'when':
      return whenValue(node, writer, context);
    case 'match':
      return matchValue(node, writer, context);
    case 'coalesce':
      return coalesceValue(node, writer, context);
    case 'map':
    case 'filter':
      return loopValue(node, writer, context);
    case 'collect':
      return collectValue(node, writer, context);
    case 'lookup':
      return lookupValue(node, writer, context);
    case 'raw':
      return rawValue(node, writer, context);
    case 'held':
      return heldValue(node, writer, context);
    case 'required':
      return writer.once(sharingKey(node, context), () => {
        const value = writer.reusable(printValue(node.value, writer, context));
        writer.branch(invoke('eq', value, 'nil'))[0].action(`fail ${quote(node.message)}`);
        return value;
      });
    case 'shared':
      return writer.once(sharingKey(node, context), () =>
        writer.named([node.name], () => writer.reusable(printValue(node.value, writer, context))),
      );
  }
}

/** The key under which a computed value is reused. It names the resource if the value reads `current`. */
function sharingKey(node: Node, context: TemplateContext): string {
  return (readsIn(node).some(({ source }) => source.from === 'current') ? context.self : '') + JSON.stringify(node);
}

/** One nested `dict`, and after it a line for each object that can have absent fields. `variable` names the result. */
export function printStructure(root: Node, writer: Writer, context: TemplateContext, variable?: Code): Code {
  const sparse: FieldPath[] = [];
  const nulls: (readonly [path: FieldPath, key: string])[] = [];
  const isOptional = (node: Node): boolean => canBeAbsent(node, context.analysis);
  const print = (node: Node, path: FieldPath): Code => {
    if (node.op === 'object') {
      const entries = node.entries.filter((entry) => entry[1].op !== 'absent');
      if (entries.some((entry) => isOptional(entry[1]))) sparse.push(path);
      for (const entry of entries) if (isNull(entry[1])) nulls.push([path, entry[0]]);
      return dict(entries.map((entry) => [entry[0], printField(entry[1], entry[0], path)]));
    }
    if (node.op !== 'list') return printValue(node, writer, context);
    const items = list(node.items.map((item) => printValue(item, writer, context)));
    return node.items.some(isOptional) ? invoke('without', items, 'nil') : items;
  };
  const printField = (value: Node, key: string, path: FieldPath): Code =>
    value.op === 'literal'
      ? printValue(value, writer, context)
      : writer.named([context.owner, key.slice(key.lastIndexOf('/') + 1)], () => print(value, [...path, key]));
  const code = print(root, []);
  if (sparse.length === 0 && variable === undefined) return code;
  const result = writer.declare(code, variable);
  for (const path of sparse) writer.action(`template "omitAbsent" ${access(result, path, false)}`);
  // To the template a null is an absent value, so it is put back after those are removed.
  for (const [path, key] of nulls)
    writer.action(`$_ := set ${access(result, path, false)} ${quote(key)} ${ABSENT_CODE}`);
  return result;
}

function printRead({ source, path }: NodeOf<'read'>, writer: Writer, context: TemplateContext): Code {
  const code = ((): Code => {
    switch (source.from) {
      case 'request': {
        const { passesNull } = describePath(context.analysis.sourceSchema(source), path);
        return path[0] === 'spec' ? access('$spec', path.slice(1), passesNull) : access('$xr', path, true);
      }
      case 'composite':
        return access('$xr', path, true);
      case 'context':
        return access('(or $.context dict)', path, true);
      case 'reported': {
        const state = boundTo(context, `resource:${source.resource}`);
        return access(`${state}.${source.connection ? 'connection' : 'resource'}`, path, true);
      }
      case 'environment':
        return access(boundTo(context, `environment:${source.name}`), path, true);
      case 'item':
        return access(boundTo(context, `item:${source.id}`), path, true);
      case 'index':
        return boundTo(context, `index:${source.id}`);
      case 'current':
        return access(context.self, path, true);
      case 'identity':
        return access(boundTo(context, `resource:${source.resource}`), path, false);
      case 'observed':
        return access(`${boundTo(context, `resource:${source.resource}`)}.resource`, path, true);
      case 'connection':
        return access(`${boundTo(context, `resource:${source.resource}`)}.connection`, path, true);
    }
  })();
  const awaited = awaitedResource(source);
  if (awaited === undefined) return code;
  const blankIsValue = source.from === 'observed' && source.emptyIsValue === true;
  return writer.once(`${code} ${blankIsValue}`, () => {
    const value = writer.declare(code, writer.temporary('read'));
    const arrived = blankIsValue ? present(value) : `(not (has ${value} $blank))`;
    writer.waitUnless(arrived).assign('$waitsFor', `(append $waitsFor ${boundTo(context, `resource:${awaited}`)}.key)`);
    return value;
  });
}

function printCall(node: NodeOf<'call'>, writer: Writer, context: TemplateContext): Code {
  const { strict } = SIGNATURES[node.name];
  const spreads = (arg: TemplateOperand, at: number): boolean => at < strict && arg.optional;
  const args = node.args
    .map((arg) => printOperand(arg, writer, context))
    .map((arg, at) => (spreads(arg, at) ? { ...arg, code: writer.reusable(arg.code) } : arg));
  const doubtful = args.filter(spreads);
  const [only] = args;
  if (node.name === 'text' && args.length === 1 && only?.schema?.type === 'string') return only.code;
  if (doubtful.length === 0) return FUNCTION_WRITERS[node.name](args, writer);
  const result = writer.declare(ABSENT_CODE);
  const [body] = writer.branch(every(doubtful.map(({ code }) => present(code))));
  body.assign(result, FUNCTION_WRITERS[node.name](args, body));
  return result;
}
