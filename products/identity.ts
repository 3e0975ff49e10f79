import { at, coalesce, named, text, type Expr, type Input, type Variant, type AnyContract } from 'cdk8s-airframe';
import type { Foundation } from './environments.js';

type Kind = Parameters<Variant<AnyContract>['cloudName']>[0];
type Owner = Pick<Variant<AnyContract>, 'request' | 'cloudName'>;

export interface IdentityOptions {
  /**
   * Another request in the same namespace.
   * @default this request
   */
  readonly request?: Input<string>;
  /**
   * Fits a generated name to a rule of the service that its length and alphabet do not cover.
   * @default no change
   */
  readonly adjust?: (name: Expr<string>) => Expr<string>;
  /**
   * How many characters a generated name leaves free, for a suffix.
   * @default 0
   */
  readonly reserve?: number;
}

export interface CloudIdentity {
  readonly name: Expr<string>;
  /** The id that the cloud once assigned to the resource of this key, where the environment adopts one. */
  readonly idOf: (key: Input<string>) => Expr<string | undefined>;
}

/** What a request is called in the cloud: a name of its own, unless the environment has it adopt something. */
export function cloudIdentity(
  variant: Owner,
  product: string,
  kind: Kind,
  environment: Pick<Expr<Foundation>, 'cluster' | 'existing'>,
  { request = variant.request.name, adjust = (name) => name, reserve }: IdentityOptions = {},
): CloudIdentity {
  const existing = named(
    'existing',
    at(environment.existing, text`${product}/${variant.request.namespace}/${request}`),
  );
  const generated = adjust(variant.cloudName(kind, { cluster: environment.cluster, request, reserve }));
  return {
    name: named('name', coalesce(existing.name, generated)),
    idOf: (key) => at(existing.ids, key),
  };
}
