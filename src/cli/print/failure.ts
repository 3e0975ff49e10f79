import { CommanderError } from 'commander';
import { InputError, isReportedError, messageOf, type ReportedError } from '../../core/findings/errors.js';
import { formatAnnotations, withoutCommands } from '../../core/findings/github.js';
import type { Io } from '../../core/host.js';

/** Shows why a command stopped, without a stack trace unless AIRFRAME_DEBUG is set. */
export function reportFailure(error: unknown, format: unknown, io: Io): void {
  const failure = isReportedError(error) ? error : explained(error);
  io.stderr.write(`${format === 'github' ? withoutCommands(failure.message) : failure.message}\n`);
  if (io.env.AIRFRAME_DEBUG && error instanceof Error) io.stderr.write(`${error.stack}\n`);
  if (format === 'json') io.stdout.write(`${JSON.stringify({ findings: failure.findings }, null, 2)}\n`);
  if (format === 'github') io.stdout.write(`${formatAnnotations(failure.findings).join('\n')}\n`);
  io.exitCode = failure.exitCode;
}

function explained(error: unknown): ReportedError {
  const message = messageOf(error);
  if (error instanceof CommanderError) {
    const mistake = error.code === 'commander.help' ? 'Name a command.' : message.replace(/^error: /, '');
    return new InputError({ code: 'wrong-usage', message: mistake, fix: 'Run it with --help for usage and examples.' });
  }
  if (error instanceof Error && 'syscall' in error) {
    return new InputError({
      code: 'system-error',
      message,
      fix: 'Check the path, its permissions and the free space.',
    });
  }
  return new InputError({
    code: 'internal-error',
    message: `Airframe failed unexpectedly: ${message}`,
    fix: 'Run it again with AIRFRAME_DEBUG=1, and report the trace.',
  });
}
