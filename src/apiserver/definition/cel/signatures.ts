import type { CelType } from './types.js';

export interface Overload {
  /** A method's receiver comes first. */
  readonly parameters: readonly CelType[];
  readonly result: CelType;
}

// What a rule in a new CRD can call on Kubernetes 1.34: `names(parameters) result`, a method with a leading dot.
// T stands for each of the types that are named after the result.
const DECLARATIONS = `
  == !=(A, A) bool
  < <= > >=(T, T) bool: bool string bytes duration timestamp
  < <= > >=(int, T) bool: int uint double
  < <= > >=(uint, T) bool: int uint double
  < <= > >=(double, T) bool: int uint double
  + - * /(T, T) T: int uint double
  %(T, T) T: int uint
  +(T, T) T: string bytes list<A>
  + -(T, duration) T: duration timestamp
  +(duration, timestamp) timestamp
  -(timestamp, timestamp) duration
  -_(T) T: int double
  !_(bool) bool
  && ||(bool, bool) bool
  ?:(bool, A, A) A
  in(A, T) bool: list<A> map<A;B>
  [](list<A>, int) A
  [](map<A;B>, A) B
  [](optional<list<A>>, int) optional<A>
  [](optional<map<A;B>>, A) optional<B>
  [?](T, int) optional<A>: list<A> optional<list<A>>
  [?](T, A) optional<B>: map<A;B> optional<map<A;B>>
  size .size(T) int: string bytes list<A> map<A;B>
  dyn(A) dyn
  type(A) type
  int(T) int: int uint double string timestamp duration
  uint(T) uint: int uint double string
  double(T) double: int uint double string
  bool(T) bool: bool string
  bytes(T) bytes: bytes string
  string(T) string: string bool int uint double bytes timestamp duration IP CIDR
  duration(T) duration: duration string
  timestamp(T) timestamp: timestamp string int
  .getFullYear .getMonth .getDayOfYear .getDayOfMonth .getDate .getDayOfWeek(timestamp) int
  .getFullYear .getMonth .getDayOfYear .getDayOfMonth .getDate .getDayOfWeek(timestamp, string) int
  .getHours .getMinutes .getSeconds .getMilliseconds(T) int: timestamp duration
  .getHours .getMinutes .getSeconds .getMilliseconds(timestamp, string) int
  matches .matches .contains .startsWith .endsWith(string, string) bool
  .lowerAscii .upperAscii .trim strings.quote(string) string
  .charAt .substring(string, int) string
  .substring(string, int, int) string
  .indexOf .lastIndexOf(string, string) int
  .indexOf .lastIndexOf(string, string, int) int
  .replace(string, string, string) string
  .replace(string, string, string, int) string
  .split .findAll(string, string) list<string>
  .split .findAll(string, string, int) list<string>
  .find(string, string) string
  .format(string, list<dyn>) string
  .join(list<string>) string
  .join(list<string>, string) string
  .indexOf .lastIndexOf(list<A>, A) int
  .isSorted(list<T>) bool: int uint double bool duration timestamp string bytes
  .min .max(list<T>) T: int uint double bool duration timestamp string bytes
  .sum(list<T>) T: int uint double duration
  sets.contains sets.intersects sets.equivalent(list<A>, list<A>) bool
  optional.of optional.ofNonZeroValue(A) optional<A>
  optional.none() optional<A>
  .hasValue(optional<A>) bool
  .value(optional<A>) A
  .orValue(optional<A>, A) A
  .or(optional<A>, optional<A>) optional<A>
  isURL isQuantity isIP isCIDR isSemver ip.isCanonical(string) bool
  url(string) URL
  .getScheme .getHost .getHostname .getPort .getEscapedPath(URL) string
  .getQuery(URL) map<string;list<string>>
  quantity(string) Quantity
  .isInteger(Quantity) bool
  .asInteger sign(Quantity) int
  .asApproximateFloat(Quantity) double
  .add .sub(Quantity, T) Quantity: Quantity int
  .isGreaterThan .isLessThan(T, T) bool: Quantity Semver
  .compareTo(T, T) int: Quantity Semver
  semver(string) Semver
  semver(string, bool) Semver
  isSemver(string, bool) bool
  .major .minor .patch(Semver) int
  ip(string) IP
  .family(IP) int
  .isUnspecified .isLoopback .isLinkLocalMulticast .isLinkLocalUnicast .isGlobalUnicast(IP) bool
  cidr(string) CIDR
  .ip(CIDR) IP
  .masked(CIDR) CIDR
  .prefixLength(CIDR) int
  .containsIP(CIDR, T) bool: string IP
  .containsCIDR(CIDR, T) bool: string CIDR
  format.dns1123Label format.dns1123Subdomain format.dns1035Label format.qualifiedName format.labelValue() Format
  format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.dns1035LabelPrefix() Format
  format.uri format.uuid format.byte format.date format.datetime() Format
  format.named(string) optional<Format>
  .validate(Format, string) optional<list<string>>
`;

function parseType(text: string): CelType {
  const [, name = text, inner] = /^(\w+)<(.+)>$/.exec(text) ?? [];
  return inner === undefined ? { name } : { name, of: inner.split(/;(?![^<]*>$)|(?<=^\w+);/).map(parseType) };
}

function readDeclarations(): ReadonlyMap<string, readonly Overload[]> {
  const signatures = new Map<string, Overload[]>();
  for (const [, names = '', list = '', result = '', types = ''] of DECLARATIONS.matchAll(
    /^ +(.+)\((.*)\) ([^\s:]+)(?:: (.+))?$/gm,
  )) {
    for (const type of types.split(' ')) {
      const parse = (text: string): CelType => parseType(text.replace(/\bT\b/, type));
      const signature = { parameters: list === '' ? [] : list.split(', ').map(parse), result: parse(result) };
      for (const name of names.split(' ')) signatures.set(name, [...(signatures.get(name) ?? []), signature]);
    }
  }
  return signatures;
}

export const OVERLOADS = readDeclarations();
