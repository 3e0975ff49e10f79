import type { Finding } from '../../core/findings/finding.js';
import type { Io } from '../../core/host.js';
import type { Format } from '../options.js';
import { printFindings, printWarnings, type Extra } from './output.js';

/** The result of a command that writes files. As text, the files are the result and the warnings go to stderr. */
export function printWritten(io: Io, format: Format, warnings: readonly Finding[], extra: Extra): void {
  if (format === 'text') printWarnings(io, warnings);
  printFindings(io, format, format === 'text' ? [] : warnings, extra);
}
