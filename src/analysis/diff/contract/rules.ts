import { readOrderRule } from '../../../core/model/classes.js';
import { jsonEqual } from '../../../core/model/json.js';
import type { CelRule } from '../../../core/model/openapi.js';
import { quote, type Difference, type NodePair, type Probe, type Verdict } from './difference.js';
import { holdsWithoutNewFields } from './new-field-rules.js';

const RULES = 'x-kubernetes-validations';
const STRING_OR_SPACE = /("""[^]*?"""|'''[^]*?'''|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|\s+/g;
const LITERAL = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w.-]+`;
/** The list on the right of `in`, where it holds only plain values and nothing else is done with it. */
const STRING_OR_SET = new RegExp(String.raw`\bin\[((?:${LITERAL})(?:,(?:${LITERAL}))*),?\](?![.[+])|${LITERAL}`, 'g');

/** A rule without its layout, its message and the order of its `in` lists, for comparing it with another. */
function normalised({ rule, optionalOldSelf }: CelRule): string {
  // A line break ends a comment, and a raw string has other escapes: such a rule is compared as it is written.
  const plain = !/\/\/|\b[rR]["']/.test(rule);
  const text = plain
    ? rule.replace(
        STRING_OR_SPACE,
        (_, literal: string | undefined, at: number, whole: string) =>
          literal ?? (/\w/.test(whole[at - 1] ?? '') && /^\s+\w/.test(whole.slice(at)) ? ' ' : ''),
      )
    : rule.trim();
  return `${optionalOldSelf === true} ${plain ? text.replace(STRING_OR_SET, sortedSet) : text}`;
}

function sortedSet(whole: string, items: string | undefined): string {
  return items === undefined ? whole : `in[${[...new Set(items.match(new RegExp(LITERAL, 'g')))].toSorted().join()}]`;
}

/** Whether both rules come from `growOnly`, and the new order only adds values to the old. */
function keepsOrder(old: CelRule, next: CelRule): boolean {
  const [from, to] = [readOrderRule(old.rule), readOrderRule(next.rule)];
  return (
    from !== undefined &&
    !next.optionalOldSelf &&
    jsonEqual(
      from,
      to?.filter((name) => from.includes(name)),
    )
  );
}

export function compareRules({ path, base, head }: NodePair): Difference[] {
  const [from, to] = [base[RULES] ?? [], head[RULES] ?? []];
  if (jsonEqual(from, to)) return [];
  const sameRuleIn = (rule: CelRule, others: CelRule[]): CelRule | undefined =>
    others.find((other) => normalised(other) === normalised(rule));
  const removed = from.filter((rule) => !sameRuleIn(rule, to));
  const added = to.filter((rule) => !sameRuleIn(rule, from));
  const reworded = to.filter((rule) => {
    const old = sameRuleIn(rule, from);
    return (
      old &&
      !from.some((other) => jsonEqual({ ...other, rule: normalised(other) }, { ...rule, rule: normalised(rule) }))
    );
  });
  const gone = removed.map(({ rule }) => quote(rule)).join(', ');
  const about = (rule: string, what: string, code: string, verdict: Verdict = 'safe'): Difference => {
    return { path, code, verdict, message: `The rule ${quote(rule)} ${what}.` };
  };
  const judgeAdded = (next: CelRule): Difference => {
    const { rule } = next;
    if (removed.some((old) => keepsOrder(old, next))) {
      return {
        path,
        code: 'rule-loosened',
        verdict: 'safe',
        message: 'The order in which it may grow has new values.',
      };
    }
    if (holdsWithoutNewFields(rule, base)) return about(rule, 'was added, and only concerns new fields', 'rule-added');
    if (removed.length === 0) return about(rule, 'was added', 'rule-added', 'breaking');
    // Beside a removed rule, a new one may be that rule made looser.
    return about(rule, `replaces ${gone}`, 'rule-changed', 'undecided');
  };
  const probeOf = (rule: CelRule): Probe => ({ path, before: base, after: { ...base, [RULES]: [rule] } });
  return [
    ...added.map((rule) => ({ ...judgeAdded(rule), probe: probeOf(rule), to: rule.rule })),
    ...(added.length > 0 ? [] : removed).map(({ rule }) => ({
      ...about(rule, 'was removed', 'rule-removed'),
      from: rule,
    })),
    ...reworded.map(({ rule }): Difference => {
      const message = `The message of the rule ${quote(rule)} changed.`;
      return { path, code: 'description-changed', verdict: 'safe', message };
    }),
  ];
}
