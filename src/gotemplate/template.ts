import { branchesOf, type TemplateBranch } from './branches/branches.js';
import { comparisonsOf, type Comparison } from './branches/comparisons.js';
import { Fault, ROOT_TEMPLATE, TemplateError } from './error.js';
import { compileBody, type Body } from './compile/statements.js';
import type { MissingKey } from './evaluate/fields.js';
import { exceeded, LIMITS } from './limits.js';
import { Run, run, spend, within, type ExecuteOptions } from './run.js';
import { parse } from './syntax/parser.js';
import { joinParts } from './values/bytes.js';
import { deepCopy, SHARED_DATA } from './values/maps.js';
import type { Value } from './values/value.js';

export interface ParseOptions {
  /** As in the function, they count only when both are given. */
  readonly delims?: { readonly left?: string | undefined; readonly right?: string | undefined } | undefined;
  /** Go's template options, such as `missingkey=error`. */
  readonly options?: readonly string[] | undefined;
}

export interface Template {
  /** Runs the template on JSON data, which it leaves unchanged. Throws a `TemplateError`. */
  execute(data: unknown, options?: ExecuteOptions): string;
  /** The same, but the output is left in the parts in which it was printed. `joinParts` gives its text. */
  print(data: unknown, options?: ExecuteOptions): readonly string[];
  /** Its `if`, `with` and `range` bodies, its named templates, and the values that a `ternary` or a table picks from. */
  branches(): readonly TemplateBranch[];
  /** The fields of its data that it tests, and the constants that it compares them with. */
  comparisons(): readonly Comparison[];
}

const MISSING_KEY = new Map<string, MissingKey>([
  ['missingkey=default', 'default'],
  ['missingkey=invalid', 'default'],
  ['missingkey=zero', 'zero'],
  ['missingkey=error', 'error'],
]);

function missingKeyOf(options: readonly string[]): MissingKey {
  const unknown = options.find((option) => !MISSING_KEY.has(option));
  if (unknown === undefined) return MISSING_KEY.get(options.at(-1) ?? '') ?? 'default';
  const expected = [...MISSING_KEY.keys()].join(', ');
  throw new TemplateError('parse', 1, `unrecognized option ${JSON.stringify(unknown)}; expected one of ${expected}`);
}

function fixedSeed(): () => number {
  let state = 20_300_101;
  return () => (state = (state * 48_271) % 0x7fffffff) / 0x7fffffff;
}

function located(error: unknown): unknown {
  const { line, calling } = run.site;
  if (error instanceof Fault) return new TemplateError(error.kind, line, error.message, calling);
  if (!(error instanceof RangeError)) return error;
  const reason = /call stack/.test(error.message)
    ? 'templates or values nest too deeply, or a call has too many arguments'
    : 'a value grew too large';
  return new TemplateError('limit', line, `exceeded a limit: ${reason}`, calling);
}

/** Parses a template of function-go-templating, and compiles each part when it first runs. Throws a `TemplateError`. */
export function parseTemplate(text: string, { delims, options }: ParseOptions = {}): Template {
  const missingKey = missingKeyOf(options ?? []);
  const custom = delims?.left !== undefined && delims.right !== undefined ? delims : {};
  const bodies = new Map<string, Body>();
  const templates = parse(text, custom.left || '{{', custom.right || '}}');

  function compile(name: string): Body {
    const nodes = templates.get(name);
    if (!nodes) throw new Fault(`template ${JSON.stringify(name)} not defined`);
    const body = compileBody(nodes, missingKey);
    bodies.set(name, body);
    return body;
  }

  function callTemplate(name: string, dot: Value): void {
    const body = bodies.get(name) ?? compile(name);
    if (run.depth++ > LIMITS.calls) exceeded('calls', 'nested template calls; look for endless recursion');
    spend(body.price);
    body.execute(run, dot);
    run.depth--;
  }

  // Most templates only read the data. One that writes to it is stopped at the first write, and from then on runs on a copy.
  let writesToData = false;
  function attempt(data: Value, given: ExecuteOptions, random: () => number): string[] | undefined {
    return within(new Run(given, random, callTemplate), () => {
      try {
        if (given.onMissingKey) [run.originals, run.standIns] = [new Map(), new Map()];
        const dot = writesToData ? deepCopy(data, run.originals) : data;
        run.steps = 0;
        callTemplate(ROOT_TEMPLATE, dot);
        return run.output;
      } catch (error) {
        if (error !== SHARED_DATA) throw located(error);
        writesToData = true;
        return undefined;
      }
    });
  }

  function print(data: unknown, given: ExecuteOptions = {}): string[] {
    const random = given.random ?? fixedSeed();
    // The second attempt sees the same numbers, so that the output depends on the seed alone.
    const drawn: number[] = [];
    const recording = (): number => (drawn[drawn.length] = random());
    let replayed = 0;
    const dot = (data ?? undefined) as Value;
    return attempt(dot, given, recording) ?? attempt(dot, given, () => drawn[replayed++] ?? random())!;
  }

  let branches: TemplateBranch[] | undefined;
  return {
    branches: () => (branches ??= branchesOf(templates)),
    comparisons: () => comparisonsOf(templates),
    print,
    execute: (data, given) => joinParts(print(data, given)),
  };
}
