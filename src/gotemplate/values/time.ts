import { unsupported } from '../error.js';
import { spend } from '../run.js';
import { makeInt } from './numbers.js';
import { Struct, type Value } from './value.js';

export const SECOND = 1_000_000_000n;
export const RFC3339 = '2006-01-02T15:04:05Z07:00';
export const RFC3339_NANO = '2006-01-02T15:04:05.999999999Z07:00';
/** Go's zero time, the start of the year 1. */
export const ZERO_TIME = -62_135_596_800n * SECOND;

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const LAYOUT =
  /January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|0[1-6]|002|15|2006|__2|_2(?!006)|[1-5]|PM|pm|[-Z]07(?::00:00|0000|:00|00)?|[.,](?:0+|9+)(?!\d)/g;

const two = (value: number): string => String(value).padStart(2, '0');

function layoutFields(date: Date): Record<string, string | number | undefined> {
  const [year, month, day, hour] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate(), date.getUTCHours()];
  const yearDay = String(Math.floor((date.getTime() - new Date(0).setUTCFullYear(year)) / 86_400_000) + 1);
  const numbers = [month + 1, day, hour % 12 || 12, date.getUTCMinutes(), date.getUTCSeconds()];
  return {
    ...Object.fromEntries(
      numbers.flatMap((value, at) => [
        [at + 1, value],
        [two(at + 1), two(value)],
      ]),
    ),
    January: MONTHS[month],
    Jan: MONTHS[month]?.slice(0, 3),
    Monday: DAYS[date.getUTCDay()],
    Mon: DAYS[date.getUTCDay()]?.slice(0, 3),
    MST: 'UTC',
    2006: String(year).padStart(4, '0'),
    '06': two(year % 100),
    15: two(hour),
    _2: String(day).padStart(2),
    __2: yearDay.padStart(3),
    '002': yearDay.padStart(3, '0'),
    PM: hour < 12 ? 'AM' : 'PM',
    pm: hour < 12 ? 'am' : 'pm',
  };
}

/** An instant in UTC, which is also the local zone of the function's image. */
export class Time extends Struct {
  readonly kind = 'struct';

  /** Kubernetes' `v1.Time` wraps Go's, and has whole seconds or null as its JSON. */
  constructor(
    readonly nanoseconds: bigint,
    readonly type: 'time.Time' | 'v1.Time' = 'time.Time',
  ) {
    super();
  }

  private get fraction(): bigint {
    return ((this.nanoseconds % SECOND) + SECOND) % SECOND;
  }

  get seconds(): bigint {
    return (this.nanoseconds - this.fraction) / SECOND;
  }

  format(layout: string): string {
    const date = new Date(Number(this.seconds) * 1000);
    if (!(date.getUTCFullYear() >= 0)) unsupported('a time this far from today');
    spend(200 + layout.length);
    const fields = layoutFields(date);
    return layout.replace(LAYOUT, (part) => {
      if (part.startsWith('Z')) return 'Z';
      if (part.startsWith('-')) return `+00${part.slice(3)}`;
      if (!/^[.,]/.test(part)) return String(fields[part]);
      const digits =
        part.charAt(0) +
        String(this.fraction)
          .padStart(9, '0')
          .slice(0, part.length - 1);
      return part.endsWith('9') ? digits.replace(/[.,]?0*$/, '') : digits;
    });
  }

  member(name: string, [first, ...others]: readonly Value[]): Value {
    if (name === 'Format' && typeof first === 'string' && others.length === 0) return this.format(first);
    if (first === undefined) {
      if (name === 'UTC' || (name === 'Time' && this.type === 'v1.Time')) return new Time(this.nanoseconds);
      if (name === 'Unix') return makeInt(this.seconds, 'int64');
      if (name === 'UnixMilli') return makeInt(this.seconds * 1000n + this.fraction / 1_000_000n, 'int64');
      if (name === 'UnixNano') return makeInt(BigInt.asIntN(64, this.nanoseconds), 'int64');
      if (name === 'Year' || name === 'Day') return makeInt(Number(this.format(name === 'Day' ? '2' : '2006')));
      if (name === 'IsZero') return this.nanoseconds === ZERO_TIME;
      if (name === 'String') return this.text();
    }
    return unsupported(`this use of .${name} on a time`);
  }

  text(): string {
    return this.format('2006-01-02 15:04:05.999999999 -0700 MST');
  }

  json(): string | null {
    if (this.type === 'time.Time') return this.format(RFC3339_NANO);
    return this.nanoseconds === ZERO_TIME ? null : this.format(RFC3339);
  }
}

const TIMESTAMP = /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt ])(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(Z|[+-]\d\d:\d\d)?)?$/;

/** A date, or a date and time, in the forms that YAML takes; RFC 3339 is one of them. */
export function parseTimestamp(text: string): { nanoseconds: bigint; inUtc: boolean } | undefined {
  const [, year, month, day, separator, hour = 0, minute = 0, second = 0, fraction = '', zone] =
    TIMESTAMP.exec(text) ?? [];
  if (!year || (separator && (separator === ' ') === (zone !== undefined))) return undefined;
  const date = `${year}-${two(Number(month))}-${two(Number(day))}T${[hour, minute, second].map(Number).map(two).join(':')}`;
  const instant = Date.parse(date + (zone ?? 'Z'));
  // JavaScript takes 30 February and 24:00.
  if (Number.isNaN(instant) || !new Date(`${date}Z`).toISOString().startsWith(date)) return undefined;
  const nanoseconds = BigInt(instant) * 1_000_000n + BigInt(fraction.padEnd(9, '0').slice(0, 9));
  return { nanoseconds, inUtc: zone === undefined || zone === 'Z' };
}
