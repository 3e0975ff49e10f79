import { checkTextSize } from '../limits.js';
import { orElse, spend } from '../run.js';
import { nilList, stringList, type Value } from '../values/value.js';
import { compilePattern, type Match } from './pattern.js';
import { fixed, remembered, withMust, type Library } from './signature.js';

/** Up to `most` matches. As in Go, an empty match right after another does not count. */
function matches(source: string, text: string, most = -1): Match[] {
  const search = compilePattern(source)(text);
  const found: Match[] = [];
  for (let from = 0; from <= text.length && found.length !== most;) {
    const match = search(from);
    if (!match) break;
    spend(4);
    const empty = match.start === match.end;
    if (!empty || match.start !== found.at(-1)?.end) found.push(match);
    from = empty ? match.end + ((text.codePointAt(match.end) ?? 0) > 0xffff ? 2 : 1) : match.end;
  }
  return found;
}

function replaceAll(source: string, text: string, replacement: (match: Match) => string): string {
  let result = '';
  let at = 0;
  for (const match of matches(source, text)) {
    checkTextSize((result += text.slice(at, match.start) + replacement(match)).length);
    at = match.end;
  }
  return result + text.slice(at);
}

const REFERENCE = /\$(?:\$|\{([\p{L}\p{Nd}_]+)\}|([\p{L}\p{Nd}_]+))/gu;

function expand(template: string, match: Match): string {
  return template.replace(REFERENCE, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare;
    return name === undefined ? '$' : match.group(name);
  });
}

function split(source: string, text: string, most: number): Value {
  const found = matches(source, text, most);
  if (most === 0) return nilList('[]string');
  if (source && !text) return stringList(['']);
  const parts: string[] = [];
  let [at, lastStart] = [0, 0];
  for (const { start, end } of found) {
    if (parts.length === most - 1) break;
    if (end !== 0) parts.push(text.slice(at, start));
    [at, lastStart] = [end, start];
  }
  return stringList(lastStart === text.length ? parts : [...parts, text.slice(at)]);
}

function findAll(source: string, text: string, most: number): Value {
  const found = matches(source, text, most).map((match) => match.group('0'));
  return found.length === 0 ? nilList('[]string') : stringList(found);
}

const test = (source: string, text: string): boolean => matches(source, text, 1).length > 0;

export const regex: Library = {
  regexMatch: remembered(fixed(['string', 'string'], (source, text) => orElse(() => test(source, text), false))),
  mustRegexMatch: remembered(fixed(['string', 'string'], test)),
  regexQuoteMeta: fixed(['string'], (text) => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&')),
  ...withMust({
    regexFind: remembered(fixed(['string', 'string'], (source, text) => matches(source, text, 1)[0]?.group('0') ?? '')),
    regexFindAll: fixed(['string', 'string', 'int'], findAll),
    regexSplit: fixed(['string', 'string', 'int'], split),
    regexReplaceAll: remembered(
      fixed(['string', 'string', 'string'], (source, text, template) =>
        replaceAll(source, text, (match) => (template.includes('$') ? expand(template, match) : template)),
      ),
    ),
    regexReplaceAllLiteral: remembered(
      fixed(['string', 'string', 'string'], (source, text, literal) => replaceAll(source, text, () => literal)),
    ),
  }),
};
