import type { Platform } from 'cdk8s-airframe';
import type { z } from 'zod';
import { IN_PRODUCTION } from '../shared/classes.js';
import { CatalogProduct, type Cloud, type CloudProps, type NoFields } from '../shared/product.js';
import { AwsQueue } from './aws.js';
import { AzureQueue } from './azure.js';
import { contract } from './contract.js';
import { GcpQueue } from './gcp.js';

const VARIANTS = { aws: AwsQueue, azure: AzureQueue, gcp: GcpQueue };

/** The props of `Queue`. */
export type QueueProps<Clouds extends Cloud = Cloud, Fields extends z.ZodRawShape = NoFields> = CloudProps<
  typeof VARIANTS,
  Clouds,
  Fields
>;

/**
 * An encrypted message queue with a dead-letter queue and an alarm.
 * @example new Queue(platform, { group: 'infra.acme.example', clouds: ['gcp'] });
 */
export class Queue<Clouds extends Cloud = Cloud, Fields extends z.ZodRawShape = NoFields> extends CatalogProduct<
  typeof contract,
  typeof VARIANTS,
  Clouds,
  Fields
> {
  constructor(platform: Platform, props: QueueProps<Clouds, Fields>) {
    super(platform, 'queue', { contract, protectWhen: IN_PRODUCTION, variants: VARIANTS }, props);
  }
}
