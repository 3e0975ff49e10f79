import { bare } from './code.js';
import type { Statement } from './writer.js';

/**
 * Prints statements as template text. Every action trims the space before it: the output must be JSON objects and
 * nothing else.
 */
export function printStatements(statements: readonly Statement[], indent = ''): string {
  let text = '';
  for (const statement of statements) text += printStatement(statement, indent);
  return text;
}

function printStatement(statement: Statement, indent: string): string {
  switch (statement.kind) {
    case 'action':
      return action(statement.text, indent);
    case 'comment':
      return `\n${indent}{{- /* ${statement.text} */}}\n`;
    case 'range':
      return block(`range ${statement.header}`, statement.body, indent) + action('end', indent);
    case 'if': {
      const { test, body, otherwise } = statement;
      const only = body.length === 1 ? body[0] : undefined;
      if (only?.kind === 'action' && otherwise.length === 0 && !only.text.includes('\n')) {
        return action(`if ${bare(test)} }}{{ ${only.text} }}{{ end`, indent);
      }
      const elseBlock = otherwise.length === 0 ? '' : block('else', otherwise, indent);
      return block(`if ${bare(test)}`, body, indent) + elseBlock + action('end', indent);
    }
  }
}

function action(text: string, indent: string): string {
  return `${indent}{{- ${indent === '' ? text : text.replaceAll('\n', `\n${indent}`)} }}\n`;
}

function block(header: string, body: readonly Statement[], indent: string): string {
  return action(header, indent) + printStatements(body, `${indent}  `);
}
