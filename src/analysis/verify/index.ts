export type { VerifyArguments } from './load.js';
export { runVerify } from './run.js';
export { verify } from './verify.js';
