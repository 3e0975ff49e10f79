export { ControlPlane } from './control-plane.js';
export type { ProviderConfigProps } from './packages/provider-config-props.js';
export type { ControlPlaneProps } from './props.js';
