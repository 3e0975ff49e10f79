import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAst } from 'vitest/node';
import { expect, it } from 'vitest';
import { ROOT } from '../support/files.js';

/** Generated classes, and the template printer, in which `code` is template text. */
const WITHOUT_FINDINGS = /^(gotemplate|authoring\/(builtin|compile\/template))\//;

function* descendants(node): Generator<any> {
  if (typeof node !== 'object' || node === null) return;
  if (node.type) yield node;
  for (const child of Object.values(node)) yield* descendants(child);
}

const files = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.ts') && !WITHOUT_FINDINGS.test(name))
  .map((name) => [...descendants(parseAst(readFileSync(join(ROOT, 'src', name), 'utf8'), { lang: 'ts' }))]);

/** The texts that an expression or a type can stand for. A template gives a pattern, such as `unknown-.+`. */
function textsOf(node): string[] {
  if (!node) return [];
  if (node.type === 'Literal') return typeof node.value === 'string' ? [node.value] : [];
  if (node.type === 'TemplateLiteral') return [node.quasis.map(({ value }) => value.cooked).join('.+')];
  const { consequent, alternate, left, right, expression, literal, types = [] } = node;
  return [consequent, alternate, left, right, expression, literal, ...types].flatMap(textsOf);
}

/** For each function and class with a parameter called `code`, the position of that parameter. */
function codeParameters(nodes): [string, number][] {
  return nodes.flatMap((node) => {
    const constructor = node.body?.body?.find?.(({ kind }) => kind === 'constructor');
    const { params = [] } = constructor?.value ?? node.init ?? node.value ?? node;
    const at = params.findIndex((param) => (param.parameter ?? param.left ?? param).name === 'code');
    const name = (node.id ?? node.key)?.name;
    return name && at >= 0 ? [[name, at]] : [];
  });
}

const exported = files.flatMap((nodes) =>
  codeParameters(nodes.flatMap(({ type, declaration }) => (type === 'ExportNamedDeclaration' && declaration) || [])),
);

/** Whatever the source gives to a property, a variable or a parameter that is called `code`. */
const inSource = files.flatMap((nodes) => {
  const positions = new Map([...exported, ...codeParameters(nodes)]);
  return nodes.flatMap((node) => {
    if (node.callee) return textsOf(node.arguments[positions.get((node.callee.property ?? node.callee).name) ?? -1]);
    if (node.type === 'BinaryExpression' || (node.key ?? node.id ?? node.left)?.name !== 'code') return [];
    return textsOf(node.value ?? node.init ?? node.right ?? node.typeAnnotation?.typeAnnotation);
  });
});

const inTable = [...readFileSync(join(ROOT, 'docs/reference/finding-codes.md'), 'utf8').matchAll(/^\|.*?\|(.*?)\|/gm)]
  .flatMap(([, cell]) => [...cell!.matchAll(/`(.+?)`/g)])
  .map(([, code]) => code!);

const matches = (pattern: string, code: string) => new RegExp(`^${pattern}$`).test(code);

it('docs/reference/finding-codes.md has every code that the source uses', () => {
  expect(inSource).toEqual(expect.arrayContaining(['unread-field', 'access-denied', 'template-failed']));
  expect([...new Set(inSource)].filter((pattern) => !inTable.some((code) => matches(pattern, code)))).toEqual([]);
});

it('docs/reference/finding-codes.md has no other code, and none twice', () => {
  // Some codes reach their finding through a table or a variable, so any text in the source counts here.
  const texts = new Set(files.flat().flatMap((node) => (node.type === 'Literal' ? textsOf(node) : [])));
  const built = inSource.filter((pattern) => pattern.includes('-') && pattern.includes('.+'));
  expect(inTable.filter((code) => !texts.has(code) && !built.some((pattern) => matches(pattern, code)))).toEqual([]);
  expect(inTable.filter((code, at) => inTable.indexOf(code) !== at)).toEqual([]);
});
