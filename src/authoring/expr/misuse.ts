import { FindingsError } from '../../core/findings/errors.js';

/** For JavaScript that treats an expression as the value that it stands for. */
export function misuse(message: string, fix: string): FindingsError {
  return new FindingsError([{ code: 'expression-misuse', severity: 'error', message, fix }]);
}
