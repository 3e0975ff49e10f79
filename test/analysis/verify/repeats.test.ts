import { expect, it } from 'vitest';
import { z } from 'zod';
import * as ec2 from '../../../imports/ec2.aws.m.upbound.io.js';
import { distFromTexts } from '../../../src/core/manifests/index.js';
import { synthesise, thing } from '../../authoring/compile/support.js';
import { airframe } from '../../support/cli.js';
import { distOf, edited, verified } from './store.js';

const digit = z.enum(['1', '2', '3', '4', '5', '6', '7', '8']);
const yaml = synthesise(thing(z.object({ row: digit, column: digit })), (variant) => {
  const { row, column } = variant.spec;
  const vpc = new ec2.VPC(variant, 'vpc', { spec: { forProvider: { region: 'r', cidrBlock: '10.0.0.0/16' } } });
  const forProvider = { region: 'r', vpcId: vpc.status.atProvider.id, cidrBlock: '10.0.0.0/24' };
  new ec2.Subnet(variant, 'subnet', { spec: { forProvider: { ...forProvider, tags: { row, column } } } });
});

function manifests(text = yaml) {
  const { xrds, compositions } = distFromTexts([['dist.yaml', text]]);
  return [...xrds, ...compositions].map(({ value }) => value);
}

it('counts the cases that differ only in values, and has none with --thorough', async () => {
  const { checked, findings } = await verified(manifests(), '--no-policies');
  expect(findings).toEqual([]);
  expect(checked[0]).toMatchObject({ inFull: 1, repeats: checked[0].cases - 1 });
  const { stdout } = await airframe(['verify', '--dist', distOf(manifests()), '--no-policies']);
  expect(stdout).toContain(`${checked[0].repeats} of them took the same branches as an earlier case`);
  expect((await verified(manifests(), '--no-policies', '--thorough')).checked[0].repeats).toBe(0);
});

it('finds a value that is dropped in one combination only', async () => {
  const [kept] = /\(\(\$subnet\.resource\.spec\)\.forProvider\)\.vpcId/.exec(yaml)!;
  const text = edited(yaml, [kept, `and (not (and (eq $spec.row "3") (eq $spec.column "3"))) ${kept} | default ""`]);
  const { findings } = await verified(manifests(text), '--no-policies');
  expect(findings).toMatchObject([{ code: 'value-dropped', case: expect.stringContaining('row=3, column=3') }]);
});

it('check says how many cases were not tried in full', async () => {
  const dist = distOf(manifests());
  const { stdout } = await airframe([
    'check',
    '--dist',
    dist,
    '--base',
    dist,
    '--all',
    '--no-policies',
    '--format=json',
  ]);
  const { steps, verified: rows } = JSON.parse(stdout);
  expect(steps.find(({ name }: any) => name === 'verify').summary).toContain(
    `${rows[0].cases - 1} cases had fewer faults`,
  );
});
