import { describe, expect, it } from 'vitest';
import { unprotectedParents } from '../../../src/authoring/delivery/authority/protection.js';
import { controlPlane, KINDS, product } from './fixtures.js';

const products = [product('Store', { aws: [KINDS.rds] })];

describe('settings', () => {
  it.each([
    [{ environments: {} }, /environments.*at least one/s],
    [{ environments: { Prod: { targetRevision: 'x' } } }, /environments.Prod.*lower-case/s],
    [{ repoUrl: 'https://me:hunter2@git.example.org/p.git' }, /repoUrl.*no credential/s],
    [{ repoUrl: 'https://git.example.org/*' }, /one repository/],
    [{ path: '../dist' }, /inside the repository/],
    [{ teams: { a: { namespaces: { 'maps-*': {} } } } }, /namespaces.*lower-case/s],
    [{ teams: { a: { namespaces: { argocd: {} } } } }, /belongs to Argo CD/],
    [{ teams: { a: { namespaces: { x: {} } }, b: { namespaces: { x: {} } } } }, /belongs to the team a/],
    [{ policies: { gitonly: true } }, /gitonly/],
    [{ registry: { mirror: 'https://mirror.example.org' } }, /no scheme/],
    [{ policies: { classLimits: { a: { namespaceLabels: { a: 'b' }, allow: { size: ['smal'] } } } } }, /mean "small"/],
    [{ policies: { classLimits: { a: { namespaceLabels: { a: 'b' }, allow: { seize: ['small'] } } } } }, /spec.seize/],
    [
      {
        policies: { classLimits: { a: { namespaceLabels: { a: 'b' }, allow: { size: ['small'] }, kinds: ['Stor'] } } },
      },
      /mean "Store"/,
    ],
  ])('refuses %j', (props: any, message) => {
    expect(() => controlPlane(products, props)).toThrow(message);
  });

  it('turns no policy on by itself', () => {
    expect(controlPlane(products).ofKind('ValidatingAdmissionPolicy')).toEqual([]);
  });

  it('warns of a product that nests a protected one and says nothing of its own protection', () => {
    const store = product('Store', { aws: [] }, { size: ['large'] });
    const shop = (protectWhen?: object) => product('Shop', { only: [KINDS.store] }, protectWhen);
    expect(unprotectedParents([store, shop()])).toMatchObject([{ code: 'unprotected-parent', where: ['shop'] }]);
    expect(unprotectedParents([store, shop({})])).toEqual([]);
    expect(unprotectedParents([...products, shop()])).toEqual([]);
  });
});
