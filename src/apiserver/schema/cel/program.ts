import { ParseError } from '@marcbachmann/cel-js';
import { messageOf } from '../../../core/findings/errors.js';
import type { Json, JsonObject } from '../../../core/model/json.js';
import type { CelRule } from '../../../core/model/openapi.js';
import type { Defect } from '../problem.js';
import { environment, PREFIX } from './environment.js';
import { Unsupported } from './library.js';
import { Rewriter } from './rewrite.js';
import { fromCel, toCel } from './values.js';

export interface Program {
  /** Throws where the expression does not compile, or ends in an error. */
  readonly run: (variables: Map<string, unknown>) => unknown;
  readonly readsOld: boolean;
  /** Why it does not compile. */
  readonly defect?: Defect;
}

// By text: the kinds of one provider share most of their rules.
const programs = new Map<string, Program>();

export function programOf(expression: string): Program {
  let program = programs.get(expression);
  if (!program) programs.set(expression, (program = compile(expression)));
  return program;
}

function compile(expression: string): Program {
  try {
    const { source, variables } = new Rewriter(expression);
    const run = environment().parse(source);
    const { error } = run.check();
    if (error) throw error;
    return { run, readsOld: variables.has('oldSelf') };
  } catch (error) {
    const run = (): never => {
      throw error;
    };
    return { run, readsOld: /\boldSelf\b/.test(expression), defect: compileDefect(expression, error) };
  }
}

/** An error of cel-js in one line, and in the words of the rule as it was written. */
export function celErrorText(error: unknown): string {
  const [summary = ''] = messageOf(error).split('\n');
  return summary.replaceAll(PREFIX, '');
}

export function compileDefect(expression: string, error: unknown): Defect {
  const feature = missingFeature(expression, error);
  if (feature === undefined) {
    return {
      code: 'invalid-rule',
      message: `The CEL rule does not compile: ${celErrorText(error)}.`,
      found: expression,
    };
  }
  return {
    code: 'unsupported-rule',
    message: `Airframe cannot evaluate ${feature}, so it cannot tell whether this CEL rule holds.`,
    found: expression,
    fix: 'State the rule another way, or check with `kubectl apply --dry-run=server`.',
  };
}

/** What an expression needs that Kubernetes may have, and we do not. */
function missingFeature(expression: string, error: unknown): string | undefined {
  if (error instanceof Unsupported) return error.message;
  if (error instanceof ParseError) {
    return /(?:[{,]|(?<![\w)\]])\[)\s*\?/.test(expression) ? 'optional items in a literal' : undefined;
  }
  const callee = /no matching overload for '[^(]*?(\w+)\(/.exec(messageOf(error))?.[1];
  const isKnown = environment()
    .getDefinitions()
    .functions.some(({ name }) => name === callee);
  return callee === undefined || isKnown ? undefined : `${callee}()`;
}

/** Whether a rule compares a value with its predecessor. */
export function isTransitionRule({ rule }: CelRule): boolean {
  return programOf(rule).readsOld;
}

/** Plain CEL with Kubernetes' libraries. Whole numbers are ints. */
export function evaluateCel(expression: string, variables: JsonObject): { value: Json } | { error: string } {
  try {
    return { value: fromCel(programOf(expression).run(toCel(undefined, variables) as Map<string, unknown>)) };
  } catch (error) {
    return { error: error instanceof Unsupported ? compileDefect(expression, error).message : celErrorText(error) };
  }
}
