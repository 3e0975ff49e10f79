import { isIPv4, isIPv6 } from 'node:net';
import { parseRequestUri } from './url.js';

export interface StringFormat {
  readonly example: string;
  readonly test: (text: string) => boolean;
}

const like = (pattern: RegExp, example: string): StringFormat => ({ example, test: (text) => pattern.test(text) });

function uuid(version?: number): StringFormat {
  const variant = version === 4 || version === 5 ? '[89ab]' : 'x';
  const shape = `^x{8}-?x{4}-?${version ?? 'x'}x{3}-?${variant}x{3}-?x{12}$`;
  return like(new RegExp(shape.replaceAll('x', '[0-9a-f]'), 'i'), `0f8fad5b-d9cb-${version ?? 4}69f-a165-70867728950e`);
}

function isDate(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(`${text}T00:00:00Z`).getUTCDate() === Number(text.slice(8));
}

function isDateTime(text: string): boolean {
  const [date = '', time = ''] = text.toLowerCase().split('t');
  return isDate(date) && /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)$/.test(time);
}

export const GO_DURATION = /^[-+]?(0|((\d+(\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$/;

const SPELLED_UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(ns$|nano)/i, 1],
  [/^([uµ]s$|micro)/i, 1e3],
  [/^(ms$|milli)/i, 1e6],
  [/^(s$|sec)/i, 1e9],
  [/^(m$|min)/i, 60e9],
  [/^(hr?$|hour)/i, 3600e9],
  [/^(d$|day)/i, 86_400e9],
  [/^(wk?$|week)/i, 604_800e9],
];

/** The nanoseconds of a duration such as `3 days`. The server passes over whatever else the text holds. */
export function spelledDuration(text: string): bigint | undefined {
  let total: bigint | undefined;
  for (const [, amount = '', unit = ''] of text.matchAll(/(?<!\d)(\d{1,19})\s*([A-Za-zµ]+)/g)) {
    const size = SPELLED_UNITS.find(([spelling]) => spelling.test(unit))?.[1];
    if (size !== undefined) total = (total ?? 0n) + BigInt(amount) * BigInt(size);
  }
  return total;
}

function isHostname(text: string): boolean {
  const labels = text.split('.');
  if (Buffer.byteLength(text) > 255 || labels.some((label) => Buffer.byteLength(label) > 63)) return false;
  const shape = labels.length === 1 ? /^x-?x*$/ : /^(x([-x]*x)?\.)+x+$/;
  const hasSuffix = labels.length === 1 || /\.\p{L}{2,}$/u.test(text);
  return hasSuffix && shape.test(text.replace(/[0-9\p{S}\p{L}]/gu, 'x'));
}

/** 32 or 128 for an IP address, read as by the server's older parser, which allows leading zeros. */
function addressBits(text: string): number | undefined {
  const plain = text.replace(/(?<=^|[.:])0+(?=[0-9a-f])/gi, '');
  return isIPv4(plain) ? 32 : isIPv6(plain) && !text.includes('%') ? 128 : undefined;
}

function isCidr(text: string): boolean {
  const [, address = '', prefix] = /^([^/]+)\/(\d+)$/.exec(text) ?? [];
  return Number(prefix) <= (addressBits(address) ?? -1);
}

function isMac(text: string): boolean {
  const shape = text.replace(/[0-9a-f]/gi, '0');
  return [12, 16, 40].includes(shape.replace(/[-:.]/g, '').length) && /^(00((:00)+|(-00)+)|0000(\.0000)+)$/.test(shape);
}

const ATOM = String.raw`[^\x00-\x20\x7f()<>[\]:;@\\,".]+`;
const DOTTED = String.raw`${ATOM}(?:\.${ATOM})*`;
const QUOTED = String.raw`"(?:[^"\\\x00-\x08\x0a-\x1f\x7f]|\\.)+"`;
const MAILBOX = String.raw`(?:${DOTTED}|${QUOTED})@[ \t]*(?:${DOTTED}|\[[0-9a-fA-F.:]+\])`;
const DISPLAY_NAME = String.raw`(?:[^\x00-\x08\x0a-\x1f\x7f()<>[\]:;@\\,"]|${QUOTED})*`;
const EMAIL = new RegExp(String.raw`^(?:[ \t]*${MAILBOX}|${DISPLAY_NAME}<${MAILBOX}>)[ \t]*(?:\([^()]*\)[ \t]*)*$`);

function checksum(text: string, weigh: (digit: number, at: number) => number): number {
  return Array.from(text).reduce((sum, digit, at) => sum + weigh(digit === 'X' ? 10 : Number(digit), at), 0);
}

function isIsbn10(text: string): boolean {
  const digits = text.replace(/[\s-]/g, '');
  return /^\d{9}[\dX]$/.test(digits) && checksum(digits, (digit, at) => digit * (at + 1)) % 11 === 0;
}

function isIsbn13(text: string): boolean {
  const digits = text.replace(/[\s-]/g, '');
  return /^\d{13}$/.test(digits) && checksum(digits, (digit, at) => digit * (at % 2 === 0 ? 1 : 3)) % 10 === 0;
}

function isCreditCard(text: string): boolean {
  const digits = text.replace(/\D/g, '');
  const issued =
    /^(4\d{12}(\d{3})?|5[1-5]\d{14}|6(011|5\d\d)\d{12}|3[47]\d{13}|3(0[0-5]|[68]\d)\d{11}|(2131|1800|35\d{3})\d{11})$/;
  const luhn = (digit: number, at: number): number =>
    (digits.length - at) % 2 === 1 ? digit : digit * 2 - (digit > 4 ? 9 : 0);
  return issued.test(digits) && checksum(digits, luhn) % 10 === 0;
}

const BYTE = String.raw`\s*(0|[1-9]\d?|1\d\d|2[0-4]\d|25[0-5])\s*`;

const FORMATS = new Map<string, StringFormat>(
  Object.entries({
    bsonobjectid: like(/^[0-9a-f]{24}$/i, '507f1f77bcf86cd799439011'),
    byte: { example: 'aGk=', test: (text) => text.length % 4 === 0 && /^[A-Za-z0-9+/]+={0,2}$/.test(text) },
    cidr: { example: '10.0.0.0/16', test: isCidr },
    creditcard: { example: '4111 1111 1111 1111', test: isCreditCard },
    date: { example: '2031-04-05', test: isDate },
    datetime: { example: '2031-04-05T12:00:00Z', test: isDateTime },
    duration: { example: '1h30m', test: (text) => GO_DURATION.test(text) || spelledDuration(text) !== undefined },
    email: like(EMAIL, 'team@example.org'),
    hexcolor: like(/^#?([0-9a-f]{3}){1,2}$/i, '#0080ff'),
    hostname: { example: 'db.example.org', test: isHostname },
    ipv4: { example: '10.0.0.1', test: (text) => text.includes('.') && addressBits(text) !== undefined },
    ipv6: { example: '2001:db8::1', test: (text) => isIPv6(text) && !text.includes('%') },
    isbn: { example: '978-0321751041', test: (text) => isIsbn10(text) || isIsbn13(text) },
    isbn10: { example: '0321751043', test: isIsbn10 },
    isbn13: { example: '978-0321751041', test: isIsbn13 },
    mac: { example: '00:00:5e:00:53:01', test: isMac },
    rgbcolor: like(new RegExp(String.raw`^rgb\(${BYTE},${BYTE},${BYTE}\)$`), 'rgb(0, 128, 255)'),
    ssn: like(/^\d{3}[- ]\d\d[- ]\d{4}$/, '000-12-3456'),
    uri: { example: 'https://example.org/path', test: (text) => parseRequestUri(text) !== undefined },
    uuid: uuid(),
    uuid3: uuid(3),
    uuid4: uuid(4),
    uuid5: uuid(5),
  } satisfies Record<string, StringFormat>),
);

/** A string format that the server checks. It ignores any other, and the dashes in a name. */
export function formatNamed(name: string): StringFormat | undefined {
  return FORMATS.get(name.replaceAll('-', ''));
}
