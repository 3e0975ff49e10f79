export type { KindDefinition } from './model/kind-definition.js';
