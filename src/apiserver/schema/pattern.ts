import type { RE2JS } from 're2js';
import { messageOf } from '../../core/findings/errors.js';
import { BoundedCache } from '../../core/bounded-cache.js';
import { lazily } from '../../core/lazy-package.js';

const compiled = new BoundedCache<RE2JS>(500);
const library = lazily<typeof import('re2js')>('re2js');

/** Compiles a pattern as Go does, with RE2's syntax and in linear time. Throws on bad syntax. */
export function compilePattern(pattern: string): RE2JS {
  return compiled.get(pattern) ?? compiled.keep(pattern, library().RE2JS.compile(pattern));
}

/** Why the API server refuses a pattern, if it does. */
export function patternError(pattern: string): string | undefined {
  try {
    compilePattern(pattern);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Whether a pattern matches anywhere in the text. */
export function matchesPattern(pattern: string, text: string): boolean {
  return compilePattern(pattern).test(text);
}
