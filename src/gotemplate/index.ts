export { TemplateError } from './error.js';
export type { ExecuteOptions } from './run.js';
export { parseTemplate, type Template } from './template.js';
export { hasStrayBytes, joinParts } from './values/bytes.js';
