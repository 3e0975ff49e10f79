export type { Condition, Override, Teardown } from '../../simulator/index.js';
export { loadPlatform, type PlatformOptions, type PlatformSource, type TestPlatform } from './platform.js';
export type { Cloud, ComposedResource, Rendered, SimulateOptions, Simulation } from './types.js';
