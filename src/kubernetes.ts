// The entry point cdk8s-airframe/kubernetes.
export * from './authoring/builtin/index.js';
