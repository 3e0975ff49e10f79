import { Product, type Platform } from 'cdk8s-airframe';
import { IN_PRODUCTION } from '../shared/classes.js';
import { AwsDatabase } from './aws.js';
import { AzureDatabase } from './azure.js';
import { contract } from './contract.js';
import { GcpDatabase } from './gcp.js';

export class Database extends Product<typeof contract> {
  constructor(platform: Platform) {
    super(platform, 'database', { contract, defaultVariant: 'aws', protectWhen: IN_PRODUCTION });
    new AwsDatabase(this);
    new AzureDatabase(this);
    new GcpDatabase(this);
  }
}
