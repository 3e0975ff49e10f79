import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dependencyOn, namedOrigin, originOf } from '../../../src/project/init/origin.js';
import { scratch } from '../../support/files.js';

const SHA = 'a'.repeat(40);
const AT = 'node_modules/cdk8s-airframe';

test.each([
  ['file:../a.tgz', 'file:../a.tgz', 'file:HOME/a.tgz'],
  ['file:../a.tgz', undefined, 'file:HOME/a.tgz'],
  [undefined, 'file:../a.tgz', 'file:HOME/a.tgz'],
  ['file:../new/vendor/a.tgz', undefined, 'file:vendor/a.tgz'],
  ['git+file:///srv/a', `git+file:///srv/a#${SHA}`, `git+file:///srv/a#${SHA}`],
  ['github:org/a#main', `git+ssh://git@github.com/org/a.git#${SHA}`, `github:org/a#${SHA}`],
  [
    'git+https://me:secret@example.org/a.git',
    `git+https://example.org/a.git#${SHA}`,
    `git+https://example.org/a.git#${SHA}`,
  ],
  ['https://example.org/a.tgz', 'https://example.org/a.tgz', 'https://example.org/a.tgz'],
  ['file:../gone.tgz', 'file:../gone.tgz', undefined],
  ['^0.1.0', undefined, undefined],
  [undefined, undefined, undefined],
])('declared as %s and resolved to %s, the dependency is %s', (declared, resolved, expected) => {
  const home = scratch({
    'a.tgz': '',
    'new/vendor/a.tgz': '',
    'host/package.json': JSON.stringify({ devDependencies: { 'cdk8s-airframe': declared } }),
    'host/node_modules/.package-lock.json': JSON.stringify({ packages: { [AT]: { resolved } } }),
  });
  const origin = originOf(join(home, 'host', AT));
  expect(origin && dependencyOn(origin, join(home, 'new'))).toBe(expected?.replace('HOME', home));
});

test('a folder is linked only if it is a checkout, which can be built', () => {
  const manifest = '{ "name": "cdk8s-airframe" }';
  const home = scratch({
    'checkout/package.json': manifest,
    'checkout/src/index.ts': '',
    'unpacked/package.json': manifest,
  });
  expect(originOf(join(home, 'unpacked'))).toBeUndefined();
  expect(() => namedOrigin('unpacked', home)).toThrow('Airframe is not there');
  expect(namedOrigin('checkout', home)).toEqual(originOf(join(home, 'checkout')));
  expect(namedOrigin('checkout', home)).toEqual({ kind: 'folder', path: join(home, 'checkout') });
});
