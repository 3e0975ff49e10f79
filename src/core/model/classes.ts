// How classes and their order are written into an XRD, and read back from it. Stored state: never change the forms.
import type { OpenApiSchema } from './openapi.js';

export interface ClassMeaning {
  readonly name: string;
  readonly meaning: string;
}

export interface DescribedClasses {
  /** The field's own description; empty when it has none. */
  readonly description: string;
  readonly classes: readonly ClassMeaning[];
}

/** The description, a blank line, then `- name: meaning` for each class. A meaning's further lines are indented. */
export function describeClasses({ description, classes }: DescribedClasses): string {
  const list = classes.map(({ name, meaning }) => `- ${name}: ${meaning.replaceAll('\n', '\n  ')}`).join('\n');
  return description === '' ? list : `${description}\n\n${list}`;
}

/** The classes of a field whose description ends in one entry for each value of its enum, in the same order. */
export function readClasses(schema: OpenApiSchema): DescribedClasses | undefined {
  const names = schema.enum ?? [];
  if (names.length === 0 || !names.every((name) => typeof name === 'string')) return undefined;
  const text = schema.description ?? '';
  // The list holds no empty line, since further lines are indented.
  const gap = text.lastIndexOf('\n\n');
  const entries = text.slice(gap < 0 ? 0 : gap + 2).split(/\n(?! {2})/);
  if (entries.length !== names.length) return undefined;
  const classes: ClassMeaning[] = [];
  for (const [at, name] of names.entries()) {
    const start = `- ${name}: `;
    if (!entries[at]?.startsWith(start)) return undefined;
    classes.push({ name, meaning: entries[at].slice(start.length).replaceAll('\n  ', '\n') });
  }
  return { description: text.slice(0, Math.max(gap, 0)), classes };
}

/** The CEL rule that lets a string move only towards the end of `order`. */
export function orderRule(order: readonly string[]): string {
  const ranks = `{${order.map((name, rank) => `${JSON.stringify(name)}: ${rank}`).join(', ')}}`;
  return `${ranks}[self] >= ${ranks}[oldSelf]`;
}

/** The order that a rule made by `orderRule` enforces. */
export function readOrderRule(rule: string): string[] | undefined {
  const names = [...rule.matchAll(/("(?:[^"\\\p{Cc}]|\\["\\bfnrt]|\\u[\da-f]{4})*"): \d+/gu)];
  const order = names.slice(0, names.length / 2).map((match) => JSON.parse(match[1] ?? '') as string);
  return order.length > 0 && orderRule(order) === rule ? order : undefined;
}
