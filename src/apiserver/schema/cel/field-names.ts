const LITERALS = ['true', 'false', 'null', 'in'];
const KEYWORDS = 'as break const continue else for function if import let loop package namespace return var void while';
const RESERVED = new Set([...LITERALS, ...KEYWORDS.split(' ')]);
const ESCAPES: Readonly<Record<string, string>> = { __: 'underscores', '.': 'dot', '-': 'dash', '/': 'slash' };

/** How a rule spells a field. Undefined where no rule can reach it. */
export function celFieldName(name: string): string | undefined {
  if (RESERVED.has(name)) return `__${name}__`;
  if (!/^[A-Za-z_./-][\w./-]*$/.test(name)) return undefined;
  return name.replace(/__|[./-]/g, (symbol) => `__${ESCAPES[symbol]}__`);
}

/** Turns an escaped keyword such as `__namespace__` into the bare word: a rule may write either. */
export function unifiedSpelling(spelling: string): string {
  const word = /^__(\w+)__$/.exec(spelling)?.[1];
  return word !== undefined && RESERVED.has(word) && !LITERALS.includes(word) ? word : spelling;
}

/** The key under which a field's value is given to rules. */
export function celKey(name: string): string {
  return unifiedSpelling(celFieldName(name) ?? name);
}
