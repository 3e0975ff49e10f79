import type { FieldChange } from '../../../core/model/differences.js';
import { fromBase64 } from '../../../core/model/encoding.js';
import { mapOf, valueAt, type FieldPath, type Json } from '../../../core/model/json.js';
import {
  HIDDEN,
  hideInText,
  hideSecrets,
  isPlainEntry,
  isSecret,
  isSecretAt,
  isSecretName,
  SHORTEST_SECRET,
} from '../../../core/model/secrets.js';
import type { Simulation } from '../../../simulator/index.js';
import { mayHoldPlaceholder, placeholdersOf } from './placeholders.js';
import { withNested } from './run.js';

/** After this many texts, listing a request's placeholders is cheaper than searching for them again. */
const MOST_SEARCHES = 8;

/** Replaces many texts in one pass, the longest first. Each has at least `SHORTEST_SECRET` characters. */
class Replacer {
  private readonly replacements = new Map<string, string>();
  private readonly lengthsByStart = new Map<string, number[]>();

  add(text: string, replacement: string): this {
    const start = text.slice(0, SHORTEST_SECRET);
    const lengths = this.lengthsByStart.get(start) ?? [];
    if (!lengths.includes(text.length))
      this.lengthsByStart.set(
        start,
        [...lengths, text.length].sort((a, b) => b - a),
      );
    this.replacements.set(text, replacement);
    return this;
  }

  apply(text: string): string {
    let [result, done] = ['', 0];
    for (let at = 0; at < text.length && this.replacements.size > 0; at = Math.max(at + 1, done)) {
      const lengths = this.lengthsByStart.get(text.slice(at, at + SHORTEST_SECRET)) ?? [];
      const found = lengths.map((length) => text.slice(at, at + length)).find((part) => this.replacements.has(part));
      if (found === undefined) continue;
      result += `${text.slice(done, at)}${this.replacements.get(found)}`;
      done = at + found.length;
    }
    return result + text.slice(done);
  }
}

/** Hides the passwords of Secrets and connection details, which a template may have copied to anywhere. */
function passwordsIn(states: readonly Simulation[]): Replacer {
  const passwords = new Replacer();
  const add = (data: unknown): void => {
    for (const [key, value] of Object.entries(mapOf(data))) {
      const plain = typeof value === 'string' && isSecretName(key) ? fromBase64(value) : '';
      if (plain.length >= SHORTEST_SECRET) passwords.add(plain, HIDDEN).add(value as string, HIDDEN);
    }
  };
  for (const [{ resources }] of states.flatMap(withNested)) {
    for (const { object, connectionDetails } of resources.values()) {
      add(connectionDetails);
      if (isSecret(object)) add(object.data);
    }
  }
  return passwords;
}

/** Keeps the secret and the made-up values of one request out of the report. */
export class Redactor {
  private readonly states: Simulation[] = [];
  private secrets?: Replacer;
  private placeholders?: Replacer;
  private searches = 0;

  /** Call it for the base and then the head, once each has settled. */
  learn(state: Simulation): void {
    this.states.push(state);
    this.secrets = this.placeholders = undefined;
  }

  text(text: string): string {
    const shown = (this.secrets ??= passwordsIn(this.states)).apply(hideInText(text));
    if (!/\d/.test(shown)) return shown;
    if (!this.placeholders && this.searches++ < MOST_SEARCHES && !mayHoldPlaceholder(shown, this.states)) return shown;
    this.placeholders ??= placeholdersOf(this.states).reduce((all, entry) => all.add(...entry), new Replacer());
    return this.placeholders.apply(shown);
  }

  isHidden(path: FieldPath, objects: readonly Json[]): boolean {
    return objects.some((object) => isSecretAt(object, path));
  }

  /** The values of a change between two objects, as they may be shown. */
  values({ path, from, to }: FieldChange, objects: readonly Json[]): { from?: Json; to?: Json } {
    const hidden = this.isHidden(path, objects);
    const isEntry = hidden && objects.some((object) => isSecret(valueAt(object, path.slice(0, -2))));
    const show = (value: Json | undefined): Json | undefined => {
      if (value === undefined) return undefined;
      if (!hidden) return hideSecrets(value, (text) => this.text(text));
      if (!isEntry || typeof value !== 'string') return HIDDEN;
      const text = path.at(-2) === 'data' ? fromBase64(value) : value;
      return isPlainEntry(String(path.at(-1)), text) ? this.text(text) : HIDDEN;
    };
    return { from: show(from), to: show(to) };
  }
}
