import { Product, type Platform } from 'cdk8s-airframe';
import { IN_PRODUCTION } from '../shared/classes.js';
import { contract } from './contract.js';
import { OpenTofuCluster } from './opentofu.js';

export class Cluster extends Product<typeof contract> {
  constructor(platform: Platform) {
    super(platform, 'cluster', { contract, protectWhen: IN_PRODUCTION });
    new OpenTofuCluster(this);
  }
}
