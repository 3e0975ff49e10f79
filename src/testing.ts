// The entry point cdk8s-airframe/testing.
export * from './analysis/testing/index.js';
