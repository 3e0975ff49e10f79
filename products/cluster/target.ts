import { text, type Expr, type Input } from 'cdk8s-airframe';

/**
 * The ProviderConfig through which a Cluster is reached, in the Cluster's namespace. The suffix keeps a requester
 * from naming any other config there, such as a `default` that points at the control plane.
 */
export function providerConfigName(cluster: Input<string>): Expr<string> {
  return text`${cluster}-cluster`;
}
