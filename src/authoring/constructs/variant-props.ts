export interface VariantProps {
  /**
   * Only requests that select this channel get the Composition as it is now; the others keep their last revision.
   * @default 'stable'
   */
  readonly channel?: string;
  /**
   * For taking over an existing Composition. Requests store it, so it must never change.
   * @default '<id>.<plural>.<group>'
   */
  readonly compositionName?: string;
  /** Further labels of the Composition, by which a request can select it. @default none */
  readonly labels?: Readonly<Record<string, string>>;
  /** Further annotations of the Composition. @default none */
  readonly annotations?: Readonly<Record<string, string>>;
  /** The Composition's `writeConnectionSecretsToNamespace`, for a `LegacyCluster` product. @default none */
  readonly connectionSecretNamespace?: string;
  /**
   * With `crossplane`, the template adds nothing of its own, as in a Composition of patches: Crossplane names the
   * resources, each is ready once it has the `Ready` condition, the request gets no `ResourcesReady` condition, and an
   * empty map or a `null` is written as it is.
   * @default 'airframe'
   */
  readonly conventions?: 'airframe' | 'crossplane';
}

export interface RequestMetadata {
  readonly name: string;
  /** A cluster-scoped request has none, and reading it is an error. */
  readonly namespace: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
}
