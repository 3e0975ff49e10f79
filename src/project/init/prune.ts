// Cuts statements out of this package's own sources. Prettier formats those, so indentation shows where one ends.

const COMMENT = /^\s*(\/\/|\/\*|\*)/;
const DECLARATION = /^\s*(?:const|function|interface|type) (\w+)/;
const NAMED_IMPORT = /^(import (?:type )?)\{([^}]*)\}( from '.*';\n)/gm;
const POLICY_CHECK = /^( +check\()\{([^}]*)\}(\) \{\n(?:.*\n)*? {2}\},\n)/gm;
const EMPTY_POLICY = /^ +check\(\{ {2}\}\) \{\n(?:\s*\/\/.*\n|\n)* +\},$/m;

/** Whether a text has one of the words, also as part of a name: `aws` is in `AwsDatabase`, `AWS` and `byAws`. */
export function mentions(text: string, words: readonly string[]): boolean {
  const parts = text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
  return parts.some((part) => words.includes(part.toLowerCase()));
}

/** The source without each statement or comment whose opening `isCut`, and without what only those used. */
export function prune(source: string, isCut: (opening: string) => boolean): string {
  let pruned = cut(source, isCut);
  for (let before = source; pruned !== before;) {
    before = pruned;
    pruned = withoutUnused(pruned);
  }
  return pruned
    .replace(/\n{3,}/g, '\n\n')
    .replace(/\{\n\n/g, '{\n')
    .replace(/\n\n(\s*\}|$)/g, '\n$1');
}

function cut(source: string, isCut: (opening: string, whole: string) => boolean): string {
  const lines = source.split('\n');
  const kept: string[] = [];
  for (let start = 0; start < lines.length;) {
    let code = start;
    while (COMMENT.test(lines[code] ?? '')) code++;
    const [comment, statement] = [lines.slice(start, code), lines.slice(code, endOf(lines, code))];
    if (isCut(openingOf(statement), statement.join('\n'))) start = code + statement.length;
    else {
      kept.push(...(isCut(comment.join('\n'), '') ? [] : comment), ...statement.slice(0, 1));
      start = code + 1;
    }
  }
  return kept.join('\n');
}

function endOf(lines: readonly string[], start: number): number {
  const depth = lines[start]?.search(/\S/) ?? -1;
  let end = start + 1;
  for (let at = end; depth >= 0 && at < lines.length; at++) {
    const line = lines[at] ?? '';
    const indent = line.search(/\S/);
    if (indent > depth || (indent === depth && /^\s*[)\]}]/.test(line))) end = at + 1;
    else if (indent >= 0) break;
  }
  return end;
}

/** The first line, unless that says nothing of what follows. */
function openingOf(statement: readonly string[]): string {
  const [first = '', second = ''] = statement;
  if (first.startsWith('import ')) return statement.join('\n');
  return first.trim() === '{' ? second : first;
}

function withoutUnused(source: string): string {
  const isUsed = (name: string, within = source): boolean => {
    const code = within.replace(/'(?:\\.|[^'\\\n])*'|\/\/.*|\/\*[^]*?\*\//g, '');
    return code.split(new RegExp(`(?<!\\w|[^.]\\.)${name}\\b`)).length > 2;
  };
  const usedOf = (list: string, within?: string): string[] =>
    list
      .split(',')
      .map((item) => item.trim())
      .filter((item) => item !== '' && isUsed(item.replace(/^.*\W/, ''), within));
  const trimmed = source
    .replace(NAMED_IMPORT, (whole, before: string, list: string, after: string) => {
      const used = usedOf(list);
      if (used.length === list.replace(/,\s*$/, '').split(',').length) return whole;
      return used.length === 0 ? '' : `${before}{ ${used.join(', ')} }${after}`;
    })
    .replace(
      POLICY_CHECK,
      (whole, before: string, list: string, after: string) => `${before}{ ${usedOf(list, whole).join(', ')} }${after}`,
    );
  return cut(trimmed, (opening, whole) => {
    const name = (DECLARATION.exec(opening) ?? /^import (?:type )?\* as (\w+)/.exec(opening))?.[1];
    return name === undefined ? opening.startsWith('export const') && EMPTY_POLICY.test(whole) : !isUsed(name);
  });
}
