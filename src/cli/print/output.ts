import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';
import { hasErrors, type Finding } from '../../core/findings/finding.js';
import { formatAnnotations, replayLine, withoutCommands } from '../../core/findings/github.js';
import { formatFinding, printable, type TextStyle } from '../../core/findings/text.js';
import type { Io, Stream } from '../../core/host.js';
import type { Format } from '../options.js';

export type Colors = ReturnType<typeof picocolors.createColors>;

export interface Extra {
  /** Follows the findings, except in JSON. */
  readonly summary?: string;
  /** Stands beside `findings` in JSON. */
  readonly json?: object;
}

const isError = ({ severity }: Finding): boolean => severity === 'error';

const QUIET_MS = 1000;
const REDRAW_MS = { terminal: 100, log: 5000 };

export function colorsFor(io: Io, stream: Stream = io.stdout): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = io.env;
  const wanted = FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : stream.isTTY === true && TERM !== 'dumb';
  return picocolors.createColors(wanted && !NO_COLOR);
}

/**
 * The same process, with streams that escape whatever could drive a terminal or reorder a line, wherever the text came
 * from. Only our own colours and the redrawing of the progress line pass.
 */
export function withPrintableOutput(io: Io): Io {
  const guarded = (stream: Stream): Stream => {
    const colors = colorsFor(io, stream).isColorSupported ? ['\u001B\\[(?:1|2|22|3[1239])m'] : [];
    const redraw = stream === io.stderr && stream.isTTY ? ['^\r\u001B\\[K'] : [];
    const passing = new RegExp(`(${['\r\n', ...colors, ...redraw].join('|')})`);
    const escape = (part: string, at: number): string => (at % 2 === 0 ? printable(part) : part);
    return {
      isTTY: stream.isTTY,
      write: (text) => stream.write(text.split(passing).map(escape).join('')),
      clear: () => stream.isTTY && io.env.TERM !== 'dumb' && stream.write('\u001B[2J\u001B[3J\u001B[H'),
    };
  };
  const streams = { stdout: guarded(io.stdout), stderr: guarded(io.stderr) };
  return new Proxy(io, {
    get: (_, name: keyof Io) => (name === 'stdout' || name === 'stderr' ? streams[name] : io[name]),
  });
}

/** Prints a command's result, and makes errors its exit code. As text, warnings go to stderr. */
export function printFindings(io: Io, format: Format, findings: readonly Finding[], extra: Extra = {}): void {
  const summary = extra.summary ?? '';
  if (hasErrors(findings)) io.exitCode = 1;
  if (format === 'json') write(io.stdout, [JSON.stringify({ findings, ...extra.json }, null, 2)], '');
  else if (format === 'github') write(io.stdout, [...formatAnnotations(findings), withoutCommands(summary)], '\n');
  else {
    const [errors, warnings] = [findings.filter(isError), findings.filter((finding) => !isError(finding))];
    printWarnings(io, warnings);
    write(io.stdout, [styled(errors, colorsFor(io)), summary], '\n\n');
  }
}

/** Prints findings to stderr: warnings, and errors too where standard output is data. */
export function printWarnings(io: Io, findings: readonly Finding[]): void {
  write(io.stderr, [styled(findings, colorsFor(io, io.stderr))], '');
}

function styled(findings: readonly Finding[], { bold, dim, red, yellow }: Colors): string {
  const style: TextStyle = {
    heading: (text, severity) => (text === '' ? '' : bold((severity === 'error' ? red : yellow)(text))),
    label: dim,
  };
  return findings.map((finding) => formatFinding(finding, style) + replayLine(finding, dim('replay:'))).join('\n\n');
}

function write(stream: Stream, parts: readonly string[], separator: string): void {
  const text = parts.filter((part) => part !== '').join(separator);
  if (text !== '') stream.write(`${text}\n`);
}

/** Rows in aligned columns. Cells may be coloured. */
export function formatTable(rows: readonly (readonly string[])[]): string {
  const width = (cell: string): number => stripVTControlCharacters(cell).length;
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, width(cell))));
  const padded = (cell: string, at: number): string => cell + ' '.repeat((widths[at] ?? 0) - width(cell));
  return rows.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}

/** Shows on stderr that long work is alive: one line that is redrawn on a terminal, and a few lines in a log. */
export function progressLine(io: Io): { show: (text: string) => void; end: () => void } {
  const terminal = io.stderr.isTTY === true && io.env.TERM !== 'dumb';
  let next = Date.now() + (terminal ? QUIET_MS : REDRAW_MS.log);
  let isDrawn = false;
  return {
    show(text) {
      if (Date.now() < next) return;
      next = Date.now() + (terminal ? REDRAW_MS.terminal : REDRAW_MS.log);
      isDrawn = terminal;
      io.stderr.write(terminal ? `\r\u001B[K${printable(text)}` : `${printable(text)}\n`);
    },
    end() {
      if (isDrawn) io.stderr.write('\r\u001B[K');
      isDrawn = false;
    },
  };
}

export async function withProgress<T>(io: Io, work: (onProgress: (text: string) => void) => Promise<T>): Promise<T> {
  const { show, end } = progressLine(io);
  try {
    return await work(show);
  } finally {
    end();
  }
}
