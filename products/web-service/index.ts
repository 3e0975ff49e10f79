import { Product, type Platform } from 'cdk8s-airframe';
import { IN_PRODUCTION } from '../shared/classes.js';
import { contract } from './contract.js';
import { KubernetesWebService } from './kubernetes.js';

export class WebService extends Product<typeof contract> {
  constructor(platform: Platform) {
    // A nested Database follows its parent, so its own protection does not keep it.
    super(platform, 'web-service', { contract, protectWhen: IN_PRODUCTION });
    new KubernetesWebService(this);
  }
}
