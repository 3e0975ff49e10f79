import { App } from 'cdk8s';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { defineContract, Platform, Product, Resource, Variant, when } from '../../../src/index.js';

const object = (properties: object) => ({ type: 'object', properties });
const [text, link] = [{ type: 'string' }, object({})];
const schema = JSON.stringify(
  object({
    spec: object({
      forProvider: object({
        vpcId: text,
        vpcIdRef: link,
        subnetIds: { type: 'array', items: text },
        subnetIdRefs: link,
        bucket: text,
        bucketRef: link,
        roleArn: text,
        roleArnRef: link,
        targetId: text,
      }),
    }),
    status: object({ atProvider: object({ id: text, arn: text }) }),
  }),
);

function findings(service: string, fields: (source: any, flag: any) => object) {
  const spec = z.object({ flag: z.boolean() });
  const contract = defineContract({ group: 'example.org', kind: 'Store', version: 'v1', spec });
  const product = new Product(new Platform(new App(), 'platform'), 'store', { contract });
  const variant = new Variant(product, 'aws');
  const kind = {
    apiVersion: `${service}.aws.m.upbound.io/v1`,
    kind: 'Thing',
    plural: 'things',
    namespaced: true,
    schema,
  };
  const source = new Resource<any, any>(variant, 'source', kind, { spec: { forProvider: {} } });
  const forProvider = fields((source.status as any).atProvider, variant.spec.flag);
  new Resource<any, any>(variant, 'user', kind, { spec: { forProvider } });
  return product._variants[0]!.compile()
    .findings.filter(({ code }) => code === 'arn-for-id')
    .map(({ severity, field }) => `${severity} ${field?.replace('spec.forProvider.', '')}`);
}

it('reports an ARN in a field that refers to an id', () => {
  expect(findings('ec2', ({ id, arn }, flag) => ({ vpcId: when(flag, id, arn), subnetIds: [id, arn] }))).toEqual([
    'error subnetIds[1]',
    'error vpcId',
  ]);
  expect(findings('s3', ({ arn }) => ({ bucket: arn }))).toEqual(['error bucket']);
});

it('only warns where the id may be an ARN', () => {
  expect(findings('sns', ({ arn }) => ({ vpcId: arn }))).toEqual(['warning vpcId']);
});

it('accepts an id, an ARN where one is taken, and a field that is no reference', () => {
  expect(findings('ec2', ({ id, arn }) => ({ vpcId: id, roleArn: arn, targetId: arn }))).toEqual([]);
  expect(findings('kms', ({ arn }) => ({ vpcId: arn }))).toEqual([]);
});
