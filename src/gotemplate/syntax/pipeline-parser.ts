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

  private isSymbol(text: string, ahead = 0): boolean {
    const token = this.peek(ahead);
    return token.type === 'symbol' && token.text === text;
  }

  private atEnd(): boolean {
    return this.peek().type === 'close' || this.isSymbol(')');
  }

  /** Reads up to and with the right delimiter, or the right parenthesis. */
  protected pipeline(context: string, parenthesized = false): Pipeline {
    const { line } = this.peek();
    const variables: string[] = [];
    let assigns = false;
    while (
      this.peek().type === 'variable' &&
      (this.isSymbol(':=', 1) || this.isSymbol('=', 1) || this.isSymbol(',', 1))
    ) {
      variables.push(this.next().text);
      const operator = this.next().text;
      assigns = operator === '=';
      if (operator !== ',') break;
      if (context !== 'range' || variables.length > 1) this.fail(`too many declarations in ${context}`);
      if (this.peek().type !== 'variable') this.fail('range can only initialize variables');
    }
    for (const name of variables) this.variables.declare(name, true);
    const commands: Command[] = [];
    while (!this.atEnd()) commands.push(this.command());
    if ((this.next().type === 'symbol') !== parenthesized) {
      this.fail(parenthesized ? 'unclosed left paren' : 'unexpected right paren');
    }
    if (commands.length === 0) this.fail(`missing value for ${context}`);
    const stage = commands.findIndex((command, at) => at > 0 && isLiteral(command.head));
    if (stage !== -1) this.fail(`non executable command in pipeline stage ${stage + 1}`);
    return { type: 'pipeline', variables, assigns, commands, line };
  }

  private command(): Command {
    const { line } = this.peek();
    const head = this.operand();
    const args: Operand[] = [];
    while (!this.atEnd()) {
      if (this.isSymbol('|')) {
        this.at++;
        break;
      }
      if (!this.peek().spaced) this.unexpected(this.peek(), 'operand');
      args.push(this.operand());
    }
    return { head, args, line };
  }

  private operand(): Operand {
    const first = this.next();
    const keys = first.type === 'field' ? [first.text.slice(1)] : [];
    const of: Operand = first.type === 'field' ? { type: 'dot' } : this.term(first);
    while (this.peek().type === 'field' && !this.peek().spaced) keys.push(this.next().text.slice(1));
    if (keys.length === 0) return of;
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
    if (type === 'symbol' && text === '.') return { type: 'dot' };
    if (type === 'symbol' && text === '(') return this.nested(() => this.pipeline('parenthesized pipeline', true));
    if (type !== 'word' || KEYWORDS.has(text)) this.unexpected(token, 'command');
    if (text === 'nil') return { type: 'nil' };
    if (text === 'true' || text === 'false') return { type: 'constant', value: text === 'true' };
    if (!FUNCTIONS.has(text)) this.fail(`function "${text}" not defined.${didYouMean(text, FUNCTIONS.keys())}`);
    return { type: 'function', name: text };
  }
}
