// Rules on one fixed value. Unit tests hold us to their outcomes, and the cluster tests hold those to the real server.
import type { OpenApiSchema } from '../../../src/core/model/openapi.js';
import { crdWith } from './cases.js';

const TEXT: OpenApiSchema = { type: 'string', maxLength: 40 };
const INTS: OpenApiSchema = { type: 'array', maxItems: 5, items: { type: 'integer' } };
const FIELDS: Record<string, [OpenApiSchema, unknown]> = {
  text: [TEXT, 'Añ😀b,c'],
  empty: [TEXT, ''],
  absent: [TEXT, undefined],
  three: [{ type: 'integer' }, 3],
  whole: [{ type: 'number' }, 2],
  port: [{ 'x-kubernetes-int-or-string': true, maxLength: 9 }, 80],
  list: [INTS, [3, 1, 2]],
  words: [{ type: 'array', maxItems: 5, items: TEXT }, ['a', 'b']],
  none: [INTS, []],
  set: [{ ...INTS, 'x-kubernetes-list-type': 'set' }, [1, 2]],
  labels: [
    { type: 'object', maxProperties: 5, additionalProperties: TEXT },
    { constructor: 'c', 'a-b': 'x', namespace: 'n' },
  ],
  rows: [
    { type: 'array', maxItems: 5, items: { type: 'object', properties: { a: TEXT, n: { type: 'integer' } } } },
    [{ a: 'x' }, { n: 1 }],
  ],
  namespace: [TEXT, 'maps'],
  in: [TEXT, 'inside'],
  'a-b.c/d__e': [TEXT, 'odd'],
  constructor: [TEXT, 'made'],
  wait: [{ ...TEXT, format: 'duration' }, '2 days'],
  day: [{ ...TEXT, format: 'date' }, '2031-04-05'],
  time: [{ ...TEXT, format: 'date-time' }, '2031-04-05T12:00:00+02:00'],
  data: [{ ...TEXT, format: 'byte' }, 'aGk='],
};

const lines = (text: string) => text.trim().split('\n');

const TRUE_RULES = lines(String.raw`
self.three + 1 == 4 && self.three / 2 == 1 && -self.three % 2 == -1
self.whole / 4.0 == 0.5 && self.whole < 3 && type(self.whole) == double
self.port == 80 && self.port != '80' && type(self.port) == int
self.__namespace__ == 'maps' && self.namespace == 'maps' && self.__in__ == 'inside'
self.a__dash__b__dot__c__slash__d__underscores__e == 'odd' && self.constructor == 'made'
self.labels['a-b'] == 'x' && self.labels.namespace == 'n' && 'constructor' in self.labels && !('toString' in self.labels)
has(self.rows[0].a) && !has(self.rows[1].a) && self.rows[0] != self.rows[1] && self.rows[1] in self.rows
self.absent == 'x' || true
!(self.absent == 'x' && false)
self.rows.exists(r, r.n == 1) && self.rows.exists_one(r, has(r.a)) && self.labels.all(k, k.size() > 2)
self.list.map(x, x * 2) == [6, 2, 4] && self.list.filter(x, x > 1).size() == 2 && self.list + [4] == [3, 1, 2, 4]
self.set == [2, 1] && self.list != [1, 2, 3] && self.none == []
self.set + [2, 3] == [1, 2, 3]
{'a': 1}['a'] == 1 && 'a' in {'a': 1} && {1: 'a'}[1] == 'a' && 1 in {1: 'a'} && {'constructor': 1}.size() == 1
self.?absent.orValue('d') == 'd' && self.?text.hasValue() && !self.labels[?'x'].hasValue()
self.?three.optMap(n, n + 1).value() == 4 && !self.?absent.optFlatMap(t, optional.of(t)).hasValue()
!optional.ofNonZeroValue(self.empty).hasValue() && self.?absent.or(self.?namespace).value() == 'maps'
self.list.all(i, v, i < 3 && v > 0) && self.labels.exists(k, v, k == 'a-b' && v == 'x') && self.list.existsOne(i, v, v == 1)
self.list.transformList(i, v, i > 0, i + v) == [2, 4] && self.labels.transformMap(k, v, v + '!')['a-b'] == 'x!'
self.text.size() == 6 && self.text.indexOf('b') == 3 && self.text.charAt(2) == '😀' && self.text.substring(3, 4) == 'b'
'abab'.lastIndexOf('ab') == 2 && 'abab'.lastIndexOf('ab', 1) == 0 && 'abab'.indexOf('ab', 1) == 2 && 'ab'.charAt(2) == ''
self.text.upperAscii() == 'Añ😀B,C' && 'ÀB'.lowerAscii() == 'Àb' && ' a\n'.trim() == 'a'
self.text.split(',') == ['Añ😀b', 'c'] && self.text.split('').size() == 6 && 'a,b,c'.split(',', 2) == ['a', 'b,c']
'aaa'.replace('a', '$&', 2) == '$&$&a' && 'ab'.replace('', '-') == '-a-b-'
self.words.join('-') == 'a-b'
self.text.matches('(?i)^a\\pL.B') && matches(self.text, r'c\z') && !'a\n'.matches('a$')
'a12b3'.find('[0-9]+') == '12' && 'a12b3'.findAll('[0-9]+') == ['12', '3'] && 'a12'.findAll('[0-9]*') == ['', '12']
'%s has %d%%'.format([self.namespace, self.three]) == 'maps has 3%' && strings.quote('a"b') == '"a\\"b"'
int('-12') == -12 && int(2.9) == 2 && string(self.three) == '3' && double(self.three) == 3.0 && uint(self.three) == 3u
string(1000000.5) == '1.0000005e+06' && string(self.whole) == '2' && string(0.00001) == '1e-05'
self.list.sum() == 6 && self.list.min() == 1 && self.list.max() == 3 && !self.list.isSorted() && self.none.sum() == 0
self.list.indexOf(1) == 1 && self.list.lastIndexOf(9) == -1
sets.contains(self.list, [1, 1]) && sets.equivalent(self.set, [2, 1, 2]) && !sets.intersects(self.list, self.none)
self.wait == duration('48h') && duration('0') < duration('1ms') && string(duration('90s')) == '90s'
self.time - self.day == duration('10h') && self.time.getHours() == 10 && string(self.day) == '2031-04-05T00:00:00Z'
self.data == b'hi' && self.data.size() == 2
quantity('1Gi').isGreaterThan(quantity('1G')) && quantity('0.5') == quantity('500m') && quantity('1e3').asInteger() == 1000
isQuantity('1.5Mi') && !isQuantity('1GB') && !isQuantity('') && !isQuantity('1K') && !quantity('1.5').isInteger()
quantity('1k').add(1).sub(quantity('500m')).asApproximateFloat() == 1000.5 && sign(quantity('-1')) == -1 && quantity('2').compareTo(quantity('3')) == -1
isIP('::1') && !isIP('01.0.0.1') && !isIP('::ffff:1.2.3.4') && !isIP('fe80::1%a') && ip('::1').family() == 6
string(ip('2001:0DB8:0:0:0:0:0:1')) == '2001:db8::1' && !ip.isCanonical('2001:DB8::1') && ip('10.0.0.1') == ip('10.0.0.1')
ip('127.0.0.2').isLoopback() && ip('10.0.0.1').isGlobalUnicast() && ip('ff02::1').isLinkLocalMulticast() && ip('169.254.1.1').isLinkLocalUnicast() && ip('::').isUnspecified()
isCIDR('10.0.0.1/8') && !isCIDR('10.0.0.0/33') && !isCIDR('10.0.0.0') && cidr('10.0.0.0/8') == cidr('10.0.0.1/8').masked()
cidr('10.0.0.0/8').containsIP('10.1.1.1') && cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16') && !cidr('10.0.0.0/8').containsCIDR(cidr('10.0.0.0/7')) && !cidr('::/0').containsIP(ip('1.1.1.1'))
cidr('10.0.0.1/8').prefixLength() == 8 && string(cidr('10.0.0.1/8').ip()) == '10.0.0.1' && string(cidr('10.0.0.1/8').masked()) == '10.0.0.0/8'
isURL('https://example.org') && !isURL('example.org') && url('HTTPS://[::1]:80/a b?k=1&k=2#f').getScheme() == 'https'
url('https://[::1]:80/').getHostname() == '::1' && url('https://a:80/').getPort() == '80' && url('https://u@a:80').getHost() == 'a:80'
url('https://a/b c#f').getEscapedPath() == '/b%20c' && url('/?k=1&k=2').getQuery() == {'k': ['1', '2']}
!format.dns1123Label().validate('maps').hasValue() && format.uuid().validate('x').hasValue() && !format.named('banana').hasValue()
!format.dns1123LabelPrefix().validate('a-').hasValue() && format.named('labelValue').value().validate('-').hasValue()
isSemver('1.2.3-rc.1+b') && !isSemver('v1.2.3') && isSemver('v01.2', true) && semver('1.2.3').minor() == 2
semver('1.0.0-rc.2').isLessThan(semver('1.0.0-rc.10')) && semver('1.0.0-1').isLessThan(semver('1.0.0-a')) && semver('1.0.0').isGreaterThan(semver('1.0.0-a')) && semver('1.0.0+a') == semver('1.0.0')
`);

export const FALSE_RULES = lines(String.raw`
self.three == 4
self.port == 'http'
self.text.matches('^b')
self.list.all(x, x > 1)
self.set == [1, 3]
`);

export const ERRING_RULES = lines(String.raw`
self.absent == 'x'
self.labels['x'] == 'x'
self.list[3] == 1
self.three / (self.three - 3) == 1
9223372036854775807 + self.three > 0
int(self.empty) == 0
self.none.min() == 0
self.text.substring(7) == ''
self.rows.all(r, r.a == 'x')
quantity(self.text).isInteger()
ip(self.text).family() == 4
self.port.startsWith('8')
`);

const ALL_RULES = [...TRUE_RULES, ...FALSE_RULES, ...ERRING_RULES];

const part = (at: 0 | 1): any => Object.fromEntries(Object.entries(FIELDS).map(([name, field]) => [name, field[at]]));

export const RULES_CRD = crdWith('Rule', {
  type: 'object',
  properties: part(0),
  'x-kubernetes-validations': ALL_RULES.map((rule, at) => ({ rule, message: `<${at}>` })),
});

export const RULES_OBJECT = { apiVersion: 'test.example.org/v1', kind: 'Rule', metadata: { name: 'a' }, spec: part(1) };

/** The rules that a message names. */
export function rulesIn(message: string): (string | undefined)[] {
  return Array.from(message.matchAll(/<(\d+)>/g), ([, at]) => ALL_RULES[Number(at)]);
}
