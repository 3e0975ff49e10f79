// The entry point cdk8s-airframe/testing.
export type { Condition, Override, Teardown } from './simulator/index.js';
export {
  loadPlatform,
  type PlatformOptions,
  type PlatformSource,
  type TestPlatform,
} from './analysis/testing/platform.js';
export type { Cloud, ComposedResource, Rendered, SimulateOptions, Simulation } from './analysis/testing/types.js';
