import { refuse } from '../error.js';
import { show, toText } from '../format/printf.js';
import { quote } from '../format/quote.js';
import { checkListSize, checkTextSize } from '../limits.js';
import { spend } from '../run.js';
import { byteLength, mendBytes, sliceBytes } from '../values/bytes.js';
import { Dict } from '../values/dict.js';
import { isNil, stringList, type Value } from '../values/value.js';
import { fixed, remembered, variadic, type GoFunction, type Library } from './signature.js';

export const isSpace = (character: string): boolean => /^\p{White_Space}$/u.test(character);

function trimWhere(text: string, unwanted: (character: string) => boolean): string {
  const sizeAt = (at: number): number => ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1);
  let [start, end] = [0, text.length];
  while (start < end && unwanted(text.slice(start, start + sizeAt(start)))) start += sizeAt(start);
  while (start < end && unwanted(text.slice(end - sizeAt(end - 2), end))) end -= sizeAt(end - 2);
  spend(text.length - end + start);
  return text.slice(start, end);
}

function truncate(size: number, text: string): string {
  return size < 0 ? sliceBytes(text, size) : sliceBytes(text, 0, size);
}

function substring(start: number, end: number, text: string): string {
  const length = byteLength(text);
  const [from, to] = start < 0 ? [0, end] : [start, end < 0 || end > length ? length : end];
  if (to < from || to > length) refuse(`slice bounds out of range [${from}:${to}] with length ${length}`);
  return sliceBytes(text, from, to);
}

function repeat(count: number, text: string): string {
  if (count < 0) refuse('negative Repeat count');
  checkTextSize(count * text.length);
  return text && text.repeat(count);
}

/** Go's strings.SplitN: the last of `most` parts holds the rest. */
function split(separator: string, text: string, most = -1): string[] {
  const parts = separator ? text.split(separator) : Array.from(text);
  checkListSize(parts.length);
  spend(2 * parts.length);
  if (most < 0 || parts.length <= most) return parts;
  return most === 0 ? [] : [...parts.slice(0, most - 1), parts.slice(most - 1).join(separator)];
}

function replace(old: string, replacement: string, text: string): string {
  const parts = old ? text.split(old) : ['', ...Array.from(text), ''];
  checkTextSize(parts.length * replacement.length);
  spend(parts.length);
  return !old && !text ? replacement : mendBytes(parts.join(replacement));
}

function indent(width: number, text: string): string {
  const margin = repeat(width, ' ');
  return margin + replace('\n', `\n${margin}`, text);
}

function numbered(parts: string[]): Dict {
  return Dict.of(
    parts.map((part, at) => [`_${at}`, part]),
    'map[string]string',
  );
}

function each(format: (value: Value) => string): GoFunction {
  return variadic([], 'any', (...values) =>
    values
      .filter((value) => !isNil(value))
      .map(format)
      .join(' '),
  );
}

const trimAll = fixed(['string', 'string'], (characters, text) => {
  const unwanted = new Set(characters);
  return trimWhere(text, (character) => unwanted.has(character));
});

export const strings: Library = {
  hello: fixed([], () => 'Hello!'),
  toString: fixed(['any'], toText),
  trim: fixed(['string'], (text) => trimWhere(text, isSpace)),
  trimAll,
  trimall: trimAll,
  trimPrefix: fixed(['string', 'string'], (prefix, text) =>
    text.startsWith(prefix) ? text.slice(prefix.length) : text,
  ),
  trimSuffix: fixed(['string', 'string'], (suffix, text) =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
  ),
  trunc: remembered(fixed(['int', 'string'], truncate)),
  substr: fixed(['int', 'int', 'string'], substring),
  repeat: fixed(['int', 'string'], repeat),
  contains: fixed(['string', 'string'], (part, text) => text.includes(part)),
  hasPrefix: fixed(['string', 'string'], (prefix, text) => text.startsWith(prefix)),
  hasSuffix: fixed(['string', 'string'], (suffix, text) => text.endsWith(suffix)),
  quote: each((value) => quote(toText(value))),
  squote: each((value) => `'${show(value)}'`),
  cat: each(show),
  indent: fixed(['int', 'string'], indent),
  nindent: fixed(['int', 'string'], (width, text) => `\n${indent(width, text)}`),
  replace: remembered(fixed(['string', 'string', 'string'], replace)),
  plural: fixed(['string', 'string', 'int'], (one, many, count) => (count === 1 ? one : many)),
  splitList: fixed(['string', 'string'], (separator, text) => stringList(split(separator, text))),
  split: fixed(['string', 'string'], (separator, text) => numbered(split(separator, text))),
  splitn: fixed(['string', 'int', 'string'], (separator, most, text) => numbered(split(separator, text, most))),
};
