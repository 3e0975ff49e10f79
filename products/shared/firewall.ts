import * as ec2 from '../../imports/ec2.aws.m.upbound.io.js';
import { aws } from '../environments.js';
import type { CloudIdentity } from '../identity.js';
import type { Placement } from './network.js';
import type { Owner } from './owner.js';

export interface FirewallProps {
  readonly identity: CloudIdentity;
  /** AWS cannot change it later. */
  readonly description: string;
  readonly port: number;
  readonly placement: Placement;
}

export interface AwsFirewall {
  readonly firewall: ec2.SecurityGroup;
  readonly ingress: ec2.SecurityGroupIngressRule;
}

/** The keys `firewall` and `ingress`: a security group that lets the cluster's workloads, or a whole Network, reach one port. */
export function awsFirewall(owner: Owner, { identity, description, port, placement }: FirewallProps): AwsFirewall {
  const environment = owner.environment(aws);
  const { region } = environment;
  const vpcId = placement.pick(({ id }) => id, environment.vpcId);
  const { tags } = owner;

  const firewall = new ec2.SecurityGroup(owner, 'firewall', {
    metadata: { externalName: identity.idOf('firewall') },
    spec: { forProvider: { region, name: identity.name, description, vpcId, tags } },
  });

  const ingress = new ec2.SecurityGroupIngressRule(owner, 'ingress', {
    metadata: { externalName: identity.idOf('ingress') },
    spec: {
      forProvider: {
        region,
        securityGroupId: firewall.status.atProvider.id,
        // A rule cannot refer to a group of another VPC.
        referencedSecurityGroupId: placement.pick(() => undefined, environment.clientSecurityGroupId),
        cidrIpv4: placement.pick(({ cidr }) => cidr, undefined),
        ipProtocol: 'tcp',
        fromPort: port,
        toPort: port,
        tags,
      },
    },
  });

  return { firewall, ingress };
}
