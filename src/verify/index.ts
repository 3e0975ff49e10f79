export { runVerify, type VerifyArguments } from './run.js';
export { verify, type CheckedVariant, type Verification, type VerifyFinding, type VerifyOptions } from './verify.js';
