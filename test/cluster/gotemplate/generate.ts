import { FUNCTIONS, UNSUPPORTED } from '../../../src/gotemplate/functions/index.js';

const ready = { type: 'Ready', status: 'True', reason: 'Available', lastTransitionTime: '2031-04-05T06:07:08+02:00' };
const items = [{ resource: { data: { region: 'eu' } } }];

export const REQUEST = {
  s: 'Hello, World',
  empty: '',
  odd: 'é😀<\u007f\u0085\ufffe>\n"\\',
  n: 3,
  zero: 0,
  big: 123456789012,
  huge: 1234567890123456800,
  vast: 1e30,
  f: 0.5,
  yes: true,
  no: false,
  null: null,
  l: ['b', 'a', 1, null, 2.5, 'a', [], { k: 'v' }],
  none: [],
  m: JSON.parse('{"b":1,"a":{"x":"y","z":0,"n":null},"10":"","9":[1],"é":false,"__proto__":{"p":1},"constructor":"c"}'),
  o: { a: { x: '', w: { deep: 1 } }, b: null, k: 'v', 9: [] },
  bare: {},
  observed: {
    composite: { resource: { spec: { size: 2 } } },
    resources: {
      k: {
        connectionDetails: { a: 'aGk=' },
        resource: {
          status: { conditions: [ready, { type: 'a', status: 'False', message: 'm', observedGeneration: 2 }] },
        },
      },
      a: { resource: { status: { conditions: [{ ...ready, reason: 1 }] } } },
    },
  },
  requiredResources: { k: { items }, a: {} },
  extraResources: { a: { items } },
  context: { 'apiextensions.crossplane.io/extra-resources': { k: { items } } },
  credentials: { k: { credentialData: { data: { a: 'aGk=' } } } },
};

const IMPURE =
  /^(rand|shuffle$|uuidv4$|now$|ago$|keys$|values$|date$|dateInZone$|date_in_zone$|htmlDate|durationRound$)/;
export const PURE_FUNCTIONS = [...FUNCTIONS.keys()].filter((name) => !IMPURE.test(name) && !UNSUPPORTED.includes(name));

const words = (text: string): string[] => text.split(/ {2,}|\n\s*/).filter(Boolean);

const STRINGS = words(String.raw`
  ""  "a"  "b"  "k"  "x"  " "  "-"  ","  "l"  "Ready"  "map"  "int"  "é"  "a,b,,c"  "  a b\t\n"  "Ünï çödé ßΣ 😀"  "\xff\x41"
  "12"  "-7"  "010"  "0x1F"  "1.50"  "3.0"  "1e3"  "1_000"  "true"  "NaN"  "99999999999999999999"  "aGk="  "aGk"  "NBUQ===="
  "/a/b/../c.d/"  "a//b.tar.gz"  "HTTPServer_v2 is-on"  "__proto__"  "constructor"  "{\"a\":[1,2.5,null]}"  "a: [1, b]"
  "1.2.3"  "[a-c]+"  "(l+)(o)?"  "$1-$$"  "%s-%d"  "1h30m"  "https://u:p@h.example:80/p?q=1#f"  .s  .empty  .odd  $.m.a.x`);
const INTS = words("0  1  2  3  5  9  -1  -4  2.0  'a'  0x10  (len .s)  (int .n)");
const MAPS = words(`
  .  .m  .o  .m.a  .bare  .absent  dict  (dict "a" 1 "k" nil)  (dict "a" (dict "x" 0 "y" "z") "b" list)  (dict "a" dict "9" false)
  .observed.resources.k  .observed.resources.k.resource  .observed.resources.a  (getComposedResource . "none")`);
const LISTS = words(`
  .l  .none  list  (list 1 2 3)  (list "a" "" nil 0 .n)  (splitList "," "b,a,c")  (until 3)  (concat)  (list (list 1) (list 1))`);
const NUMBERS = words(`
  .n  .zero  .big  .huge  .vast  .f  1.5  -2.5  0.1  1e6  1e21  1e-7  21600000.0  9223372036854775807  -9007199254740993  (index "a" 0)`);
const BOOLS = words('true  false  .yes  .no');
const OTHERS = words(`
  nil  .null  .absent  .absent.x  (.null).x  (split "," "a,b")  (getResourceCondition "Ready" .observed.resources.k)
  (getResourceCondition "a" .observed.resources.k).Status  (semver "v1.2.3-a+b")  (getCredentialData (pick . "credentials") "k").a  (chunk 2 .l)`);
const TIMES = words(
  '(toDate "2006-01-02" "2031-04-05")  (toDate "2006-01-02T15:04:05Z07:00" "1969-12-31T23:09:08.120Z")',
);

const POOLS = {
  string: [STRINGS],
  int: [INTS],
  bool: [BOOLS],
  float64: [['.f', '0.2', '1']],
  map: [MAPS],
  'time.Time': [TIMES],
  any: [STRINGS, STRINGS, INTS, NUMBERS, NUMBERS, MAPS, LISTS, LISTS, BOOLS, OTHERS],
};

const LANGUAGE = words(
  'and  or  not  eq  ne  lt  ge  index  len  print  printf  dict  list  default  toJson  hasKey  kindIs  add  set',
);

/** Seeded random pieces of templates. */
export class Generator {
  constructor(private state: number) {}

  below(bound: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * bound);
  }

  pick<T>(among: readonly T[]): T {
    return among[this.below(among.length)]!;
  }

  several<T>(most: number, make: () => T): T[] {
    return Array.from({ length: this.below(most + 1) }, make);
  }

  /** Up to `most` of the pieces, one after the other. */
  text(pieces: readonly string[], most: number): string {
    return this.several(most, () => this.pick(pieces)).join('');
  }

  leaf(type: keyof typeof POOLS = 'any'): string {
    const leaf = this.pick(this.pick(POOLS[this.below(25) === 0 ? 'any' : type]));
    // As a count, such a number only makes the test slow.
    return type === 'int' && /^(1e6|21600000)/.test(leaf) ? '7' : leaf;
  }

  call(name: string, depth: number): string {
    const { parameters, rest } = FUNCTIONS.get(name)!;
    const types = [...parameters, ...(rest ? this.several(4, () => rest) : [])];
    const args = types.map((type) =>
      depth > 0 && this.below(type === 'any' ? 2 : 6) === 0 ? `(${this.expression(depth - 1)})` : this.leaf(type),
    );
    // A map that comes to hold itself overflows Go's stack, which ends the process.
    if (name === 'set') args[2] = `(deepCopy (list ${args[2]}) | first)`;
    if (/merge/i.test(name)) args.push(...args.splice(1).map((source) => `(deepCopy (list ${source}) | first)`));
    const last = args.at(-1);
    if (last && last !== 'nil' && this.below(4) === 0) return [last, '|', name, ...args.slice(0, -1)].join(' ');
    return [name, ...args].join(' ');
  }

  expression(depth: number): string {
    const call = this.call(this.pick(this.below(2) ? LANGUAGE : PURE_FUNCTIONS), depth);
    return this.below(12) === 0 ? `(${call}).${this.pick(['a', 'a.x', 'k'])}` : call;
  }

  private action(inside: string): string {
    return `${this.pick(['{{', '{{ ', '{{- ', '{{\n'])}${inside}${this.pick(['}}', ' }}', ' -}}', '\r\n-}}'])}`;
  }

  private value(): string {
    if (this.below(6) === 0) return this.expression(0).replace(/(?<=^|[ (])\.(?=\w)/g, '$.');
    return this.pick(
      words(
        '.  .  $a  $b  $a  $b  $.l  $.m  $.o  $.n  $.null  $.absent  $.none  $.s  0  2  "t"  .k  $a.x  ($b).a.x  ($a := $b)',
      ),
    );
  }

  statements(depth: number, inLoop = false): string {
    return this.several(4, () => {
      const kind = this.below(depth > 0 ? 11 : 6);
      if (kind === 0) return this.pick([' ', 'x\n', '\t y ', '}}', '{ ', ' {{/* c\n */}} ', ' {{- /* {{ */ -}} ']);
      if (kind <= 2) return this.action(this.value());
      if (kind === 3) return this.action(`${this.pick(['$a', '$b'])} ${this.pick([':=', '='])} ${this.value()}`);
      if (kind === 4)
        return this.action(this.pick([`template "t" ${this.value()}`, 'template "t"', 'include "t" $a | upper']));
      if (kind === 5) return inLoop ? this.action(this.pick(['break', 'continue'])) : ';';
      const word = this.pick(['if', 'with', 'range', 'range']);
      const declaration = this.pick([
        '',
        '',
        '$a := ',
        '$b = ',
        ...(word === 'range' ? ['$a, $b := ', '$b, $a = '] : []),
      ]);
      const subject =
        word === 'range' && this.below(3) ? this.pick(['$.l', '$.m', '$.none', '3', '$.n']) : this.value();
      const otherwise = this.pick([[], [], ['else'], word === 'range' ? [] : [`else ${word} ${this.value()}`, 'else']]);
      return [
        this.action(`${word} ${declaration}${subject}`) + this.statements(depth - 1, inLoop || word === 'range'),
        ...otherwise.map((head) => this.action(head) + this.statements(depth - 1, inLoop)),
        this.action('end'),
      ].join('');
    }).join('');
  }

  template(): string {
    return `{{ define "t" }}<{{ . }}{{ kindOf $ }}>{{ end }}{{ $a := .m.a }}{{ $b := .o }}${this.statements(3)}{{ $a }}{{ $b }}`;
  }

  /** A slip of the hand: one piece is dropped or put in. */
  damage(template: string): string {
    const at = this.below(template.length);
    const piece = this.pick([
      ...Array.from('()|.$"`\'=:,- 1_\\{}'),
      '',
      '',
      '',
      '{{end}}',
      '{{else}}',
      '{{block "t" 1}}{{end}}',
      'nil',
    ]);
    return template.slice(0, at) + piece + template.slice(piece ? at : at + 1);
  }

  json(pieces: readonly string[], depth: number): unknown {
    const kind = this.below(depth > 0 ? 7 : 3);
    if (kind < 2) return this.text(pieces, 3);
    if (kind === 2) return this.pick([null, true, 0, -3, 1e6, 0.5, 1e-7, 1e30, 1234567.5]);
    if (kind < 5) return this.several(3, () => this.json(pieces, depth - 1));
    const keyPieces = pieces.filter((piece) => !/[\n\r\x85]/.test(piece));
    return Object.fromEntries(this.several(4, () => [this.text(keyPieces, 2), this.json(pieces, depth - 1)]));
  }
}
