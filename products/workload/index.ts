import { Product, type Platform } from 'cdk8s-airframe';
import { contract } from './contract.js';
import { RemoteWorkload } from './remote.js';

export class Workload extends Product<typeof contract> {
  constructor(platform: Platform) {
    super(platform, 'workload', { contract });
    new RemoteWorkload(this);
  }
}
