import { Product, type Platform } from 'cdk8s-airframe';
import { IN_PRODUCTION } from '../shared/classes.js';
import { AwsCache } from './aws.js';
import { AzureCache } from './azure.js';
import { contract } from './contract.js';
import { GcpCache } from './gcp.js';

export class Cache extends Product<typeof contract> {
  constructor(platform: Platform) {
    super(platform, 'cache', { contract, defaultVariant: 'aws', protectWhen: IN_PRODUCTION });
    new AwsCache(this);
    new AzureCache(this);
    new GcpCache(this);
  }
}
