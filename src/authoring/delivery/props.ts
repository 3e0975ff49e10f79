import type { ProviderConfigProps } from './packages/provider-config-props.js';

export interface ControlPlaneProps {
  /** The Git repository that holds `dist/`, as Argo CD reaches it. */
  readonly repoUrl: string;
  /** The folder of `dist/` in that repository. @default 'dist' */
  readonly path?: string;
  /** The branch from which every cluster reads its own `targetRevision`. @default 'HEAD' */
  readonly branch?: string;
  /** One for each cluster, by name. */
  readonly environments: Readonly<Record<string, DeploymentProps>>;
  /** By name. @default none */
  readonly teams?: Readonly<Record<string, TeamProps>>;
  /** Groups that may edit XRDs, Compositions and EnvironmentConfigs, and read what they compose. @default none */
  readonly curators?: readonly string[];
  /** Groups that may read requests in every namespace. @default none */
  readonly viewers?: readonly string[];
  /** @default all off */
  readonly policies?: AdmissionProps;
  /**
   * Overrides. Under a package's name (`provider-opentofu`): a version or a whole reference. Under an API group: the
   * whole reference of the package that serves it, or `false` if Airframe is not to install one.
   * @default the packages that the types were imported from
   */
  readonly packages?: Readonly<Record<string, string | false>>;
  /** Pull every package from `<mirror>/<organization>/<name>`. The Secret is in Crossplane's namespace. */
  readonly registry?: { readonly mirror: string; readonly pullSecret?: string };
  /** @default 'argocd' */
  readonly argoCdNamespace?: string;
  /** @default 'crossplane-system' */
  readonly crossplaneNamespace?: string;
}

/** The platform on one cluster. */
export interface DeploymentProps {
  /** The branch, tag or commit whose `dist/` this cluster runs. */
  readonly targetRevision: string;
  /**
   * The clouds that this cluster offers. It gets no provider of the others, and refuses new requests that need one.
   * @default all that a variant uses
   */
  readonly clouds?: readonly ('aws' | 'azure' | 'gcp')[];
  /** Those of providers that no variant uses are left out. @default none; something else creates them */
  readonly providerConfigs?: readonly ProviderConfigProps[];
  /** The `data` of EnvironmentConfigs, by name. @default none; something else creates them */
  readonly environmentConfigs?: Readonly<Record<string, object>>;
}

export interface TeamProps {
  /** The team's namespaces, each with its labels. A request that names no namespace goes into the first. */
  readonly namespaces: Readonly<Record<string, Readonly<Record<string, string>>>>;
  /** @default the platform's */
  readonly repoUrl?: string;
  /** Each environment syncs the requests in `<path>/<environment>`. @default 'requests/<team>' */
  readonly path?: string;
  /** @default the platform's `branch` in the platform's repository, otherwise 'HEAD' */
  readonly targetRevision?: string;
  /** Groups that may write requests in the team's namespaces, as far as `policies.gitOnly` lets them. @default none */
  readonly requesters?: readonly string[];
  /** Groups that may read them. @default none */
  readonly viewers?: readonly string[];
}

export interface AdmissionProps {
  /** Only Argo CD writes requests. @default false */
  readonly gitOnly?: boolean;
  /** The users that Argo CD syncs as. @default its application controller's service account */
  readonly gitWriters?: readonly string[];
  /** Groups that may write requests in an emergency or a restore, past `gitOnly` and `lockVariant`. @default none */
  readonly breakGlass?: readonly string[];
  /** A live request stays on its variant. `true` also leaves a request no choice of variant or channel. @default false */
  readonly lockVariant?: boolean | { readonly chooseVariant?: boolean; readonly chooseChannel?: boolean };
  /** A request that its product protects cannot be deleted until an annotation allows it. @default false */
  readonly protectRequests?: boolean;
  /** By name. @default none */
  readonly classLimits?: Readonly<Record<string, ClassLimitProps>>;
}

export interface ClassLimitProps {
  /** The limit holds in namespaces that have all of these labels. */
  readonly namespaceLabels: Readonly<Record<string, string>>;
  /** The classes allowed, by field of `spec`: `{ size: ['small'] }`. */
  readonly allow: Readonly<Record<string, readonly string[]>>;
  /** @default every product that has one of the fields */
  readonly kinds?: readonly string[];
}
