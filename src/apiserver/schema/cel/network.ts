import { isIPv4, isIPv6 } from 'node:net';
import { parseRequestUri, type UrlParts } from '../url.js';
import { type CelLibrary, parsed } from './library.js';
import { Comparable } from './values.js';

export class IP extends Comparable {
  constructor(
    readonly bits: 32 | 128,
    readonly number: bigint,
  ) {
    super();
  }

  compare(other: IP): number {
    return this.bits - other.bits || Number(this.number - other.number);
  }

  /** The address with all but its first `prefix` bits cleared. */
  masked(prefix: number): IP {
    const rest = BigInt(this.bits - prefix);
    return new IP(this.bits, (this.number >> rest) << rest);
  }

  override toString(): string {
    const groups =
      this.number
        .toString(16)
        .padStart(this.bits / 4, '0')
        .match(this.bits === 32 ? /../g : /..../g) ?? [];
    if (this.bits === 32) return groups.map((group) => parseInt(group, 16)).join('.');
    return canonicalIPv6(groups.join(':'));
  }
}

export class CIDR extends Comparable {
  constructor(
    readonly ip: IP,
    readonly prefix: number,
  ) {
    super();
  }

  compare(other: CIDR): number {
    return this.ip.compare(other.ip) || this.prefix - other.prefix;
  }

  contains(other: IP | CIDR): boolean {
    if (other instanceof CIDR) return other.prefix >= this.prefix && this.contains(other.ip);
    return other.bits === this.ip.bits && other.masked(this.prefix).number === this.ip.masked(this.prefix).number;
  }

  override toString(): string {
    return `${this.ip.toString()}/${this.prefix}`;
  }
}

export class Url extends Comparable {
  constructor(readonly parts: UrlParts) {
    super();
  }

  compare(other: Url): number {
    return JSON.stringify(this.parts) === JSON.stringify(other.parts) ? 0 : 1;
  }
}

const canonicalIPv6 = (text: string): string => new URL(`http://[${text}]`).hostname.slice(1, -1);

/** Parses an IP address. Kubernetes refuses leading zeros, zones, and IPv4 addresses inside IPv6 ones. */
function parseIp(text: string): IP | undefined {
  if (isIPv4(text))
    return new IP(
      32,
      text.split('.').reduce((number, part) => number * 256n + BigInt(part), 0n),
    );
  if (!isIPv6(text) || text.includes('%')) return undefined;
  const [head = [], tail = []] = canonicalIPv6(text)
    .split('::')
    .map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill(''), ...tail];
  const number = BigInt(`0x${groups.map((group) => group.padStart(4, '0')).join('')}`);
  return number >> 32n === 0xffffn ? undefined : new IP(128, number);
}

function parseCidr(text: string): CIDR | undefined {
  const [, address = '', prefix] = /^([^/]+)\/(0|[1-9]\d*)$/.exec(text) ?? [];
  const start = parseIp(address);
  return start && Number(prefix) <= start.bits ? new CIDR(start, Number(prefix)) : undefined;
}

const ip = (text: string): IP => parsed(parseIp(text), text, 'an IP address');
const cidr = (text: string): CIDR => parsed(parseCidr(text), text, 'a CIDR range');
const within =
  (...ranges: string[]) =>
  (address: IP) =>
    ranges.some((range) => cidr(range).contains(address));
const isSpecial = within(
  ...'0.0.0.0/32 255.255.255.255/32 127.0.0.0/8 169.254.0.0/16 224.0.0.0/4 ::/127 fe80::/10 ff00::/8'.split(' '),
);

function url(text: string): Url {
  parsed(parseRequestUri(text), text, 'a URL');
  return new Url(parsed(parseRequestUri(text.replace(/#.*/s, '')), text, 'a URL'));
}

function queryOf({ parts }: Url): Map<string, string[]> {
  const query = new URLSearchParams(parts.query);
  return new Map([...query.keys()].map((key) => [key, query.getAll(key)]));
}

export const NETWORK: CelLibrary = {
  'isIP(string): bool': (text: string) => parseIp(text) !== undefined,
  'ip(string): IP': ip,
  'ip_isCanonical(string): bool': (text: string) => ip(text).toString() === text,
  'IP.family(): int': ({ bits }: IP) => (bits === 32 ? 4n : 6n),
  'IP.isUnspecified(): bool': ({ number }: IP) => number === 0n,
  'IP.isLoopback(): bool': within('127.0.0.0/8', '::1/128'),
  'IP.isLinkLocalUnicast(): bool': within('169.254.0.0/16', 'fe80::/10'),
  'IP.isLinkLocalMulticast(): bool': ({ bits, number }: IP) =>
    bits === 32 ? number >> 8n === 0xe00000n : ((number >> 112n) & 0xff0fn) === 0xff02n,
  'IP.isGlobalUnicast(): bool': (address: IP) => !isSpecial(address),
  'isCIDR(string): bool': (text: string) => parseCidr(text) !== undefined,
  'cidr(string): CIDR': cidr,
  'CIDR.ip(): IP': (range: CIDR) => range.ip,
  'CIDR.masked(): CIDR': (range: CIDR) => new CIDR(range.ip.masked(range.prefix), range.prefix),
  'CIDR.prefixLength(): int': (range: CIDR) => BigInt(range.prefix),
  'CIDR.containsIP(IP): bool': (range: CIDR, address: IP) => range.contains(address),
  'CIDR.containsIP(string): bool': (range: CIDR, text: string) => range.contains(ip(text)),
  'CIDR.containsCIDR(CIDR): bool': (range: CIDR, other: CIDR) => range.contains(other),
  'CIDR.containsCIDR(string): bool': (range: CIDR, text: string) => range.contains(cidr(text)),
  'isURL(string): bool': (text: string) => parseRequestUri(text) !== undefined,
  'url(string): Url': url,
  'Url.getScheme(): string': ({ parts }: Url) => parts.scheme,
  'Url.getHost(): string': ({ parts }: Url) => parts.host,
  'Url.getHostname(): string': ({ parts }: Url) => parts.host.replace(/:\d*$/, '').replace(/^\[(.*)\]$/, '$1'),
  'Url.getPort(): string': ({ parts }: Url) => /:(\d*)$/.exec(parts.host)?.[1] ?? '',
  'Url.getEscapedPath(): string': ({ parts }: Url) => parts.path.replace(/[^%[\]]+/g, encodeURI),
  'Url.getQuery(): map<string, list<string>>': queryOf,
};
