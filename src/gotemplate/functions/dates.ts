import { refuse, unsupported } from '../error.js';
import { orElse, run } from '../run.js';
import { integerOf } from '../values/numbers.js';
import { parseTimestamp, RFC3339, SECOND, Time, ZERO_TIME } from '../values/time.js';
import { typeOf, type Struct, type Value } from '../values/value.js';
import { fixed, type Library } from './signature.js';

const DEFAULT_NOW = Date.UTC(2030, 0, 1);

function now(): Time {
  run.options.onImpure?.(run.site.calling ?? '');
  return new Time(BigInt(Math.floor(run.options.now?.() ?? DEFAULT_NOW)) * 1_000_000n);
}

/** sprig reads an integer as seconds, and anything else that is no time as the present. */
function toTime(value: Value): Time {
  const type = typeOf(value);
  if (type === 'time.Time') return value as Time;
  return type === 'int' || type === 'int64' ? new Time(BigInt(integerOf(value)!) * SECOND) : now();
}

function format(layout: string, value: Value, zone = 'UTC'): string {
  if (!['', 'UTC', 'Local'].includes(zone)) unsupported(`the time zone ${JSON.stringify(zone)}`);
  return toTime(value).format(layout);
}

const UNITS = new Map(Object.entries({ ns: 1, us: 1e3, µs: 1e3, μs: 1e3, ms: 1e6, s: 1e9, m: 6e10, h: 3.6e12 }));

function parseDuration(text: string): bigint {
  const body = text.replace(/^[+-]/, '');
  if (body === '0') return 0n;
  let total = 0n;
  const rest = body.replace(
    /(?=\.?\d)(\d{0,19})(?:\.(\d{0,30}))?([^\d.]+)/gy,
    (part, whole: string, fraction = '', name: string) => {
      const unit = UNITS.get(name);
      if (unit === undefined) return part;
      total += (BigInt(`${whole}${fraction}`) * BigInt(unit)) / 10n ** BigInt(String(fraction).length);
      return '';
    },
  );
  if (rest || !body || total >= 2n ** 63n) refuse(`time: invalid duration ${JSON.stringify(text)}`);
  return text.startsWith('-') ? -total : total;
}

function showSeconds(seconds: bigint): string {
  const size = seconds < 0n ? -seconds : seconds;
  if (size * SECOND >= 2n ** 63n) unsupported('a duration of more than 292 years');
  const [hours, minutes] = [size >= 3600n ? `${size / 3600n}h` : '', size >= 60n ? `${(size / 60n) % 60n}m` : ''];
  return `${seconds < 0n ? '-' : ''}${hours}${minutes}${size % 60n}s`;
}

function duration(value: Value): string {
  if (typeof value === 'string') return showSeconds(/^[+-]?\d{1,30}$/.test(value) ? BigInt(value) : 0n);
  return showSeconds(typeOf(value) === 'int64' ? BigInt(integerOf(value)!) : 0n);
}

function ago(value: Value): string {
  const since = -toTime(value).nanoseconds + now().nanoseconds;
  return showSeconds((since + (since < 0n ? -SECOND : SECOND) / 2n) / SECOND);
}

const ROUND_UNITS = Object.entries({ y: 365 * 86_400, mo: 30 * 86_400, d: 86_400, h: 3600, m: 60, s: 1 });

function durationRound(value: Value): string {
  let span = typeOf(value) === 'int64' ? BigInt(integerOf(value)!) : 0n;
  if (typeof value === 'string') span = orElse(() => parseDuration(value), 0n);
  if (typeOf(value) === 'time.Time') span = now().nanoseconds - (value as Time).nanoseconds;
  const size = span < 0n ? -span : span;
  const [name, seconds] = ROUND_UNITS.find(([, unit]) => size > BigInt(unit) * SECOND) ?? [];
  return seconds === undefined ? '0s' : `${size / (BigInt(seconds) * SECOND)}${name}`;
}

const SHAPES = new Map([
  ['2006-01-02', /^\d{4}-\d\d-\d\d$/],
  ['2006-01-02T15:04:05Z', /^\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d([.,]\d+)?Z$/],
  [RFC3339, /^\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:\d\d)$/],
]);

export function parseDate(layout: string, text: string): { nanoseconds: bigint; inUtc: boolean } {
  const shape = SHAPES.get(layout) ?? unsupported(`reading a date in the layout ${JSON.stringify(layout)}`);
  return (shape.test(text) && parseTimestamp(text)) || refuse(`cannot parse ${JSON.stringify(text)} as "${layout}"`);
}

function toDate(layout: string, text: string): Time {
  const { nanoseconds, inUtc } = parseDate(layout, text);
  return inUtc ? new Time(nanoseconds) : unsupported('a time that is not in UTC');
}

const modify = (by: string, time: Struct): Time => new Time((time as Time).nanoseconds + parseDuration(by));

const dateInZone = fixed(['string', 'any', 'string'], format);
const mustDateModify = fixed(['string', 'time.Time'], modify);
const dateModify = fixed(['string', 'time.Time'], (by, time) => orElse<Value>(() => modify(by, time), time));

export const dates: Library = {
  now: fixed([], now),
  date: fixed(['string', 'any'], format),
  dateInZone,
  date_in_zone: dateInZone,
  htmlDate: fixed(['any'], (value) => format('2006-01-02', value)),
  htmlDateInZone: fixed(['any', 'string'], (value, zone) => format('2006-01-02', value, zone)),
  dateModify,
  date_modify: dateModify,
  mustDateModify,
  must_date_modify: mustDateModify,
  mustToDate: fixed(['string', 'string'], toDate),
  toDate: fixed(['string', 'string'], (layout, text) => orElse(() => toDate(layout, text), new Time(ZERO_TIME))),
  unixEpoch: fixed(['time.Time'], (time) => String((time as Time).seconds)),
  duration: fixed(['any'], duration),
  durationRound: fixed(['any'], durationRound),
  ago: fixed(['any'], ago),
};
