import { camelCase, Identifiers } from '../codegen/names.js';
import { flat, print, type SourceCode } from '../codegen/layout.js';

/** The constants above the contract: each nested object once, under the name of its field. */
export class Declarations {
  /** The library's functions that the module calls. */
  readonly uses = new Set(['defineContract']);
  private readonly identifiers = new Identifiers(
    'z contract defineContract classes rule immutable growOnly spec status'.split(' '),
  );
  private readonly names = new Map<string, string>();
  private readonly texts: string[] = [];

  /** `path` ends in the field's own name; the names before it tell two objects of one name apart. */
  declare(path: readonly string[], code: SourceCode): string {
    const key = flat(code);
    const known = this.names.get(key);
    if (known !== undefined) return known;
    const name = this.freeName(path);
    this.names.set(key, name);
    this.add(name, code);
    return name;
  }

  add(name: string, code: SourceCode): void {
    const start = `const ${name} = `;
    this.texts.push(`${start}${print(code, '', start.length)};\n`);
  }

  printed(): readonly string[] {
    return this.texts;
  }

  private freeName(path: readonly string[]): string {
    const shortest = path.at(-1) === 'item' || path.at(-1) === 'value' ? 2 : 1;
    const names = [shortest, shortest + 1, shortest + 2].map((length) => camelCase(path.slice(-length).join('-')));
    return this.identifiers.take(...names);
  }
}
