import { bare } from './code.js';
import type { Statement } from './writer.js';

/**
 * Prints statements as template text. Every action trims the space before it: the output must be JSON objects and
 * nothing else.
 */
export function printStatements(statements: readonly Statement[], indent = ''): string {
  return statements.map((statement) => printStatement(statement, indent)).join('');
}

function printStatement(statement: Statement, indent: string): string {
  const action = (text: string): string => `${indent}{{- ${text.replaceAll('\n', `\n${indent}`)} }}\n`;
  const inner = (block: readonly Statement[]): string => printStatements(block, `${indent}  `);
  switch (statement.kind) {
    case 'action':
      return action(statement.text);
    case 'comment':
      return `\n${indent}{{- /* ${statement.text} */}}\n`;
    case 'range':
      return `${action(`range ${statement.header}`)}${inner(statement.body)}${action('end')}`;
    case 'if': {
      const { test, body, otherwise } = statement;
      const [only] = body;
      if (only?.kind === 'action' && body.length === 1 && otherwise.length === 0 && !only.text.includes('\n')) {
        return action(`if ${bare(test)} }}{{ ${only.text} }}{{ end`);
      }
      const elseBlock = otherwise.length === 0 ? '' : `${action('else')}${inner(otherwise)}`;
      return `${action(`if ${bare(test)}`)}${inner(body)}${elseBlock}${action('end')}`;
    }
  }
}
