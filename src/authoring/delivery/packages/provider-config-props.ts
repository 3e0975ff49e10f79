import type { KindDefinition } from '../../../core/model/kind-definition.js';

/** One key of a Secret that is put into the cluster by other means. */
export interface SecretKeyRef {
  readonly namespace: string;
  readonly name: string;
  readonly key: string;
}

interface FromSecret {
  readonly source: 'Secret';
  readonly secretRef: SecretKeyRef;
}

export type AwsConfig = { readonly provider: 'aws'; readonly assumeRoleArn?: string } & (
  { readonly source: 'IRSA'; readonly roleArn: string } | { readonly source: 'PodIdentity' } | FromSecret
);

export type AzureConfig = { readonly provider: 'azure' } & (
  | {
      readonly source: 'OIDCTokenFile';
      readonly clientId: string;
      readonly tenantId: string;
      readonly subscriptionId: string;
    }
  | FromSecret
);

export type GcpConfig = { readonly provider: 'gcp'; readonly projectId: string } & (
  { readonly source: 'InjectedIdentity'; readonly serviceAccount?: string } | FromSecret
);

/** A Secret holds the kubeconfig of another cluster. `InjectedIdentity` is the cluster that Crossplane runs in. */
export type KubernetesConfig = { readonly provider: 'kubernetes' | 'helm' } & (
  | FromSecret
  | {
      readonly source: 'InjectedIdentity';
      /** The ClusterRole to bind to the provider's service account. @default none; something else grants it rights */
      readonly clusterRole?: string;
    }
);

/** What `providerConfig` returns. */
export interface ImportedConfig {
  readonly provider: 'imported';
  readonly definition: KindDefinition;
  readonly spec: object;
}

export interface OpenTofuConfig {
  readonly provider: 'opentofu';
  /** Where state is kept: the provider keeps none. */
  readonly backend: {
    readonly type: string;
    readonly settings: Readonly<Record<string, string | number | boolean>>;
    /** The modules have a `backend` block of their own, so only the settings are passed. @default false */
    readonly inModule?: boolean;
  };
  /** HCL to place beside each module, such as `provider` blocks. */
  readonly configuration?: string;
  /** Files to place beside each module, by file name, such as `.git-credentials`. */
  readonly files?: Readonly<Record<string, SecretKeyRef>>;
  /** Workload identity for the provider's pod. */
  readonly serviceAccountAnnotations?: Readonly<Record<string, string>>;
  readonly podLabels?: Readonly<Record<string, string>>;
}

/** A ClusterProviderConfig. It names a workload identity or a Secret, and never holds a credential. */
export type ProviderConfigProps = {
  /** @default 'default' */
  readonly name?: string;
} & (AwsConfig | AzureConfig | GcpConfig | KubernetesConfig | OpenTofuConfig | ImportedConfig);
