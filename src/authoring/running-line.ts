// Finds the line of the user's code that is running. Nearly all of the cost of a stack trace is in turning its frames
// into text through source maps, so each place in a script is turned into text once.
import { userFrame, type SourceLine } from '../core/findings/user-frame.js';

type Frame = NodeJS.CallSite;

interface Script {
  /** Of its text and its inline source map. `check --watch` loads other texts under one name. */
  readonly hash: string;
  /** By position. Null stands for a place that is not the user's. */
  readonly lines: Map<number, SourceLine | null>;
}

const scripts = new Map<string, Script>();

/** The innermost line of the project's own code among the calls that led to the function `above`. */
export function runningLine(project: string, above: object): SourceLine | undefined {
  for (const frame of framesAbove(above)) {
    const file = frame.getFileName();
    // Past the module loader lies only the line that imports a library.
    if (file?.startsWith('node:internal/modules/')) break;
    const line = file ? lineOfFrame(frame, file, project) : undefined;
    if (line) return line;
  }
  return undefined;
}

function framesAbove(above: object): readonly Frame[] {
  // oxlint-disable-next-line typescript/unbound-method
  const format = Error.prepareStackTrace;
  const trace: { stack?: readonly Frame[] } = {};
  Error.prepareStackTrace = (_, frames) => frames;
  try {
    Error.captureStackTrace(trace, above as () => void);
    return trace.stack ?? [];
  } finally {
    Error.prepareStackTrace = format;
  }
}

function lineOfFrame(frame: Frame, file: string, project: string): SourceLine | null {
  const [hash, position] = [frame.getScriptHash(), frame.getPosition()];
  let script = scripts.get(file);
  if (script?.hash !== hash) scripts.set(file, (script = { hash, lines: new Map() }));
  let line = script.lines.get(position);
  if (line === undefined) script.lines.set(position, (line = userFrame(textOf(frame), project) ?? null));
  return line;
}

/** The frame as a stack trace shows it. Node or the app's loader applies the source maps. */
function textOf(frame: Frame): string {
  // A package may have removed Node's own.
  const format = Reflect.get(Error, 'prepareStackTrace') as typeof Error.prepareStackTrace | undefined;
  // oxlint-disable-next-line typescript/no-base-to-string
  return format ? String(format(new Error(), [frame])) : `    at ${String(frame)}`;
}
