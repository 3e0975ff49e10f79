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

const GRANTS = ['RoleAssignment', 'BucketIAMMember', 'QueuePolicy', 'TopicIAMMember', 'SubscriptionIAMMember'];

interface Grant extends Managed {
  readonly spec: Managed['spec'] & { readonly forProvider: { readonly member?: string } };
}

/** Pub/Sub's own account, which forwards dead letters. What it is granted is part of the queue. */
export function isPubsubItself(member = ''): boolean {
  return member.endsWith('@gcp-sa-pubsub.iam.gserviceaccount.com');
}

const isKept = ({ spec }: Managed): boolean =>
  spec.managementPolicies?.every((action) => action !== 'Delete' && action !== '*') ?? false;

/** Data that is kept is no use without its firewall, endpoint and settings. A workload's access is not kept. */
export function everythingIsKept({ every, resources }: Outcome): void {
  for (const { apiVersion, kind } of Object.values(resources)) {
    if (!apiVersion.includes('.upbound.io/')) continue;
    every<Grant>(
      `${apiVersion}/${kind}`,
      (resource) => isKept(resource) || (GRANTS.includes(kind) && !isPubsubItself(resource.spec.forProvider.member)),
    );
  }
}

export function grantsAreRevoked(every: Outcome['every'], kinds: readonly string[]): void {
  for (const kind of kinds) {
    every<Grant>(kind, (grant) => !isKept(grant) || isPubsubItself(grant.spec.forProvider.member));
  }
}
