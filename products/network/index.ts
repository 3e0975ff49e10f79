import type { Platform } from 'cdk8s-airframe';
import type { z } from 'zod';
import { IN_PRODUCTION } from '../shared/classes.js';
import { CatalogProduct, type Cloud, type CloudProps, type NoFields } from '../shared/product.js';
import { AwsNetwork } from './aws.js';
import { AzureNetwork } from './azure.js';
import { contract } from './contract.js';
import { GcpNetwork } from './gcp.js';

const VARIANTS = { aws: AwsNetwork, azure: AzureNetwork, gcp: GcpNetwork };

/** The props of `Network`. */
export type NetworkProps<Clouds extends Cloud = Cloud, Fields extends z.ZodRawShape = NoFields> = CloudProps<
  typeof VARIANTS,
  Clouds,
  Fields
>;

/**
 * A private network with a subnet for each zone, and NAT.
 * @example new Network(platform, { group: 'infra.acme.example', clouds: ['gcp'] });
 */
export class Network<Clouds extends Cloud = Cloud, Fields extends z.ZodRawShape = NoFields> extends CatalogProduct<
  typeof contract,
  typeof VARIANTS,
  Clouds,
  Fields
> {
  constructor(platform: Platform, props: NetworkProps<Clouds, Fields>) {
    super(platform, 'network', { contract, protectWhen: IN_PRODUCTION, variants: VARIANTS }, props);
  }
}
