/** What generated code refers to, and what compilers put into a CommonJS module. */
const IN_USE =
  /^(Construct|KindDefinition|Resource|ResourceProps|Readonly|Record|Function|Object|Promise|Reflect|Symbol)$/;

/** `max_size` → `MaxSize`, `caURL` → `CaURL`, `v1beta1` → `V1Beta1`. Only type names are made so, never keys. */
export function pascalCase(text: string): string {
  return text.replace(/[^A-Za-z0-9]*([A-Za-z0-9]?)([A-Za-z0-9]*)/g, (_, first: string, rest: string) => {
    return first.toUpperCase() + rest;
  });
}

export function versionSuffix(version: string): string {
  return pascalCase(version.replace(/(?<=\d)(?=[a-z])/g, '-'));
}

/** The names of one module. The first to ask for a name gets it. */
export class Names {
  private readonly asked = new Map<string, number>();

  /** A name to export. pascalCase leaves no underscore, so a numbered name is never another's first choice. */
  claim(wanted: string): string {
    const turn = (this.asked.get(wanted) ?? 0) + 1;
    this.asked.set(wanted, turn);
    return turn === 1 ? wanted : `${wanted}_${turn}`;
  }

  /** The name to declare an export under: a kind called `Object` must not hide the global. */
  local(exported: string): string {
    return IN_USE.test(exported) ? `${exported}_` : exported;
  }
}

/** Words that no constant can be called. */
const RESERVED_WORDS: readonly string[] =
  `arguments await break case catch class const continue debugger default delete do else enum eval export exports extends
  false finally for function if implements import in instanceof interface let module new null package private protected
  public require return static super switch this throw true try typeof undefined var void while with yield`.split(
    /\s+/,
  );

/** `max_size` → `maxSize`, `DBInstance` → `dbInstance`. */
export function camelCase(text: string): string {
  const name = pascalCase(text).replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (capitals) => capitals.toLowerCase());
  return /^[a-z]/.test(name) ? name : `field${name}`;
}

/** The names that are taken in one scope of generated code. */
export class Identifiers {
  private readonly taken: Set<string>;

  constructor(inUse: Iterable<string>) {
    this.taken = new Set([...RESERVED_WORDS, ...inUse]);
  }

  /** Takes the first of `wanted` that is free, or else the first with a number. */
  take(...wanted: readonly string[]): string {
    return takeLabel(this.taken, wanted, '');
  }
}

/** The words of a text as a DNS label that starts with a letter and leaves room for a number. It can be empty. */
export function dnsLabelOf(text: string): string {
  const words = text
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, '-')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-');
  return words
    .replace(/^[^a-z]+/, '')
    .slice(0, 58)
    .replace(/-$/, '');
}

/** Takes the first of `wanted` that is free, or else the first with a number after `separator`. */
export function takeLabel(taken: Set<string>, wanted: readonly string[], separator = '-'): string {
  let name = wanted.find((each) => !taken.has(each));
  for (let turn = 2; name === undefined; turn++) {
    if (!taken.has(`${wanted[0]}${separator}${turn}`)) name = `${wanted[0]}${separator}${turn}`;
  }
  taken.add(name);
  return name;
}
