import type { Platform } from 'cdk8s-airframe';
import type { z } from 'zod';
import { IN_PRODUCTION } from '../shared/classes.js';
import { CatalogProduct, type Cloud, type CloudProps, type NoFields } from '../shared/product.js';
import { AwsBucket } from './aws.js';
import { AzureBucket } from './azure.js';
import { contract } from './contract.js';
import { GcpBucket } from './gcp.js';

const VARIANTS = { aws: AwsBucket, azure: AzureBucket, gcp: GcpBucket };

/** The props of `Bucket`. */
export type BucketProps<Clouds extends Cloud = Cloud, Fields extends z.ZodRawShape = NoFields> = CloudProps<
  typeof VARIANTS,
  Clouds,
  Fields
>;

/**
 * Private, encrypted object storage.
 * @example new Bucket(platform, { group: 'infra.acme.example', clouds: ['gcp'] });
 */
export class Bucket<Clouds extends Cloud = Cloud, Fields extends z.ZodRawShape = NoFields> extends CatalogProduct<
  typeof contract,
  typeof VARIANTS,
  Clouds,
  Fields
> {
  constructor(platform: Platform, props: BucketProps<Clouds, Fields>) {
    super(platform, 'bucket', { contract, protectWhen: IN_PRODUCTION, variants: VARIANTS }, props);
  }
}
