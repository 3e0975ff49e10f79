export { admit, type AdmitOptions, applyDefaults, checkValue } from './admit.js';
export { celFieldName } from './cel/field-names.js';
export { evaluateCel, isTransitionRule } from './cel/program.js';
export { claimCrdFromXrd, crdFromXrd, scopeOf } from './derive.js';
export { type KindSchema, kindSchemasOf } from './kind-schema.js';
export { matchesPattern, patternError } from './pattern.js';
export { type Problem, problemToFinding } from './problem.js';
export { SchemaRegistry } from './registry.js';
export { schemaAt } from '../../core/model/schema-paths.js';
