export { TemplateError, type TemplateErrorKind } from './error.js';
export type { ExecuteOptions } from './run.js';
export { parseTemplate, type ParseOptions, type Template } from './template.js';
