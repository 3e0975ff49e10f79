import type { Place } from '../../../apiserver/definition/place.js';
import { refuse } from './unsupported.js';

const TOKEN =
  /\\u\{[\da-f]+\}|\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|\\u[\da-f]{4}|\\[^]|\(\?<?[=!]|\[\^?\]|\[:\^?[a-z]+:\]|[^]/gi;

type Translation = { readonly pattern: string } | { readonly feature: string; readonly fix: string };

/** The RE2 pattern that matches what `regex` matches, or what stands in the way. */
export function translateRegex(regex: RegExp): Translation {
  const flag = /[yv]/.exec(regex.flags)?.[0];
  if (flag) return { feature: `the regex flag "${flag}"`, fix: 'Remove the flag; anchor the pattern with ^ and $.' };
  const flags = regex.flags.replace(/[^ims]/g, '');
  let pattern = flags === '' ? '' : `(?${flags})`;
  let inClass = false;
  for (const [token] of regex.source.matchAll(TOKEN)) {
    const obstacle = obstacleIn(token, inClass, regex.unicode);
    if (obstacle) return obstacle;
    if (token === '[') inClass = true;
    else if (token.endsWith(']') && token !== '\\]') inClass = false;
    pattern += token === '\\/' ? '/' : /^\\u./.test(token) ? `\\x{${codePointOf(token).toString(16)}}` : token;
  }
  return { pattern };
}

function obstacleIn(token: string, inClass: boolean, unicode: boolean): Translation | undefined {
  if (token.length === 1) return undefined;
  if (token.startsWith('(') && !inClass) {
    const fix = `Match what is allowed, or exclude the rest with rule(schema, "!self.matches('…')", message).`;
    return { feature: 'a lookahead or lookbehind: its patterns are RE2', fix };
  }
  if (/^\\[1-9k]$/.test(token)) return { feature: 'a backreference: its patterns are RE2', fix: 'Say it with rule().' };
  if (/^\\([pP]$|u\{)/.test(token) && !unicode) {
    return { feature: `${token} as JavaScript reads it without the u flag`, fix: 'Add the u flag.' };
  }
  if (/^\\[aAzQEC]$|^\[:/.test(token) || (token.startsWith('[') && !inClass)) {
    const fix = "Spell it another way, or give RE2's own syntax with .meta({ pattern: '…' }).";
    return { feature: `${token}, which RE2 and JavaScript read differently`, fix };
  }
  return undefined;
}

function codePointOf(escape: string): number {
  if (escape[2] === '{') return parseInt(escape.slice(3), 16);
  const units = escape.split(/\\u/i).slice(1);
  return String.fromCharCode(...units.map((unit) => parseInt(unit, 16))).codePointAt(0) ?? 0;
}

export function patternOf(regex: RegExp, place: Place): string | undefined {
  const translation = translateRegex(regex);
  if ('pattern' in translation) return translation.pattern;
  refuse(place, translation.feature, translation.fix);
  return undefined;
}
