import { didYouMean } from '../../core/findings/suggest.js';
import { TemplateError, type TemplateErrorKind } from '../error.js';
import { FUNCTIONS } from '../functions/index.js';
import { LIMITS } from '../limits.js';
import type { Token } from './lexer.js';
import { characterLiteral, numberLiteral, unquote } from './literals.js';
import type { Command, Operand, Pipeline } from './nodes.js';
import { Variables } from './variables.js';

const KEYWORDS = new Set(['block', 'break', 'continue', 'define', 'else', 'end', 'if', 'range', 'template', 'with']);

const isLiteral = ({ type }: Operand): boolean =>
  type === 'constant' || type === 'number' || type === 'nil' || type === 'dot';
const isLast = ({ type }: Token): boolean => type === 'close' || type === ')';
const isChained = ({ type, spaced }: Token): boolean => type === 'field' && !spaced;
const isDeclaring = ({ type }: Token): boolean => type === ':=' || type === '=' || type === ',';

/** Reads what stands inside one action. */
export class PipelineParser {
  protected at = 0;
  protected variables = new Variables(true);
  private depth = 0;

  constructor(private readonly tokens: readonly Token[]) {}

  protected peek(ahead = 0): Token {
    return this.tokens[this.at + ahead] ?? this.tokens.at(-1)!;
  }

  protected next(): Token {
    const token = this.peek();
    this.at++;
    return token;
  }

  protected fail(reason: string, kind: TemplateErrorKind = 'parse'): never {
    throw new TemplateError(kind, this.peek(-1).line, reason);
  }

  protected unexpected(token: Token, context: string): never {
    const found = token.type === 'end' ? 'EOF' : JSON.stringify(token.text.trim().slice(0, 40));
    throw new TemplateError('parse', token.line, `unexpected ${found} in ${context}`);
  }

  protected nested<T>(read: () => T): T {
    if (++this.depth > LIMITS.nesting) this.fail(`exceeded the limit of ${LIMITS.nesting} levels of nesting`, 'limit');
    const result = read();
    this.depth--;
    return result;
  }

  protected string(token: Token): string {
    return unquote(token.text) ?? this.fail(`invalid syntax in the string ${token.text.slice(0, 80)}`);
  }

  /** Reads up to and with the right delimiter, or the right parenthesis. */
  protected pipeline(context: string, parenthesized = false): Pipeline {
    const { line } = this.peek();
    const variables: string[] = [];
    let assigns = false;
    while (this.peek().type === 'variable' && isDeclaring(this.peek(1))) {
      variables.push(this.next().text);
      const operator = this.next().type;
      assigns = operator === '=';
      if (operator !== ',') break;
      if (context !== 'range' || variables.length > 1) this.fail(`too many declarations in ${context}`);
      if (this.peek().type !== 'variable') this.fail('range can only initialize variables');
    }
    for (let at = 0; at < variables.length; at++) this.variables.declare(variables[at]!, true);
    const commands: Command[] = [];
    while (!isLast(this.peek())) commands.push(this.command());
    if ((this.next().type === ')') !== parenthesized) {
      this.fail(parenthesized ? 'unclosed left paren' : 'unexpected right paren');
    }
    if (commands.length === 0) this.fail(`missing value for ${context}`);
    for (let at = 1; at < commands.length; at++) {
      if (isLiteral(commands[at]!.head)) this.fail(`non executable command in pipeline stage ${at + 1}`);
    }
    return { type: 'pipeline', variables, assigns, commands, line };
  }

  private command(): Command {
    const first = this.next();
    const head = this.operand(first);
    const args: Operand[] = [];
    for (let token = this.peek(); !isLast(token); token = this.peek()) {
      this.at++;
      if (token.type === '|') break;
      if (!token.spaced) this.unexpected(token, 'operand');
      args.push(this.operand(token));
    }
    return { head, args, line: first.line };
  }

  /** `first` has been taken. */
  private operand(first: Token): Operand {
    const of: Operand = first.type === 'field' ? { type: 'dot' } : this.term(first);
    if (first.type !== 'field' && !isChained(this.peek())) return of;
    const keys = first.type === 'field' ? [first.text.slice(1)] : [];
    while (isChained(this.peek())) keys.push(this.next().text.slice(1));
    if (first.type !== 'field' && isLiteral(of)) this.fail(`unexpected . after term ${JSON.stringify(first.text)}`);
    return { type: 'fields', of, keys, line: first.line };
  }

  private term(token: Token): Operand {
    const { type, text } = token;
    if (type === 'string') return { type: 'constant', value: this.string(token) };
    if (type === 'variable') {
      if (!this.variables.find(text)) this.fail(`undefined variable "${text}"`);
      return { type: 'variable', name: text };
    }
    if (type === 'number' || type === 'character') {
      const value = type === 'number' ? numberLiteral(text) : characterLiteral(text);
      if (value) return { type: 'number', value };
      if (/\di$/.test(text)) this.fail(`the complex number ${text} is not supported`, 'unsupported');
      this.fail(`illegal number syntax: ${JSON.stringify(text)}`);
    }
    if (type === '.') return { type: 'dot' };
    if (type === '(') return this.nested(() => this.pipeline('parenthesized pipeline', true));
    if (type !== 'word' || KEYWORDS.has(text)) this.unexpected(token, 'command');
    if (text === 'nil') return { type: 'nil' };
    if (text === 'true' || text === 'false') return { type: 'constant', value: text === 'true' };
    if (!FUNCTIONS.has(text)) this.fail(`function "${text}" not defined.${didYouMean(text, FUNCTIONS.keys())}`);
    return { type: 'function', name: text };
  }
}
