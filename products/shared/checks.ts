// What the policies of several products check alike.
import type { PolicyCase } from 'cdk8s-airframe/policy';
import type { Availability } from './classes.js';

type Outcome = Pick<PolicyCase, 'every' | 'resources'>;

export interface Managed {
  readonly spec: { readonly managementPolicies?: readonly string[] };
}

export function isProduction({ spec }: { readonly spec: { readonly availability: Availability } }): boolean {
  return spec.availability === 'production';
}

const GRANTS = ['RoleAssignment', 'BucketIAMMember'];

/** Data that is kept is no use without its firewall, endpoint and settings. A grant of access is not kept. */
export function everythingIsKept({ every, resources }: Outcome): void {
  for (const { apiVersion, kind } of Object.values(resources)) {
    if (!apiVersion.includes('.upbound.io/') || GRANTS.includes(kind)) continue;
    every<Managed>(
      `${apiVersion}/${kind}`,
      ({ spec }) => spec.managementPolicies?.every((action) => action !== 'Delete' && action !== '*') ?? false,
    );
  }
}
