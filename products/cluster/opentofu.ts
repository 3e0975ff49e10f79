import { eq, match, TofuModule, TofuWorkspace, Variant, type Product, type Resource } from 'cdk8s-airframe';
import * as kubernetes from '../../imports/kubernetes.m.crossplane.io.js';
import * as opentofu from '../../imports/opentofu.m.upbound.io.js';
import { modules } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { column } from '../shared/tables.js';
import type { contract } from './contract.js';
import { BOOTSTRAP, EXAMPLE_REPOSITORY, STACK } from './modules.js';
import { providerConfigName } from './target.js';

const SIZES = { small: { nodes: 3 }, medium: { nodes: 6 }, large: { nodes: 12 } };
const AVAILABILITY = { development: { zones: 1 }, standard: { zones: 2 }, production: { zones: 3 } };

/** With the fields of its kind, which an override needs. */
type Workspace = Resource<opentofu.WorkspaceFields, unknown>;

export class OpenTofuCluster extends Variant<typeof contract> {
  static readonly tables = { sizes: SIZES, availability: AVAILABILITY };
  readonly resources: {
    readonly stack: Workspace;
    readonly bootstrap: Workspace;
    readonly target: kubernetes.ProviderConfig;
  };

  constructor(
    product: Product<typeof contract>,
    tables = OpenTofuCluster.tables,
    props: { readonly modules?: { readonly repository: string } } = {},
  ) {
    super(product, 'opentofu');
    const { spec, request, tags } = this;
    const environment = this.environment(modules);
    const { name, idOf } = cloudIdentity(this, 'Cluster', { maxLength: 40, alphabet: 'hyphenated' }, environment);
    const repository = props.modules?.repository ?? EXAMPLE_REPOSITORY;
    const shared = { kind: opentofu.Workspace, commit: spec.moduleCommit, cluster: environment.cluster };

    const stack = new TofuWorkspace(this, 'stack', {
      ...shared,
      module: new TofuModule({ ...STACK, repository }),
      adoptState: idOf('stack'),
      variables: {
        name,
        region: environment.region,
        nodes: match(spec.size, column(tables.sizes, 'nodes')),
        spare_nodes: spec.spareNodes,
        zones: match(spec.availability, column(tables.availability, 'zones')),
        public_endpoint: false,
        tags,
      },
    });
    const { endpoint } = stack.outputs;
    const kubeconfig = stack.secretRef('kubeconfig');

    const bootstrap = new TofuWorkspace(this, 'bootstrap', {
      ...shared,
      module: new TofuModule({ ...BOOTSTRAP, repository }),
      adoptState: idOf('bootstrap'),
      variables: { name, endpoint, argo_cd: spec.gitOps, namespaces: spec.namespaces },
      sensitiveVariables: { kubeconfig },
    });

    // The provider keeps a config while an Object uses it, and the config's Usages keep both Workspaces and with them
    // the kubeconfig. So a deleted Cluster waits for its Workloads.
    const target = new kubernetes.ProviderConfig(this, 'target', {
      metadata: { name: providerConfigName(request.name) },
      spec: { credentials: { source: 'Secret', secretRef: { ...kubeconfig, namespace: request.namespace } } },
    }).dependsOn(bootstrap);

    this.retainWhen(eq(spec.availability, 'production'));
    this.setStatus({ endpoint });
    this.setConnection({ endpoint, kubeconfig: stack.connection('kubeconfig') });
    // oxlint-disable-next-line typescript/consistent-type-assertions
    this.resources = { stack: stack as Workspace, bootstrap: bootstrap as Workspace, target };
  }
}
