// The entry point cdk8s-airframe/policy.
export * from './analysis/policy/index.js';
