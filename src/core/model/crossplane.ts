// Names that Crossplane and function-go-templating define.

export const RESOURCE_KEY_ANNOTATION = 'crossplane.io/composition-resource-name';
export const EXTERNAL_NAME_ANNOTATION = 'crossplane.io/external-name';
export const COMPOSITE_LABEL = 'crossplane.io/composite';

export const USAGE_API_VERSION = 'protection.crossplane.io/v1beta1';
export const ENVIRONMENT_CONFIG = {
  apiVersion: 'apiextensions.crossplane.io/v1beta1',
  kind: 'EnvironmentConfig',
} as const;

/** Where a pipeline's context holds the merged data of EnvironmentConfigs. */
export const ENVIRONMENT_KEY = 'apiextensions.crossplane.io/environment';

export const GO_TEMPLATING = {
  functionName: 'function-go-templating',
  package: 'xpkg.crossplane.io/crossplane-contrib/function-go-templating:v0.13.3',
  inputApiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
  metaApiVersion: 'meta.gotemplating.fn.crossplane.io/v1alpha1',
  keyAnnotation: 'gotemplating.fn.crossplane.io/composition-resource-name',
  readyAnnotation: 'gotemplating.fn.crossplane.io/ready',
} as const;
