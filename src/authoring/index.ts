export * from './contract/index.js';
export * from './delivery/index.js';
export * from './expr/index.js';
export * from './providers/index.js';
export type { CloudNameOptions } from './constructs/cloud-name.js';
export { Each } from './constructs/each.js';
export { Environment } from './constructs/environment.js';
export { Password, type PasswordProps } from './constructs/password.js';
export { PlainResource, type PlainResourceProps } from './constructs/plain-resource.js';
export { Platform, type PlatformProps } from './constructs/platform.js';
export { Product, type ProductProps } from './constructs/product.js';
export { raw } from './constructs/raw.js';
export { Reference, type ReferenceProps, type ReferenceTarget } from './constructs/reference.js';
export { Request, type RequestProps } from './constructs/request.js';
export { current, Resource, waitFor, type ResourceProps } from './constructs/resource.js';
export { When } from './constructs/scopes.js';
export type { StepProps } from './constructs/steps.js';
export { Variant } from './constructs/variant.js';
export type { VariantProps } from './constructs/variant-props.js';
export type { VariantWaiver } from './constructs/waive.js';
export type { Waiver } from '../core/findings/waivers.js';
export type {
  CloudEvent,
  CloudValue,
  FieldCondition,
  KindFacts,
  NameRule,
  Protection,
  ReadinessRule,
  Transition,
} from '../core/kinds/index.js';
export type { KindDefinition } from '../core/model/kind-definition.js';
