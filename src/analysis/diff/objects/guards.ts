// What refuses a write: admission policies, their bindings, and the guards of other tools.
import { VARIANT_LABEL } from '../../../core/model/conventions.js';
import type { Json } from '../../../core/model/json.js';
import { nameOf } from '../../../core/model/objects.js';
import { always, type FieldRule, type Inventories, type KindRules } from './change.js';
import { listAt, nameFirst, textAt, textsAt, without } from './lists.js';

const XRD = 'CompositeResourceDefinition';
const UNDECIDED = always('undecided', 'Airframe cannot tell whether the guard now lets more through.');
const REMOVED = always('removed', 'What this guard refused is let through.');
const ADDED = always('not-judged', 'Airframe does not try unchanged requests against a new guard.');

/** The expressions of a list, without the names of new variants and products, which a policy lists as it does the others. */
function expressionsOf(items: Json | undefined, { base, head }: Inventories): string[] {
  const products = head.ofKind(XRD).filter((xrd) => !base.has(XRD, nameOf(xrd)));
  const names = head
    .ofKind('Composition')
    .filter((composition) => !base.has('Composition', nameOf(composition)))
    .flatMap((it) => [nameOf(it), textAt(it, 'metadata', 'labels', VARIANT_LABEL)])
    .concat(products.map((xrd) => textAt(xrd, 'spec', 'names', 'kind')))
    .map((name) => JSON.stringify(name));
  const plain = (list: string): string => {
    const members = list.match(/"[^"]*"/g) ?? [];
    return ` in [${members
      .filter((member) => !names.includes(member))
      .toSorted()
      .join()}]`;
  };
  return listAt(items).map((item) => textAt(item, 'expression').replace(/ in \[(?:\s*"[^"\\]*",?)*\s*\]/g, plain));
}

const compareValidations: FieldRule = ({ from, to }, all) => {
  const [before, after] = [expressionsOf(from, all), expressionsOf(to, all)];
  const [lost, gained] = [without(before, after), without(after, before)];
  if (lost.length > gained.length) return { grade: 'loosened', message: 'A validation is gone.' };
  if (lost.length > 0) return UNDECIDED();
  return gained.length > 0
    ? { grade: 'not-judged', message: 'It refuses more. Airframe does not try unchanged requests against it.' }
    : { grade: 'updated', message: 'Only messages, the order, or the names of new variants and products change.' };
};

const compareConditions: FieldRule = ({ from, to }, all) => {
  const [before, after] = [expressionsOf(from, all), expressionsOf(to, all)];
  if (without(after, before).length === 0) return { grade: 'updated', message: 'It exempts no more than before.' };
  return after.length > before.length
    ? { grade: 'loosened', message: 'A new condition exempts the writes that do not meet it.' }
    : { grade: 'undecided', message: 'This says who is exempt, and Airframe cannot tell whether more are.' };
};

/** Each operation on each resource that the rules match. */
function matchedBy(rules: Json | undefined): string[][] {
  return listAt(rules).flatMap((rule) => {
    const names = textsAt(rule, 'resourceNames');
    const axes = [
      ...['operations', 'resources', 'apiGroups', 'apiVersions'].map((field) => textsAt(rule, field)),
      [textAt(rule, 'scope') || '*'],
      names.length > 0 ? names : ['*'],
    ];
    return axes.reduce<string[][]>((rows, axis) => rows.flatMap((row) => axis.map((it) => [...row, it])), [[]]);
  });
}

const compareMatches: FieldRule = ({ from, to }) => {
  const after = matchedBy(to);
  // A "*" matches no subresource.
  const covers = (wide: string, own = ''): boolean => wide === own || (wide === '*' && !own.includes('/'));
  const lost = matchedBy(from).filter((row) => !after.some((other) => other.every((it, at) => covers(it, row[at]))));
  return lost.length > 0
    ? { grade: 'loosened', message: `It no longer guards ${nameFirst(lost.map((row) => row.slice(0, 2).join(' ')))}.` }
    : { grade: 'updated', message: 'It guards all that it guarded.' };
};

export const POLICY_RULES: KindRules = {
  added: ADDED,
  removed: REMOVED,
  fields: {
    'spec.validations': compareValidations,
    'spec.matchConditions': compareConditions,
    'spec.matchConstraints.resourceRules': compareMatches,
    'spec.auditAnnotations': always('updated', 'This only changes the audit log.'),
    'spec.failurePolicy': ({ to }) =>
      to === 'Ignore'
        ? { grade: 'loosened', message: 'A write is let through when an expression fails.' }
        : { grade: 'updated', message: 'A write is refused when an expression fails.' },
  },
  rest: UNDECIDED,
};

export const POLICY_BINDING_RULES: KindRules = {
  added: ADDED,
  removed: REMOVED,
  fields: {
    'spec.validationActions': ({ from, to }) =>
      textsAt(from).includes('Deny') && !textsAt(to).includes('Deny')
        ? { grade: 'loosened', message: 'The policy no longer refuses anything.' }
        : { grade: 'updated', message: 'The policy refuses all that it refused.' },
    'spec.policyName': always('loosened', 'The former policy is no longer enforced by this binding.'),
  },
  rest: UNDECIDED,
};

/** For guards whose content Airframe does not read, such as a NetworkPolicy or a Kyverno policy. */
export const OTHER_GUARD_RULES: KindRules = { added: ADDED, removed: REMOVED, rest: UNDECIDED };
