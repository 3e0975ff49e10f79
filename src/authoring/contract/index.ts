export { defineContract, toXrd } from './define.js';
export { extendContract, type ContractExtensionProps, type ExtendedContract } from './extend.js';
export { classes, growOnly, immutable, rule, type RuleOptions } from './modifiers.js';
export type { Column, ContractProps, KnownFault, VersionProps, XrdProps } from './props.js';
export type { AnyContract, ConnectionKeyOf, Contract, SpecInputOf, SpecOf, StatusOf } from './contract.js';
