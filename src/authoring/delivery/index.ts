export { ControlPlane } from './control-plane.js';
export { providerConfig } from './packages/imported-config.js';
export type { ProviderConfigProps } from './packages/provider-config-props.js';
export type { ControlPlaneProps } from './props.js';
