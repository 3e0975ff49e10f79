import { ROOT_TEMPLATE, TemplateError } from '../error.js';
import { LIMITS } from '../limits.js';
import { tokenize } from './lexer.js';
import type { Branch, Node } from './nodes.js';
import { PipelineParser } from './pipeline-parser.js';
import { Variables } from './variables.js';

const isBlank = (nodes: readonly Node[]): boolean => nodes.every((node) => node.type === 'text' && !node.text.trim());

class Parser extends PipelineParser {
  readonly templates = new Map<string, readonly Node[]>();
  private loops = 0;

  root(): void {
    const nodes: Node[] = [];
    while (this.peek().type !== 'end') {
      if (this.takeAction('define')) {
        const name = this.templateName('define clause');
        this.close('define clause');
        this.definition(name);
      } else nodes.push(this.node());
    }
    this.add(ROOT_TEMPLATE, nodes);
  }

  private takeWord(word: string): boolean {
    const found = this.peek().type === 'word' && this.peek().text === word;
    if (found) this.at++;
    return found;
  }

  private atAction(word: string): boolean {
    return this.peek().type === 'open' && this.peek(1).text === word;
  }

  private takeAction(word: string): boolean {
    const found = this.atAction(word);
    if (found) this.at += 2;
    return found;
  }

  private close(context: string): void {
    const token = this.next();
    if (token.type !== 'close') this.unexpected(token, context);
  }

  private end(context: string): void {
    if (!this.takeAction('end')) this.unexpected(this.peek(1), `${context}; expected end`);
    this.close('end');
  }

  private templateName(context: string): string {
    const token = this.next();
    return token.type === 'string' ? this.string(token) : this.unexpected(token, context);
  }

  private add(name: string, nodes: readonly Node[]): void {
    if (isBlank(this.templates.get(name) ?? [])) this.templates.set(name, nodes);
    else if (!isBlank(nodes)) this.fail(`multiple definition of template ${JSON.stringify(name)}`);
  }

  private definition(name: string): void {
    const { variables, loops } = this;
    this.variables = new Variables(true);
    this.loops = 0;
    const nodes = this.list();
    this.end('define clause');
    this.add(name, nodes);
    this.variables = variables;
    this.loops = loops;
  }

  private list(): Node[] {
    return this.nested(() => {
      const nodes: Node[] = [];
      while (this.peek().type !== 'end' && !this.atAction('end') && !this.atAction('else')) nodes.push(this.node());
      return nodes;
    });
  }

  private node(): Node {
    const { type, text, line } = this.next();
    if (type === 'text') return { type, text };
    const word = this.peek().text;
    switch (word) {
      case 'if':
      case 'with':
      case 'range':
        this.at++;
        return this.variables.block(() => this.branch(word));
      case 'break':
      case 'continue':
        this.at++;
        this.close(`{{${word}}}`);
        return this.loops > 0 ? { type: word } : this.fail(`{{${word}}} outside {{range}}`);
      case 'template':
      case 'block':
        this.at++;
        return this.invocation(word, line);
      default:
        return this.pipeline('command');
    }
  }

  private invocation(word: 'template' | 'block', line: number): Node {
    const context = `${word} clause`;
    const name = this.templateName(context);
    const bare = word === 'template' && this.peek().type === 'close';
    if (bare) this.at++;
    const pipeline = bare ? undefined : this.pipeline(context);
    if (word === 'block') this.definition(name);
    return { type: 'template', name, pipeline, line };
  }

  private branch(type: Branch['type']): Branch {
    const pipeline = this.pipeline(type);
    if (type === 'range') this.loops++;
    const body = this.list();
    if (type === 'range') this.loops--;
    let otherwise: Node[] = [];
    if (!this.takeAction('else')) this.end(`the ${type} of line ${pipeline.line}`);
    else if (type !== 'range' && this.takeWord(type)) otherwise = [this.nested(() => this.branch(type))];
    else {
      this.close('else');
      otherwise = this.list();
      this.end(`the ${type} of line ${pipeline.line}`);
    }
    return { type, pipeline, body, otherwise };
  }
}

/** The templates that a source defines, by name; its own text is `ROOT_TEMPLATE`. */
export function parse(source: string, left: string, right: string): Map<string, readonly Node[]> {
  if (source.length > LIMITS.source) {
    throw new TemplateError('limit', 1, `exceeded the limit of ${LIMITS.source} characters in a template`);
  }
  const parser = new Parser(tokenize(source, left, right));
  parser.root();
  return parser.templates;
}
