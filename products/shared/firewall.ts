import * as ec2 from '../../imports/ec2.aws.m.upbound.io.js';
import { aws } from '../environments.js';
import type { CloudIdentity } from '../identity.js';
import type { Owner } from './owner.js';

export interface FirewallProps {
  readonly identity: CloudIdentity;
  /** AWS cannot change it later. */
  readonly description: string;
  readonly port: number;
}

export interface AwsFirewall {
  readonly firewall: ec2.SecurityGroup;
  readonly ingress: ec2.SecurityGroupIngressRule;
}

/** The keys `firewall` and `ingress`: a security group that lets the cluster's workloads reach one port. */
export function awsFirewall(owner: Owner, { identity, description, port }: FirewallProps): AwsFirewall {
  const { region, vpcId, clientSecurityGroupId } = owner.environment(aws);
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
        referencedSecurityGroupId: clientSecurityGroupId,
        ipProtocol: 'tcp',
        fromPort: port,
        toPort: port,
        tags,
      },
    },
  });

  return { firewall, ingress };
}
