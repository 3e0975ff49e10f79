import { invoke, quote } from './code.js';
import { firstItems } from './collection-functions.js';
import { binary, direct, NO_OPERAND, unary, type Print } from './operands.js';

/** Calls a sprig function that takes the text last. */
const onText = (name: string): Print => binary((value, other) => invoke(name, other.code, value.code));

export const TEXT_WRITERS = {
  trim: direct('trim'),
  trimPrefix: onText('trimPrefix'),
  trimSuffix: onText('trimSuffix'),
  startsWith: onText('hasPrefix'),
  endsWith: onText('hasSuffix'),
  contains: onText('contains'),
  sha256: direct('sha256sum'),
  format: direct('printf'),
  matches: onText('regexMatch'),
  // sprig has no function that gives a group, so the whole text is replaced with it.
  extract: ([text = NO_OPERAND, { node } = NO_OPERAND, group = NO_OPERAND, isMatched], writer) => {
    const [value, pattern] = [writer.reusable(text.code), node.op === 'literal' ? String(node.value) : ''];
    if (!isMatched) {
      const [unmatched] = writer.branch(invoke('not', invoke('regexMatch', quote(pattern), value)));
      unmatched.action(`fail ${quote(`A text does not match ${pattern}.`)}`);
    }
    if (group.code === '0') return invoke('regexFind', quote(pattern), value);
    return invoke('regexReplaceAll', quote(`(?s:^.*?)(?:${pattern})(?s:.*)`), value, quote(`\${${group.code}}`));
  },
  // sprig's trunc counts bytes, and would cut a character in two.
  truncate: binary((value, length, writer) =>
    invoke('join', '""', firstItems(invoke('splitList', '""', value.code), length.code, writer)),
  ),
  // sprig's atoi gives 0 for any other text, and its int reads "010" as 8. Fifteen digits stay below 2^53.
  toInteger: unary(({ code }, writer) => {
    const value = writer.reusable(code);
    const [invalid] = writer.branch(`(not (regexMatch "^[+-]?[0-9]{1,15}$" ${value}))`);
    invalid.action(`fail (printf "%q is not a whole number of at most 15 digits." ${value})`);
    return invoke('int64', invoke('atoi', value));
  }),
} satisfies Record<string, Print>;
