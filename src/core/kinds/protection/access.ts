// Lists of what is let in: address ranges, ports, principals and roles.
import { BlockList, isIP } from 'node:net';
import { canonicalJson, valueAt, type Json } from '../../model/json.js';
import type { Loss } from './compare.js';

/** What Kubernetes and the three clouds write for every address, port, protocol or action. */
const ANYTHING = /^(\*|-1|all|any)$/i;
const THE_PUBLIC = /^(internet|allUsers|allAuthenticatedUsers|system:(anonymous|(un)?authenticated))$/i;
const ADMINISTRATOR = /(^|\/)(owner|editor|contributor|cluster-admin)$|admin(istrator)?(access)?$|FullAccess$/i;
const PRIVATE_RANGES = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7'];

/** What `to` lets in that `from` did not. Only the broadest is reported. */
export function widerAccess(from: readonly Json[], to: readonly Json[]): Loss[] {
  const known = new Set(from.map(canonicalJson));
  const old = from.map(textOf);
  const ranges = old.filter((text) => rangeOf(text) ?? portsOf(text) ?? (ANYTHING.test(text) || undefined));
  let grant: Loss | undefined;
  for (const item of to) {
    const text = textOf(item);
    if (known.has(canonicalJson(item))) continue;
    const isBroad = isPublic(text) || ADMINISTRATOR.test(text);
    if ((grant && !isBroad) || ranges.some((range) => covers(range, text))) continue;
    if (isBroad) return [{ detail: `It now allows ${text}.` }];
    grant = { detail: `It now allows ${text}.`, isGrant: !ranges.some((range) => covers(text, range)) };
  }
  return grant ? [grant] : [];
}

/** An item as text. Of a NetworkPolicy's peer that is its address range, and of a role's subject its name. */
function textOf(item: Json): string {
  const text = valueAt(item, ['ipBlock', 'except']) ? item : (valueAt(item, ['ipBlock', 'cidr']) ?? item);
  const name = valueAt(item, ['name']);
  if (typeof name === 'string' && THE_PUBLIC.test(name)) return name;
  return typeof text === 'string' ? text : canonicalJson(text);
}

function isPublic(text: string): boolean {
  if (ANYTHING.test(text) || THE_PUBLIC.test(text)) return true;
  return rangeOf(text) !== undefined && !PRIVATE_RANGES.some((range) => covers(range, text));
}

function covers(outer: string, inner: string): boolean {
  if (ANYTHING.test(outer)) return true;
  const [wide, narrow] = [portsOf(outer), portsOf(inner)];
  if (wide && narrow) return wide[0] <= narrow[0] && narrow[1] <= wide[1];
  const [network, part] = [rangeOf(outer), rangeOf(inner)];
  if (!network || !part || network.family !== part.family || network.prefix > part.prefix) return false;
  const list = new BlockList();
  list.addSubnet(network.address, network.prefix, network.family);
  return list.check(part.address, part.family);
}

function portsOf(text: string): [number, number] | undefined {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  return first === undefined ? undefined : [Number(first), Number(last)];
}

function rangeOf(text: string): { address: string; prefix: number; family: 'ipv4' | 'ipv6' } | undefined {
  const [, address = '', length] = /^([\da-f.:]+)(?:\/(\d+))?$/i.exec(text) ?? [];
  const version = isIP(address);
  const bits = version === 4 ? 32 : 128;
  const prefix = Number(length ?? bits);
  return version === 0 || prefix > bits ? undefined : { address, prefix, family: version === 4 ? 'ipv4' : 'ipv6' };
}
