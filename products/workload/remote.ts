import { Remote, Variant, type Product } from 'cdk8s-airframe';
import type * as kplus from 'cdk8s-plus-29';
import * as kubernetes from '../../imports/kubernetes.m.crossplane.io.js';
import { providerConfigName } from '../cluster/target.js';
import type { contract } from './contract.js';
import { addServer, SERVER_TABLES } from './server.js';

export class RemoteWorkload extends Variant<typeof contract> {
  static readonly tables = SERVER_TABLES;
  readonly resources: {
    readonly remote: Remote;
    readonly deployment: kplus.Deployment;
    readonly service: kplus.Service;
  };

  constructor(product: Product<typeof contract>, tables = RemoteWorkload.tables) {
    super(product, 'remote');
    const { spec } = this;
    const remote = new Remote(this, 'remote', {
      kind: kubernetes.Object,
      providerConfig: { kind: 'ProviderConfig', name: providerConfigName(spec.cluster) },
      createNamespace: true,
    });
    const { namespace } = remote;
    const { deployment, service, host, availableReplicas } = addServer(this, remote, { tables, spec, namespace });
    this.setStatus({ host, namespace, availableReplicas });
    this.resources = { remote, deployment, service };
  }
}
