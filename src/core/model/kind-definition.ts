/** What `airframe import` records about one version of a kind. Generated classes carry it as `definition`. */
export interface KindDefinition {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  /** The Crossplane package that serves the kind, with its version. */
  readonly package?: string;
  /**
   * The object's structural schema as JSON text, parsed on first use: `type`, `properties`, `additionalProperties`,
   * `items`, `required`, `enum`, and the int-or-string and preserve-unknown-fields keywords.
   */
  readonly schema: string;
}
