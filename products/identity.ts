import { at, coalesce, named, text, type Expr, type Input, type Variant, type AnyContract } from 'cdk8s-airframe';
import type { Foundation } from './environments.js';

type Kind = Parameters<Variant<AnyContract>['cloudName']>[0];
type Owner = Pick<Variant<AnyContract>, 'request' | 'cloudName'>;

export interface CloudIdentity {
  readonly name: Expr<string>;
  /** The id that the cloud once assigned to the resource of this key, where the environment adopts one. */
  readonly idOf: (key: string) => Expr<string | undefined>;
}

/** What a request is called in the cloud: a name of its own, unless the environment has it adopt something. */
export function cloudIdentity(
  variant: Owner,
  product: string,
  kind: Kind,
  environment: Pick<Expr<Foundation>, 'cluster' | 'existing'>,
  request: Input<string> = variant.request.name,
): CloudIdentity {
  const existing = named(
    'existing',
    at(environment.existing, text`${product}/${variant.request.namespace}/${request}`),
  );
  return {
    name: named('name', coalesce(existing.name, variant.cloudName(kind, { cluster: environment.cluster, request }))),
    idOf: (key) => at(existing.ids, key),
  };
}
