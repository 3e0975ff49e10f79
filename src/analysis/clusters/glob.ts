const WILDCARDS: Readonly<Record<string, string>> = { '*': '.*', '?': '.', '{': '(?:', '}': ')' };

/** Matches as Argo CD matches `directory.include`: `*` also crosses folders, and `{a,b}` is a choice. */
export function matchesGlob(pattern: string, text: string): boolean {
  if (!/[*?[{}]/.test(pattern)) return pattern === text;
  let depth = 0;
  const source = pattern.replace(/\[!?[\w.-]+\]|\*+|[^\w]/g, (token) => {
    if (token.startsWith('[') && token.length > 1) return token.replace('!', '^');
    if (token === ',' && depth > 0) return '|';
    depth += Number(token === '{') - Number(token === '}');
    return WILDCARDS[token.charAt(0)] ?? `\\${token}`;
  });
  try {
    return new RegExp(`^(?:${source})$`, 's').test(text);
  } catch {
    // Argo CD, too, matches nothing with a pattern that does not compile.
    return false;
  }
}
