import { z } from 'zod';
import { describePath } from '../compile/schema-paths.js';
import { exprOf, nodeOf } from '../expr/expr.js';
import { misuse } from '../expr/nodes.js';
import type { SecretsIn } from '../expr/strings.js';
import type { AbsentIn, Expr, Sensitive, ValueOf } from '../expr/types.js';
import { withoutDefaults } from './environment.js';

type RawResult<T, Inputs> =
  ([SecretsIn<ValueOf<Inputs>>] extends [never] ? T : Sensitive | Extract<T, undefined>) | AbsentIn<Inputs>;

/** Where an input stands while the code is checked. Code cannot hold this character itself. */
const INPUT = '§';
const STRING_LITERAL = /"(?:[^"\\\n]|\\.)*"/g;
const AS_INPUT = 'Pass the value as an input, with ${…}.';

/** What the code must not hold outside its string literals. It is one pipeline, which sees only its inputs. */
const FORBIDDEN: readonly (readonly [pattern: RegExp, problem: string, fix: string])[] = [
  [/[{}]|\/\*/, 'has braces or a comment', 'Write one pipeline, without {{ and }}.'],
  [/["'`]/, 'has a quote that is not one of a pair of double quotes', 'Write text in double quotes.'],
  [/\$|=|(?:^|[\s(|])\.(?!\d)/, "uses a variable or the template's own data", AS_INPUT],
  [/\b(?:include|template)\b/, 'calls a named template', "Use Airframe's functions for that part."],
  [/[^\s(|]§|§[^\s)|.]/, 'has an input that is joined to other code', 'Put spaces around the input.'],
  [/^\s*$/, 'is empty', 'Write a pipeline, such as kebabcase ${name}.'],
];

/**
 * Makes an expression from a pipeline of function-go-templating, for what no other function can compute. Each `${…}` is
 * passed to it as a value, and never becomes code. The template fails if the result is not of the type `result`.
 * @example raw(z.boolean())`semverCompare ">=1.30" ${spec.name}`;
 */
export function raw<Result extends z.ZodType>(
  result: Result,
): <const Inputs extends readonly unknown[]>(
  code: TemplateStringsArray,
  ...inputs: Inputs
) => NoInfer<Expr<RawResult<z.output<Result>, Inputs[number]>>> {
  const holder = withoutDefaults(z.object({ result }), [], 'raw', {
    message: 'Nothing applies a default to the result of a raw expression.',
    fix: 'Use .optional(), and coalesce.',
  });
  const { schema = {}, optional } = describePath(holder, ['result']);
  return (code, ...inputs) =>
    exprOf({ op: 'raw', pieces: checkedPieces(code), args: inputs.map(nodeOf), schema, optional });
}

/** The code between the inputs, on one line. */
function checkedPieces(code: TemplateStringsArray): string[] {
  if (!Array.isArray(code.raw)) {
    throw misuse('raw takes its code only as a template literal.', 'Write raw(z.string())`upper ${name}`.');
  }
  const refuse = (problem: string, fix: string): never => {
    throw misuse(`The raw expression \`${code.raw.join('${…}')}\` ${problem}.`, fix);
  };
  if (code.raw.some((piece) => /[^ -~\n\t]/.test(piece))) refuse('has a character that is not plain ASCII', AS_INPUT);
  const text = code.raw.join(INPUT);
  const outside = text.replace(STRING_LITERAL, (literal) =>
    literal.includes(INPUT) ? refuse('has an input inside quotes', 'Build the text with text`…`, and pass that.') : '0',
  );
  for (const [pattern, problem, fix] of FORBIDDEN) if (pattern.test(outside)) refuse(problem, fix);
  if (!isBalanced(outside)) refuse('has parentheses that do not match', 'Correct them.');
  return text
    .replace(/\s*\n\s*/g, ' ')
    .trim()
    .split(INPUT);
}

function isBalanced(code: string): boolean {
  let depth = 0;
  for (const character of code) {
    if (character === '(') depth++;
    if (character === ')' && --depth < 0) return false;
  }
  return depth === 0;
}
