import { isJsonObject, valueAt, type FieldPath, type Json, type JsonObject } from '../../../core/model/json.js';
import type { Simulation } from '../../../simulator/index.js';
import type { FieldChange } from '../../../core/model/differences.js';
import { mayHoldPlaceholder, placeholdersOf } from './placeholders.js';
import { withNested } from './run.js';

export const HIDDEN = '(hidden)';
const SECRET_NAME = /(password|passwd|secret|token|credentials?|(private|access|api|secret)[_.-]?key)$/i;
const URL_PASSWORD = /(:\/\/[^\s:/@]*:)[^\s/@]+(?=@)/g;
/** Shorter values would match by chance. */
const SHORTEST_SECRET = 6;

export function isSecret(value: JsonObject): boolean {
  return value.kind === 'Secret' && value.apiVersion === 'v1';
}

/** Whether a member is secret by its place: a Secret's data, a field named like a password, or such a variable's value. */
function holdsSecret(parent: Json | undefined, key: string | number): boolean {
  if (!isJsonObject(parent) || typeof key !== 'string') return false;
  if (isSecret(parent)) return key === 'data' || key === 'stringData';
  const name = key === 'value' ? (parent.name ?? parent.key) : key;
  return typeof name === 'string' && SECRET_NAME.test(name) && typeof parent[key] === 'string';
}

/** Keeps the secret and the made-up values of one request out of the report. */
export class Redactor {
  private readonly known = new Set<string>();
  private readonly states: Simulation[] = [];
  private placeholders?: ReturnType<typeof placeholdersOf>;

  /** Call it for the base and then the head, once each has settled. */
  learn(state: Simulation): void {
    this.states.push(state);
    this.placeholders = undefined;
    for (const [{ resources }] of withNested(state)) {
      for (const { object, connectionDetails } of resources.values()) {
        this.learnPasswords(connectionDetails);
        if (isSecret(object)) this.learnPasswords(object.data);
      }
    }
  }

  /** Remembers the passwords in the `data` of a Secret, which a template may have copied to anywhere. */
  private learnPasswords(data: unknown): void {
    for (const [key, value] of Object.entries(isJsonObject(data) ? data : {})) {
      if (typeof value !== 'string' || !SECRET_NAME.test(key)) continue;
      const plain = Buffer.from(value, 'base64').toString();
      if (plain.length >= SHORTEST_SECRET) this.known.add(plain).add(value);
    }
  }

  text(text: string): string {
    let shown = text.replace(URL_PASSWORD, `$1${HIDDEN}`);
    for (const secret of this.known) shown = shown.replaceAll(secret, HIDDEN);
    if (!/\d/.test(shown) || !(this.placeholders || mayHoldPlaceholder(shown, this.states))) return shown;
    this.placeholders ??= placeholdersOf(this.states);
    for (const [value, name] of this.placeholders) shown = shown.replaceAll(value, () => name);
    return shown;
  }

  isHidden(path: FieldPath, objects: readonly Json[]): boolean {
    return objects.some((object) => path.some((key, depth) => holdsSecret(valueAt(object, path.slice(0, depth)), key)));
  }

  /** The values of a change between two objects, as they may be shown. */
  values({ path, from, to }: FieldChange, objects: readonly Json[]): { from?: Json; to?: Json } {
    const hidden = this.isHidden(path, objects);
    const show = (value: Json | undefined): Json | undefined =>
      value === undefined ? undefined : hidden ? HIDDEN : this.value(value);
    return { from: show(from), to: show(to) };
  }

  private value(value: Json): Json {
    if (typeof value === 'string') return this.text(value);
    if (Array.isArray(value)) return value.map((item) => this.value(item));
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => [key, holdsSecret(value, key) ? HIDDEN : this.value(member)]),
    );
  }
}
