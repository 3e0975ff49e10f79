import { pascalCase } from '../codegen/names.js';
import { flat, print, type SourceCode } from '../codegen/layout.js';

const TAKEN =
  `z contract defineContract classes rule immutable growOnly spec status arguments await break case catch class const
  continue debugger default delete do else enum eval export exports extends false finally for function if implements import
  in instanceof interface let module new null package private protected public require return static super switch this
  throw true try typeof undefined var void while with yield`.split(/\s+/);

/** The constants above the contract: each nested object once, under the name of its field. */
export class Declarations {
  /** The library's functions that the module calls. */
  readonly uses = new Set(['defineContract']);
  private readonly taken = new Set(TAKEN);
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
    this.taken.add(name);
    this.texts.push(`${start}${print(code, '', start.length)};\n`);
  }

  printed(): readonly string[] {
    return this.texts;
  }

  private freeName(path: readonly string[]): string {
    const shortest = path.at(-1) === 'item' || path.at(-1) === 'value' ? 2 : 1;
    const names = [shortest, shortest + 1, shortest + 2].map((length) => camelCase(path.slice(-length).join('-')));
    for (let turn = 1; ; turn++) {
      const candidates = turn === 1 ? names : [`${names[0]}${turn}`];
      const free = candidates.find((name) => !this.taken.has(name));
      if (free !== undefined) return free;
    }
  }
}

function camelCase(text: string): string {
  const name = pascalCase(text).replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (capitals) => capitals.toLowerCase());
  return /^[a-z]/.test(name) ? name : `field${name}`;
}
