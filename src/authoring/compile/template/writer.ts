import { bare, type Code } from './code.js';

export type Statement =
  | { readonly kind: 'action' | 'comment'; readonly text: string }
  | { readonly kind: 'if'; readonly test: Code; readonly body: Statement[]; readonly otherwise: Statement[] }
  | { readonly kind: 'range'; readonly header: string; readonly body: Statement[] };

/** Hands out variable names that are unique in a template. */
export class VariableNames {
  private readonly taken = new Set([
    'absent',
    'blank',
    'desired',
    'plan',
    'request',
    'spec',
    'status',
    'step',
    'used',
    'waitsFor',
    'xr',
  ]);

  /** Made of letters and digits alone, so no text of a user becomes code. */
  fresh(...words: readonly string[]): Code {
    let base = '';
    for (const word of words) {
      const part = camelCase(word);
      if (part !== '') base += base === '' ? part : `_${part}`;
    }
    if (!/^[A-Za-z]/.test(base)) base = `v${base}`;
    let name = base;
    for (let suffix = 2; this.taken.has(name); suffix++) name = `${base}${suffix}`;
    this.taken.add(name);
    return `$${name}`;
  }
}

function camelCase(word: string): string {
  if (/^[A-Za-z0-9]*$/.test(word)) return word;
  return word.replace(/[^A-Za-z0-9]+(.?)/g, (_, next: string) => (/\w/.test(next) ? next.toUpperCase() : ''));
}

/** What a block has computed, newest first. A nested block shares the list as far as it was when that block began. */
interface Computed {
  readonly key: string;
  readonly code: Code;
  readonly earlier: Computed | undefined;
}

/** Appends statements to a block, and remembers what is already computed there. */
export class Writer {
  /** What else to do wherever this writer finds a value pending. */
  whilePending?: (writer: Writer) => void;

  constructor(
    public block: Statement[],
    private readonly variables: VariableNames,
    /** Keeps the inner workings of a function out of the branches, so that `diff` lists only the variant's own. */
    readonly isTerse = false,
    /** Leads the names of temporary variables, so that an edit renumbers none outside its own field. */
    private prefix: readonly string[] = [],
    private computed?: Computed,
  ) {}

  action(text: string): void {
    this.block.push({ kind: 'action', text });
  }

  comment(text: string): void {
    this.block.push({ kind: 'comment', text });
  }

  declare(value: Code, variable = this.temporary()): Code {
    this.action(`${variable} := ${bare(value)}`);
    return variable;
  }

  assign(variable: Code, value: Code): void {
    this.action(`${variable} = ${bare(value)}`);
  }

  temporary(...words: readonly string[]): Code {
    return this.variables.fresh(...this.prefix, ...words);
  }

  /** `value`, in a form that is cheap to repeat. */
  reusable(value: Code): Code {
    return /^[$"\w.-]+$/.test(value) ? value : this.declare(value);
  }

  /** Runs `compute` unless this block, or one around it, already has what `key` names. */
  once(key: string, compute: () => Code): Code {
    for (let known = this.computed; known; known = known.earlier) if (known.key === key) return known.code;
    const code = compute();
    this.computed = { key, code, earlier: this.computed };
    return code;
  }

  /** Names the temporary variables that `write` declares after `words`. */
  named<T>(words: readonly string[], write: () => T): T {
    const before = this.prefix;
    this.prefix = words;
    const result = write();
    this.prefix = before;
    return result;
  }

  /** A writer for a block of its own, or for this block where what it computes may end up inside an `if`. */
  nested(block: Statement[] = []): Writer {
    return new Writer(block, this.variables, this.isTerse, this.prefix, this.computed);
  }

  branch(test: Code): readonly [body: Writer, otherwise: Writer] {
    const statement: Statement = { kind: 'if', test, body: [], otherwise: [] };
    this.block.push(statement);
    return [this.nested(statement.body), this.nested(statement.otherwise)];
  }

  /** Fails unless `test` holds, in one action. It is for what every valid request fulfils, and so is no branch to reach. */
  assert(test: Code, failure: string): void {
    this.action(`$_ := or ${test} (${failure})`);
  }

  loop(variables: string, collection: Code): Writer {
    const body: Statement[] = [];
    this.block.push({ kind: 'range', header: `${variables} := ${bare(collection)}`, body });
    return this.nested(body);
  }

  /** Goes on only where `test` holds, and returns a writer for where it does not. */
  waitUnless(test: Code): Writer {
    const [body, otherwise] = this.branch(test);
    this.block = body.block;
    this.whilePending?.(otherwise);
    return otherwise;
  }
}
