import type { Input } from 'cdk8s-airframe';
import * as network from '../../imports/network.azure.m.upbound.io.js';
import { azure } from '../environments.js';
import type { Owner } from './owner.js';

export type AzureEndpoint = network.PrivateEndpoint;

export interface PrivateEndpointProps {
  readonly name: Input<string>;
  readonly targetId: Input<string>;
  readonly subresource: 'blob' | 'redisEnterprise';
  readonly dnsZoneId: Input<string>;
  /** @default the environment's subnet for endpoints */
  readonly subnetId?: Input<string | undefined>;
}

/** The key `endpoint`: a private address for a service whose public access is off. */
export function azurePrivateEndpoint(owner: Owner, props: PrivateEndpointProps): AzureEndpoint {
  const environment = owner.environment(azure);
  return new network.PrivateEndpoint(owner, 'endpoint', {
    metadata: { externalName: props.name },
    spec: {
      forProvider: {
        location: environment.location,
        resourceGroupName: environment.resourceGroup,
        subnetId: props.subnetId ?? environment.endpointSubnetId,
        privateServiceConnection: {
          name: props.subresource,
          isManualConnection: false,
          privateConnectionResourceId: props.targetId,
          subresourceNames: [props.subresource],
        },
        privateDnsZoneGroup: { name: 'default', privateDnsZoneIds: [props.dnsZoneId] },
        tags: owner.tags,
      },
    },
  });
}
