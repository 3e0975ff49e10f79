import { Remote, Variant, type Product } from 'cdk8s-airframe';
import * as kubernetes from '../../imports/kubernetes.m.crossplane.io.js';
import { providerConfigName } from '../cluster/target.js';
import type { contract } from './contract.js';
import { addServer } from './server.js';

export class RemoteWorkload extends Variant<typeof contract> {
  constructor(product: Product<typeof contract>) {
    super(product, 'remote');
    const { spec } = this;
    const remote = new Remote(this, 'remote', {
      kind: kubernetes.Object,
      providerConfig: { kind: 'ProviderConfig', name: providerConfigName(spec.cluster) },
      createNamespace: true,
    });
    const { namespace } = remote;
    const { host, availableReplicas } = addServer(this, remote, { spec, namespace });
    this.setStatus({ host, namespace, availableReplicas });
  }
}
