// Every name here is a promise to users: it keeps working in every later release.
export * from './contract/index.js';
export * from './delivery/index.js';
export * from './expr/index.js';
export * from './providers/index.js';
export type { CloudNameOptions } from './constructs/cloud-name.js';
export { Environment } from './constructs/environment.js';
export { Password, type PasswordProps } from './constructs/password.js';
export { Platform, type PlatformProps } from './constructs/platform.js';
export { Product, type ProductProps } from './constructs/product.js';
export { Request, type RequestProps } from './constructs/request.js';
export { current, Resource, type ResourceProps } from './constructs/resource.js';
export { Each, When } from './constructs/scopes.js';
export { Variant, type VariantProps } from './constructs/variant.js';
export type { KindFacts, NameRule, ReadinessRule, Transition } from './kinds/index.js';
export type { KindDefinition } from './model/kind-definition.js';
