export { Remote, type RemoteProps } from './kubernetes/remote.js';
export { TofuModule, type TofuModuleProps } from './opentofu/module.js';
export { TofuWorkspace, type SecretKeyRef, type TofuWorkspaceProps } from './opentofu/workspace.js';
export type { ProviderConfigRef } from './provider.js';
