import { eq, match, TofuWorkspace, Variant, type Product } from 'cdk8s-airframe';
import * as kubernetes from '../../imports/kubernetes.m.crossplane.io.js';
import * as opentofu from '../../imports/opentofu.m.upbound.io.js';
import { modules } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import type { contract } from './contract.js';
import { bootstrapModule, stackModule } from './modules.js';
import { providerConfigName } from './target.js';

export class OpenTofuCluster extends Variant<typeof contract> {
  constructor(product: Product<typeof contract>) {
    super(product, 'opentofu');
    const { spec, request, tags } = this;
    const environment = this.environment(modules);
    const { name, idOf } = cloudIdentity(this, 'Cluster', { maxLength: 40, alphabet: 'hyphenated' }, environment);
    const shared = { kind: opentofu.Workspace, commit: spec.moduleCommit, cluster: environment.cluster };

    const stack = new TofuWorkspace(this, 'stack', {
      ...shared,
      module: stackModule,
      adoptState: idOf('stack'),
      variables: {
        name,
        region: environment.region,
        nodes: match(spec.size, { small: 3, medium: 6, large: 12 }),
        spare_nodes: spec.spareNodes,
        zones: match(spec.availability, { development: 1, standard: 2, production: 3 }),
        public_endpoint: false,
        tags,
      },
    });
    const { endpoint } = stack.outputs;
    const kubeconfig = stack.secretRef('kubeconfig');

    const bootstrap = new TofuWorkspace(this, 'bootstrap', {
      ...shared,
      module: bootstrapModule,
      adoptState: idOf('bootstrap'),
      variables: { name, endpoint, argo_cd: spec.gitOps, namespaces: spec.namespaces },
      sensitiveVariables: { kubeconfig },
    });

    // The provider keeps a config while an Object uses it, and the config's Usages keep both Workspaces and with them
    // the kubeconfig. So a deleted Cluster waits for its Workloads.
    new kubernetes.ProviderConfig(this, 'target', {
      metadata: { name: providerConfigName(request.name) },
      spec: { credentials: { source: 'Secret', secretRef: { ...kubeconfig, namespace: request.namespace } } },
    }).dependsOn(bootstrap);

    this.retainWhen(eq(spec.availability, 'production'));
    this.setStatus({ endpoint });
    this.setConnection({ endpoint, kubeconfig: stack.connection('kubeconfig') });
  }
}
