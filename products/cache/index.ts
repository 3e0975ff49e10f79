import type { Platform } from 'cdk8s-airframe';
import type { z } from 'zod';
import { IN_PRODUCTION } from '../shared/classes.js';
import { networkField, type InNetworkProps } from '../shared/network.js';
import { CatalogProduct, type Cloud, type CloudProps, type NoFields } from '../shared/product.js';
import { AwsCache } from './aws.js';
import { AzureCache } from './azure.js';
import { contract } from './contract.js';
import { GcpCache } from './gcp.js';

const VARIANTS = { aws: AwsCache, azure: AzureCache, gcp: GcpCache };

/** The props of `Cache`. */
export type CacheProps<Clouds extends Cloud = Cloud, Fields extends z.ZodRawShape = NoFields> = CloudProps<
  typeof VARIANTS,
  Clouds,
  Fields
> &
  InNetworkProps;

/**
 * A private, Redis-compatible cache behind TLS and a password.
 * @example new Cache(platform, { group: 'infra.acme.example', clouds: ['gcp'] });
 */
export class Cache<Clouds extends Cloud = Cloud, Fields extends z.ZodRawShape = NoFields> extends CatalogProduct<
  typeof contract,
  typeof VARIANTS,
  Clouds,
  Fields
> {
  constructor(platform: Platform, props: CacheProps<Clouds, Fields>) {
    const fields = (): z.ZodRawShape => networkField(props);
    super(
      platform,
      'cache',
      { contract, protectWhen: IN_PRODUCTION, variants: VARIANTS, fields, ownProps: ['network'] },
      props,
    );
  }
}
