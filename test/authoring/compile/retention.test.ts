import * as a from 'cdk8s-airframe';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import * as s3 from '../../../imports/s3.aws.m.upbound.io.js';
import { converged, mistakes, request, simulate, thing } from './support.js';

const contract = thing(z.object({ keep: z.boolean(), shared: z.boolean().default(true) }));
type Variant = a.Variant<typeof contract>;
const bucket = (scope: any, id: string, managementPolicies?: any) =>
  new s3.Bucket(scope, id, { spec: { managementPolicies, forProvider: { region: 'eu-west-1' } } });

describe('retention by resource', () => {
  const build = (variant: Variant) => {
    bucket(variant, 'data');
    const shared = new a.When(variant, 'shared', variant.spec.shared);
    bucket(shared, 'grant');
    variant.exemptFromRetention(shared);
    variant.retainWhen(variant.spec.keep);
  };

  it('deletes an exempt resource with its request, and when it is switched off', () => {
    const live = converged(simulate(contract, build, { keep: true }));
    expect(live.fork().teardown()).toMatchObject({ orphaned: ['data'], deleted: ['shared/grant'] });
    const key = live.resources.get('shared/grant')!.report!.cloudKey!;
    expect(live.cloud.get(key)).toBeDefined();
    expect(converged(live.update(request({ keep: true, shared: false }))).cloud.get(key)).toBeUndefined();
  });

  const conflicts = (policies: (variant: Variant) => unknown, exempt = false) =>
    mistakes(contract, (variant) => {
      const resource = bucket(variant, 'it', policies(variant));
      if (exempt) variant.exemptFromRetention(resource);
      variant.retainWhen(variant.spec.keep);
      variant.ignore(variant.spec.shared, 'test');
    }).map(({ code, field }) => `${code} ${field}`);

  it.each([[['*']], [['Observe', 'Create', 'Update', 'Delete', 'LateInitialize']]])(
    'refuses the policies %j',
    (list) => {
      expect(conflicts(() => list)).toEqual(['retention-conflict spec.managementPolicies']);
      expect(conflicts(() => list, true)).toEqual([]);
    },
  );

  it('accepts policies that give up Delete under the same condition', () => {
    expect(conflicts(({ spec }) => a.when(spec.keep, ['Observe'], ['*']))).toEqual([]);
  });
});
