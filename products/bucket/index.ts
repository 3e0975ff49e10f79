import { Product, type Platform } from 'cdk8s-airframe';
import { IN_PRODUCTION } from '../shared/classes.js';
import { AwsBucket } from './aws.js';
import { AzureBucket } from './azure.js';
import { contract } from './contract.js';
import { GcpBucket } from './gcp.js';

export class Bucket extends Product<typeof contract> {
  constructor(platform: Platform) {
    super(platform, 'bucket', { contract, defaultVariant: 'aws', protectWhen: IN_PRODUCTION });
    new AwsBucket(this);
    new AzureBucket(this);
    new GcpBucket(this);
  }
}
