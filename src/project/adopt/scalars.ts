import { translateRegex } from '../../authoring/contract/zod/regex.js';
import { readClasses } from '../../core/model/classes.js';
import { jsonEqual, type Json } from '../../core/model/json.js';
import type { Keywords } from './keywords.js';
import { call, chain, data, object, type SourceCode } from '../codegen/layout.js';
import { isOfType } from '../../apiserver/schema/types.js';

/** An enum as `classes()`, `z.enum()` or `z.literal()`, where that gives the same list back. */
export function enumCode(keywords: Keywords, uses: Set<string>): SourceCode | undefined {
  const { type } = keywords.schema;
  const values = keywords.peek('enum') ?? [];
  const isScalar = type === 'string' || type === 'integer' || type === 'boolean';
  const isExact = (value: Json): boolean =>
    isScalar && isOfType(value, type) && (type !== 'integer' || Number.isSafeInteger(value));
  if (values.length === 0 || !values.every(isExact) || new Set(values).size < values.length) return undefined;
  keywords.take('type');
  keywords.take('enum');
  // z.enum() would move whole numbers to the front.
  const keepsOrder =
    type === 'string' && jsonEqual(Object.keys(Object.fromEntries(values.map((name) => [name, 0]))), values);
  if (!keepsOrder) return call('z.literal', data(values));
  const described = keywords.peek('description') === undefined ? undefined : readClasses(keywords.schema);
  if (
    !described ||
    keywords.schema.description?.startsWith('\n') ||
    described.classes.some(({ meaning }) => meaning.trim() === '')
  ) {
    return call('z.enum', data(values));
  }
  keywords.take('description');
  if (described.description !== '') keywords.keep('description', described.description);
  uses.add('classes');
  const meanings = described.classes.map(({ name, meaning }) => [name, data(meaning)] as const);
  return call('classes', object(meanings, true));
}

export function stringCode(keywords: Keywords): SourceCode {
  const calls = [...keywords.method('minLength', '.min'), ...keywords.method('maxLength', '.max')];
  const literal = regexLiteral(keywords.peek('pattern'));
  if (literal !== undefined && keywords.take('pattern')) calls.push(call('.regex', literal));
  return chain('z.string()', calls);
}

/** A literal that the compiler accepts and that gives `pattern` back; any other pattern stays RE2 text in `.meta()`. */
function regexLiteral(pattern: string | undefined): string | undefined {
  if (pattern === undefined || !/^[ -~]+$/.test(pattern)) return undefined;
  try {
    // The u flag refuses what the compiler would, and also escaped punctuation, which the compiler allows.
    const unescaped = pattern.replace(/\\[^\w]/g, (escape) => `\\x${escape.charCodeAt(1).toString(16)}`);
    RegExp(unescaped, 'u');
    const regex = new RegExp(pattern);
    return jsonEqual(translateRegex(regex), { pattern }) ? String(regex) : undefined;
  } catch {
    return undefined;
  }
}

export function numberCode(keywords: Keywords, head: string): SourceCode {
  const bound = (
    name: 'minimum' | 'maximum',
    flag: 'exclusiveMinimum' | 'exclusiveMaximum',
    closed: string,
    open: string,
  ): SourceCode[] => {
    const isOpen = keywords.peek(name) !== undefined && keywords.peek(flag) === true && keywords.take(flag);
    return keywords.method(name, isOpen ? open : closed);
  };
  return chain(head, [
    ...bound('minimum', 'exclusiveMinimum', '.min', '.gt'),
    ...bound('maximum', 'exclusiveMaximum', '.max', '.lt'),
    ...keywords.method('multipleOf', '.multipleOf'),
  ]);
}
