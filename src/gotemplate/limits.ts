import { Fault } from './error.js';

export const LIMITS = {
  /** Characters of a template. The function refuses a request of more than 4 MB. */
  source: 4 * 1024 * 1024,
  /** Blocks and parentheses inside one another. */
  nesting: 250,
  /** `template` and `include` inside one another. */
  calls: 500,
  /** Arguments of one call. JavaScript allows twice as many. */
  arguments: 30_000,
  /** Work in one run: a step is about one operand or list item, and functions charge by their size. */
  steps: 20_000_000,
  /** Characters of the output, and of any one string. */
  text: 16 * 1024 * 1024,
  /** Items of any one list. */
  items: 1_000_000,
} as const;

export function exceeded(limit: keyof typeof LIMITS, what: string): never {
  throw new Fault(`exceeded the limit of ${LIMITS[limit].toLocaleString('en-US')} ${what}`, 'limit');
}

export function checkTextSize(characters: number): void {
  if (characters > LIMITS.text) exceeded('text', 'characters in the output or in one string');
}

export function checkListSize(items: number): void {
  if (items > LIMITS.items) exceeded('items', 'items in one list');
}
