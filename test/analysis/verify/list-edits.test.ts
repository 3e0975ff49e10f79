import * as a from 'cdk8s-airframe';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import * as ec2 from '../../../imports/ec2.aws.m.upbound.io.js';
import { distFromTexts } from '../../../src/core/manifests/index.js';
import { synthesise, thing } from '../../authoring/compile/support.js';
import { verified } from './store.js';

const setOf = (item: z.ZodType) => z.array(item).max(3).meta({ 'x-kubernetes-list-type': 'set' });
const zones = setOf(
  z
    .string()
    .regex(/^[a-z]$/)
    .max(1),
);
const byPosition = (_, index) => index;

async function findings(field: z.ZodType, block: (zone, index) => any, listOf = (value) => value) {
  const yaml = synthesise(thing(z.object({ zones: field })), (variant) => {
    new a.Each(
      variant,
      'zones',
      listOf(variant.spec.zones),
      (zone: any) => zone,
      (scope, zone, index) => {
        const cidrBlock = a.cidrSubnet('10.0.0.0/16', 4, block(zone, index));
        new ec2.Subnet(scope, 'subnet', { spec: { forProvider: { region: 'r', vpcId: 'vpc-1', cidrBlock } } });
      },
    );
  });
  const { xrds, compositions } = distFromTexts([['dist.yaml', yaml]]);
  return (
    await verified(
      [...xrds, ...compositions].map(({ value }) => value),
      '--no-policies',
    )
  ).findings;
}

const refused = (edit: string) => ({
  code: 'change-refused',
  field: 'spec.forProvider.cidrBlock',
  case: expect.stringContaining(`an update that ${edit} zones`),
  fix: expect.stringContaining('not from its position'),
});

describe("a field that cannot change, and is computed from an item's position", () => {
  it('is found by removing the first item', async () => {
    expect(await findings(zones, byPosition)).toContainEqual(
      expect.objectContaining(refused('removes the first item of')),
    );
  });

  it('is found by reversing a list that cannot shrink', async () => {
    const growing = a.rule(zones, 'oldSelf.all(zone, zone in self)', 'zones cannot be removed');
    expect(await findings(growing, byPosition)).toContainEqual(expect.objectContaining(refused('reverses')));
  });

  it('is found in a map', async () => {
    const map = z.record(z.string(), z.boolean()).meta({ maxProperties: 3 });
    const found = await findings(map, byPosition, (value) => a.map(a.entries(value), ({ key }) => key));
    expect(found).toContainEqual(expect.objectContaining(refused('removes the first entry of')));
  });

  it('is sound if it comes from the item, or if the list is immutable', async () => {
    expect(await findings(setOf(z.enum(['a', 'b', 'c'])), (zone) => a.match(zone, { a: 0, b: 1, c: 2 }))).toEqual([]);
    expect(await findings(a.immutable(z.array(z.enum(['a', 'b'])).max(2)), byPosition)).toEqual([]);
  });
});
