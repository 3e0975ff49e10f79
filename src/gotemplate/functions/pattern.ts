import type * as Re2 from 're2js';
import { messageOf } from '../../core/findings/errors.js';
import { BoundedCache } from '../../core/bounded-cache.js';
import { lazily } from '../../core/lazy-package.js';
import { refuse, unsupported } from '../error.js';
import { spend } from '../run.js';
import { hasStrayBytes } from '../values/bytes.js';

export interface Match {
  readonly start: number;
  readonly end: number;
  /** The text of a group, by number or name; empty when there is none. */
  group(name: string): string;
}

/** Finds the first match in a text at or after a position. */
export type Search = (from: number) => Match | undefined;
export type Pattern = (text: string) => Search;

const re2 = lazily<typeof Re2>('re2js');

function re2Pattern(source: string): Pattern {
  if (hasStrayBytes(source)) refuse('error parsing regexp: invalid UTF-8');
  spend(1000 + 20 * source.length);
  let compiled: Re2.RE2JS;
  try {
    compiled = re2().RE2JS.compile(source);
  } catch (error) {
    // Go allows what re2js refuses here.
    if (messageOf(error).includes('duplicate capture group')) unsupported('a pattern with two groups of one name');
    refuse(messageOf(error));
  }
  // With unbounded repetition, each search may read to the end of the text before it settles on a short match.
  const readsAhead = /[*+]|,\}/.test(source);
  const names = new Map(Object.entries(compiled.namedGroups() as Record<string, number>));
  return (text) => {
    const matcher = compiled.matcher(text);
    spend(text.length * (1 + (source.length >> 3)));
    return (from) => {
      spend(20 + (readsAhead ? (text.length - from) >> 2 : 0));
      if (!matcher.find(from)) return undefined;
      const groups = Array.from({ length: compiled.groupCount() + 1 }, (_, at) => matcher.group(at));
      const group = (name: string): string =>
        groups[/^(0|[1-9]\d*)$/.test(name) ? Number(name) : (names.get(name) ?? -1)] ?? '';
      return { start: matcher.start(), end: matcher.end(), group };
    };
  };
}

const COMPILED = new BoundedCache<Pattern>(250);

export function compilePattern(source: string): Pattern {
  return COMPILED.get(source) ?? COMPILED.keep(source, re2Pattern(source));
}
