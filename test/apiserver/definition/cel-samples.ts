// Rules on one schema, for comparing our CEL checker with the API server's.
import type { OpenApiSchema } from '../../../src/core/model/openapi.js';
import type { Dice } from '../../authoring/contract/random.js';

const short: OpenApiSchema = { type: 'string', maxLength: 50 };

export const SUBJECT: OpenApiSchema = {
  type: 'object',
  properties: {
    i: { type: 'integer' },
    d: { type: 'number' },
    b: { type: 'boolean' },
    s: short,
    long: { type: 'string' },
    e: { type: 'string', enum: ['small', 'medium'] },
    time: { type: 'string', format: 'date-time' },
    span: { type: 'string', format: 'duration' },
    bytes: { type: 'string', format: 'byte', maxLength: 90 },
    either: { 'x-kubernetes-int-or-string': true },
    free: { 'x-kubernetes-preserve-unknown-fields': true },
    namespace: short,
    'x-y': short,
    ints: { type: 'array', maxItems: 20, items: { type: 'integer' } },
    texts: { type: 'array', maxItems: 10, items: short },
    many: { type: 'array', items: { type: 'string' } },
    map: { type: 'object', maxProperties: 8, additionalProperties: short },
    o: { type: 'object', properties: { s: short } },
    twin: { type: 'object', properties: { s: short } },
    items: { type: 'array', maxItems: 6, items: { type: 'object', properties: { name: short } } },
  },
};

export const SOUND = String.raw`
  self == oldSelf
  has(self.o) && has(self.o.s) || has(self.map.key)
  self.i < self.d && self.i + 1 >= 2 && -self.d * 2.0 != 1.5
  self.s < self.long && self.s + self.e != 'abc'
  self.long.matches('^[a-z]+$') && matches(self.s, 'a')
  self.s.contains(self.e) || self.long.startsWith(self.s) || self.s.endsWith('x')
  self.s.lowerAscii().trim().substring(1) == self.s.upperAscii()
  self.s.replace('a', 'bcd').contains('x') && self.s.replace(self.e, 'x', 2).size() > 0
  self.s.split('/').all(part, size(part) < 9) && self.s.split('/', 2)[0] == 'a'
  self.texts.join(', ').matches('a') && self.s.indexOf('a') < self.texts.indexOf('a')
  self.s.find('[0-9]+') != '' && self.s.findAll('a').size() < 3 && self.s.charAt(0) == 'a'
  self.s in self.texts || self.s in self.map || self.e in ['small', 'large']
  self.ints.isSorted() && self.ints.sum() < self.ints.max() && self.texts.min() != ''
  self.texts.all(a, self.texts.exists_one(b, a == b))
  self.items.map(x, x.name).filter(n, n != '').size() == self.items.map(x, has(x.name), 1).size()
  self.items.exists(x, x.name.matches('^a')) && self.items[0].name != self.s
  self.map.all(k, k.matches('^a+$') && self.map[k].matches('^b+$'))
  self.map.all(k, v, v.contains(k)) && self.texts.exists(at, v, at > 0 && v == self.s)
  self.texts.transformList(at, v, at).size() > self.map.transformMap(k, v, v != '', 1).size()
  {'small': 0, 'medium': 1}[self.e] >= {'small': 0, 'medium': 1}[oldSelf.e]
  [has(self.i), has(self.d)].filter(x, x).size() == 1
  (self.b ? self.s : self.e).matches('a') && self.o != null
  self.?o.?s.orValue('a') == self.s && self.map[?'a'].hasValue() && self.?i.optMap(x, x + 1).value() > 0
  self.time + self.span > timestamp('2031-04-05T00:00:00Z') && self.span < duration('1h') && self.time.getHours() > 1
  size(self.bytes) < 9 && string(self.bytes) == self.s && bytes(self.s) == self.bytes
  type(self.either) == int ? self.either > 0 : self.either.endsWith('%')
  self.__namespace__ == self.x__dash__y && self.namespace != ''
  int(self.s) > 0 && double(self.i) < self.d && string(self.i) == self.s && uint(self.i) > 1u && dyn(self.i) == self.d
  isQuantity(self.s) && quantity(self.s).add(1).isLessThan(quantity('1Gi')) && sign(quantity(self.s)) > 0
  isURL(self.s) && url(self.s).getScheme() == 'https' && 'a' in url(self.s).getQuery()
  isIP(self.s) && ip(self.s).family() == 4 && ip.isCanonical(self.s) && cidr(self.s).containsIP(self.s)
  isCIDR(self.s) && cidr('10.0.0.0/8').containsCIDR(cidr(self.s).masked()) && cidr(self.s).ip() == ip(self.s)
  isSemver(self.s) && semver(self.s).compareTo(semver('1.2.3')) > 0 && semver(self.s, true).major() > 1
  !format.dns1123Label().validate(self.s).hasValue() && format.named('uri').hasValue()
  sets.contains(self.texts, ['a']) && sets.equivalent(self.ints, oldSelf.ints)
  '%s of %d'.format([self.s, self.i]) != '' && strings.quote(self.s) != self.s
  self.many.all(x, x != '')`
  .trim()
  .split(/\n */);

export const BROKEN = String.raw`
  self.i ==
  self.nope == 1
  size == 1
  self.i
  self.either
  self.i == self.d
  self.d == 1
  self.s == null
  self.o == self.twin
  self.time.startsWith('2')
  has(self.free)
  self.x-y == ''
  has(self.map['a'])
  self.s.matches('(?=a)')
  self.s.matches('\d')
  self.s.reverse() == ''
  self.ints.distinct() == self.ints
  self.i.all(x, true)
  self.ints.all(x, x)
  self.ints.all(x.y, true)
  self.i in [1, 'a']
  (self.b ? 1 : 'a') == 1
  self.span < duration('1 day')
  self.time < timestamp('tomorrow')
  int('a') == 1
  string(dyn([1])) == ''
  !([].max())
  self.either[[]] == 1
  self.i < 9223372036854775808
  '%d'.format([self.s]) != ''
  '%s %s'.format([self.s]) != ''
  self.ints.all(while, true)`
  .trim()
  .split(/\n */);

export const COSTLY = [
  'self.many.all(x, x.contains(self.s))',
  "string(self.i).matches('a')",
  "'a' + string(self.i) != ''",
];

const ATOMS = [
  ...Object.keys(SUBJECT.properties!).flatMap((name) => (name === 'x-y' ? [] : [`self.${name}`])),
  ...`1 | 1.5 | 2u | 'a' | true | null | [] | {} | ['a'] | [1] | {'a': 1} | oldSelf.o | self.?s | self.?o`.split(' | '),
];

const FORMS = `
  $ == $ ; $ != $ ; $ < $ ; $ + $ ; $ - $ ; $ in $ ; $[$] ; $[?$] ; !$ ; -$ ; self.b ? $ : $ ; [$, $] ; {'k': $} ; size($) ;
  string($) ; dyn($) ; type($) ; $.s ; $.?s ; has($.s) ; $.all(x, x == $) ; $.map(x, $) ; $.map(x, x) ; $.filter(x, x != $) ;
  $.exists(k, v, v == $) ; $.orValue($) ; $.contains($) ; $.matches('a+') ; $.split('a') ; $.join() ; $.max() ; $.indexOf($) ;
  $.lowerAscii() ; sets.intersects($, $)`
  .trim()
  .split(/\s+;\s+/);

export function randomExpression(dice: Dice, depth: number): string {
  if (depth === 0) return dice.pick(ATOMS);
  return dice.pick(FORMS).replaceAll('$', () => `(${randomExpression(dice, dice.below(depth))})`);
}
