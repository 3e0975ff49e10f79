import { refuse, unsupported } from '../error.js';
import { show } from '../format/printf.js';
import { orElse } from '../run.js';
import { Dict } from '../values/dict.js';
import { entriesOf } from '../values/maps.js';
import { RFC3339, Time, ZERO_TIME } from '../values/time.js';
import { isMap, isNil, isTrue, NamedString, Struct, typeOf, type Value } from '../values/value.js';
import { parseDate } from './dates.js';

const OMITTED_WHEN_EMPTY = new Set(['Message', 'ObservedGeneration']);

/** Crossplane's condition. It is a struct, so its fields are capitalised: `.Status`. */
export class Condition extends Struct {
  readonly type = 'v2.Condition';
  readonly kind = 'struct';
  readonly fields: ReadonlyMap<string, Value>;

  constructor(json: Value) {
    super();
    const text = (name: string): string => (jsonField(json, name, 'string') ?? '') as string;
    const changed = jsonField(json, 'lastTransitionTime', 'string') as string | undefined;
    this.fields = new Map<string, Value>([
      ['Type', new NamedString(text('type'), 'v2.ConditionType')],
      ['Status', new NamedString(text('status'), 'v1.ConditionStatus')],
      [
        'LastTransitionTime',
        new Time(changed === undefined ? ZERO_TIME : parseDate(RFC3339, changed).nanoseconds, 'v1.Time'),
      ],
      ['Reason', new NamedString(text('reason'), 'v2.ConditionReason')],
      ['Message', text('message')],
      ['ObservedGeneration', jsonField(json, 'observedGeneration', 'int64') ?? 0],
    ]);
  }

  member(name: string, args: readonly Value[]): Value {
    if (/^(Equal|With|DeepCopy)/.test(name)) unsupported(`the method ${name} of a condition`);
    const value = this.fields.get(name) ?? refuse(`can't evaluate field ${name} in type ${this.type}`);
    return args.length > 0 ? refuse(`${name} has arguments but cannot be invoked as function`) : value;
  }

  text(): string {
    return `{${[...this.fields.values()].map(show).join(' ')}}`;
  }

  json(): [string, Value][] {
    return [...this.fields]
      .filter(([name, value]) => isTrue(value) || !OMITTED_WHEN_EMPTY.has(name))
      .map(([name, value]) => [name.charAt(0).toLowerCase() + name.slice(1), value]);
  }
}

/** Reads a member as a JSON decoder reads it into a struct's field. */
function jsonField(object: Value, name: string, type: string): Value {
  if (isNil(object)) return undefined;
  if (!isMap(object)) refuse('not an object');
  const value = entriesOf(object).find(([key]) => key === name)?.[1] ?? undefined;
  return value === undefined || typeOf(value) === type ? value : refuse(`${name} is no ${type}`);
}

function conditionsOf(status: Value): Condition[] {
  return ((jsonField(status, 'conditions', '[]interface {}') ?? []) as Value[]).map((json) => new Condition(json));
}

/** Looks in the first of the statuses that is there and well-formed. */
export function findCondition(type: string, statuses: readonly Value[]): Condition {
  const conditions = statuses
    .map((status) => (status === undefined ? undefined : orElse(() => conditionsOf(status), undefined)))
    .find((found) => found !== undefined);
  const found = conditions?.find((condition) => show(condition.fields.get('Type')) === type);
  return found ?? new Condition(Dict.of(Object.entries({ type, status: 'Unknown' })));
}
