import { Optional } from '@marcbachmann/cel-js';
import { type Json, valueAt } from '../../../core/model/json.js';
import type { CelRule } from '../../../core/model/openapi.js';
import type { SchemaNode } from '../node.js';
import { show } from '../problem.js';
import type { Walk } from '../walk.js';
import { Unsupported } from './library.js';
import { celErrorText, compileDefect, programOf } from './program.js';
import { toCel } from './values.js';

/** Runs the rules of one schema node. A rule that does not read `oldSelf` excuses a value that an update leaves alone. */
export function checkRules(
  node: SchemaNode,
  value: Json,
  old: Json | undefined,
  walk: Walk,
  isUnchanged: () => boolean,
): void {
  const variables = new Map<string, unknown>();
  let oldSelf: unknown;
  for (const rule of node.rules) {
    const { run, readsOld, defect } = programOf(rule.rule);
    if (readsOld && old === undefined && !rule.optionalOldSelf && defect?.code !== 'invalid-rule') continue;
    if (defect) {
      walk.report(defect);
      continue;
    }
    try {
      if (variables.size === 0) variables.set('self', toCel(node, value));
      if (readsOld) {
        if (old !== undefined) oldSelf ??= toCel(node, old);
        variables.set('oldSelf', rule.optionalOldSelf ? Optional.of(oldSelf) : oldSelf);
      }
      if (run(variables) === true || (!readsOld && isUnchanged())) continue;
      const below = fieldPathOf(rule);
      const [now, before] = [value, readsOld ? old : undefined].map((whole) => valueAt(whole, below));
      const found = `${now === undefined ? 'nothing' : show(now)}${before === undefined ? '' : `, which was ${show(before)}`}`;
      walk.report(
        { code: 'rule-failed', message: messageOf(rule, variables), found, expected: oneLine(rule.rule) },
        ...below,
      );
    } catch (error) {
      if (error instanceof Unsupported) walk.report(compileDefect(rule.rule, error));
      else {
        const message = `${rule.message ?? 'A CEL rule does not hold'} (the rule ended in an error: ${celErrorText(error)})`;
        walk.report({ code: 'rule-error', message, found: show(value), expected: oneLine(rule.rule) });
      }
    }
  }
}

const oneLine = (text: string): string => text.trim().replace(/\s*\n\s*/g, ' ');

/** The message of a failed rule. As on the server, a message expression that fails gives way to the fixed text. */
function messageOf({ rule, message, messageExpression }: CelRule, variables: Map<string, unknown>): string {
  const fixed = message?.trim() || `The rule ${oneLine(rule)} does not hold.`;
  try {
    const computed = messageExpression === undefined ? undefined : programOf(messageExpression).run(variables);
    return typeof computed === 'string' && /^.+$/.test(computed.trim()) ? computed.trim() : fixed;
  } catch {
    return fixed;
  }
}

/** The steps of a rule's `fieldPath`, such as `.labels['a.b']`. */
export function fieldPathOf({ fieldPath = '' }: CelRule): string[] {
  const steps = fieldPath.matchAll(/\.([^.[\]]+)|\['((?:[^'\\]|\\.)*)'\]/g);
  return Array.from(steps, ([, name, quoted = '']) => name ?? quoted.replace(/\\(.)/g, '$1'));
}
