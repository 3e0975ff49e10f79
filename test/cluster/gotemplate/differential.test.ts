import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FUNCTIONS } from '../../../src/gotemplate/functions/index.js';
import { EXAMPLES, EXAMPLE_DATA, FAILURES } from '../../gotemplate/examples.js';
import type { TemplateJob } from '../support/function.js';
import { ROOT } from '../../support/files.js';
import { realFunction } from '../support/real-function.js';
import { expectSameAsGo } from './compare.js';
import { Generator, PURE_FUNCTIONS, REQUEST } from './generate.js';
import { SCALE, SEED } from '../../support/random.js';

/** Prints the type and the value of an expression, and what it did to the data. */
const probe = (expression: string): string =>
  `{{ $r := ${expression} }}{{ typeOf $r }} {{ $r }} {{ toJson $r }} {{ list .m .o .bare | toJson | adler32sum }}`;

/** At least `share` of the cases must print, so that agreement is not only agreement to fail. */
function holds(count: number, share: number, make: (random: Generator) => string | TemplateJob) {
  const random = new Generator(SEED);
  const jobs = Array.from({ length: count * SCALE }, () => make(random)).map((job) =>
    typeof job === 'string' ? { template: job, request: REQUEST } : job,
  );
  const { printed, refused } = expectSameAsGo(jobs);
  expect(printed / jobs.length).toBeGreaterThanOrEqual(share);
  expect(refused / jobs.length).toBeLessThan(0.1);
}

/** The function cannot list its helpers, so their names come from the source that it was built from. */
function quotedKeysInSource(): string[] {
  const cwd = join(ROOT, 'test/control-plane/programs/function-go-templating');
  const env = { ...process.env, GOTOOLCHAIN: 'auto' };
  return [
    ['github.com/Masterminds/sprig/v3', 'functions.go'],
    ['github.com/crossplane-contrib/function-go-templating', 'function_maps.go'],
  ].flatMap(([module, file]) => {
    const { Dir } = JSON.parse(
      execFileSync('go', ['mod', 'download', '-json', module!], { cwd, env, encoding: 'utf8' }),
    );
    return readFileSync(join(Dir, file!), 'utf8').match(/(?<=^\s+")\w+(?=":)/gm) ?? [];
  });
}

const literal = (text: string): string => JSON.stringify(text);

describe('the interpreter and the real function agree', () => {
  test('on which functions exist', () => {
    const candidates = new Set([...FUNCTIONS.keys(), ...quotedKeysInSource()]);
    const exists = (name: string) =>
      realFunction.print({ template: `{{ if false }}{{ ${name} }}{{ end }}` }).output === '';
    expect(candidates).toContain('expandenv');
    expect([...candidates].filter(exists).sort()).toEqual([...FUNCTIONS.keys()].sort());
  });

  test('on the examples of the unit tests', () => {
    const jobs = [...EXAMPLES, ...FAILURES].map(([template]) => ({ template, request: EXAMPLE_DATA }));
    expect(expectSameAsGo(jobs)).toEqual({ printed: EXAMPLES.length, failed: FAILURES.length, refused: 0 });
  });

  test('on every function', () => {
    let at = 0;
    holds(PURE_FUNCTIONS.length * 40, 0.55, (random) =>
      probe(random.call(PURE_FUNCTIONS[at++ % PURE_FUNCTIONS.length]!, 0)),
    );
  });

  test('on random expression trees', () => holds(4000, 0.4, (random) => probe(random.expression(3))));

  test('on random templates, under each missingkey option', () =>
    holds(3000, 0.4, (random) => ({
      template: random.template(),
      request: REQUEST,
      options: random.pick([[], ['missingkey=default'], ['missingkey=zero'], ['missingkey=error']]),
    })));

  test('on damaged templates', () => holds(3000, 0.1, (random) => random.damage(random.template())));

  test('on other delimiters', () =>
    holds(300, 0.4, (random) => ({
      template: random.template().replaceAll('{{', '[%').replaceAll('}}', '%]'),
      request: REQUEST,
      delims: { left: '[%', right: '%]' },
    })));

  test('on number literals and conversions', () =>
    holds(2000, 0.5, (random) => {
      const text = random.text([...Array.from('00112789.._+-exXobpEf'), '00000000000'], 5);
      return probe(random.pick([text, `int "${text}"`, `float64 "${text}"`, `atoi "${text}"`, `fromYaml "${text}"`]));
    }));

  test('on printf', () =>
    holds(4000, 0.8, (random) => {
      const directive = (): string =>
        `%${random.text(Array.from('+-0 +-0 #'), 2)}${random.pick(['', '', '', '7', '12', '*', '[1]', '[2]'])}` +
        `${random.pick(['', '', '', '.', '.0', '.2', '.17', '.*'])}${random.pick([...Array.from('vvvsssdddqfffeEgGxXobcUtT%z'), ''])}`;
      const args = random.several(3, () => random.leaf());
      return `{{ printf "${random.several(2, directive).join('é')}" ${args.join(' ')} }}`;
    }));

  test('on merges', () =>
    holds(1500, 0.9, (random) => {
      const map = () => Object.fromEntries(['a', 'b', ''].map((key) => [key, random.json(['a', 'b'], 2)]));
      const name = random.pick(['merge', 'mergeOverwrite']);
      return { template: `{{ ${name} .a .b .c | toJson }} {{ toJson . }}`, request: { a: map(), b: map(), c: map() } };
    }));

  test('on maps that grow, shrink and are copied', () =>
    holds(300, 1, (random) => {
      const step = (): string => {
        const map = random.pick(['$a', '$b']);
        const key = random.pick(['"a"', '"b"', '"7"', '(print .)', '(mul . 7 | print)']);
        return random.pick([
          `{{ $_ := set ${map} ${key} . }}`,
          `{{ $_ := set ${map} ${key} . }}`,
          `{{ $_ := unset ${map} ${key} }}`,
          `{{ ${map}.a }}{{ ${map}.b }}{{ len ${map} }}`,
          `{{ if eq . ${random.below(50)} }}{{ ${map} = ${random.pick(['deepCopy $a', '$a', 'dict "b" 1', 'dict'])} }}{{ end }}`,
          `{{ if eq . ${random.below(50)} }}{{ range $k, $v := ${map} }}{{ $_ := set $a (print $k "x") 0 }}{{ $v }}{{ end }}{{ end }}`,
        ]);
      };
      return `{{ $a := dict "a" 0 }}{{ $b := .o }}{{ range 50 }}${random.several(9, step).join('')}{{ end }}{{ toJson (list $a $b) }}`;
    }));

  test('on YAML and JSON', () => {
    const pieces = [
      ...Array.from('aZ_09 \n\n:#-?\'"\\<é😀\t\r\x7f\x85\ufeff~.'),
      '10',
      'no',
      'null',
      '1e3',
      '2031-04-05',
      '1:30',
      '---',
      'word '.repeat(27),
    ];
    const templates = [
      'toYaml .v',
      'toYaml .v',
      'toPrettyJson .v',
      'toRawJson .v',
      'toJson .v | fromJson',
      'toYaml .v | fromYaml | toJson',
    ];
    holds(3000, 0.9, (random) => ({
      template: `{{ ${random.pick(templates)} }}`,
      request: { v: random.json(pieces, 4) },
    }));
  });

  test('on regular expressions', () =>
    holds(3000, 0.5, (random) => {
      const pieces = [
        ...Array.from('ab-.^$*+?|é'),
        '[^a-z0-9]',
        '[-a]',
        '(a)',
        '(?P<x>b*)',
        '\\d',
        '\\b',
        '(?i)',
        '{2}',
        '[[:alpha:]]',
      ];
      const [pattern, text] = [random.text(pieces, 3), random.text(Array.from('aabB1- é😀\n'), 7)].map(literal);
      const replacement = literal(random.text(['$1', '${x}', '$0', '$', '-', '1', 'x'], 3));
      const name = random.pick(['regexMatch', 'regexFind', 'regexFindAll', 'regexSplit', 'regexReplaceAll']);
      const third = name === 'regexReplaceAll' ? replacement : /All|Split/.test(name) ? random.below(5) - 1 : '';
      return `{{ ${name} ${pattern} ${text} ${third} | toJson }}`;
    }));

  test('on words, paths and base64', () =>
    holds(4000, 0.9, (random) => {
      const [names, pieces] = random.pick([
        [
          ['snakecase', 'kebabcase', 'camelcase', 'title', 'initials', 'wrap 4', 'wrapWith 3 "|"', 'abbrevboth 6 8'],
          [...Array.from('abAB12_- .+'), 'word'],
        ],
        [
          ['base', 'dir', 'clean', 'ext'],
          [...Array.from('a/./'), '..'],
        ],
        [['b64dec'], [...Array.from('aGk=\n=!'), 'aGkh']],
      ]);
      return `{{ ${random.pick(names!)} ${literal(random.text(pieces!, 8))} }}`;
    }));

  test('on versions', () =>
    holds(2000, 0.7, (random) => {
      const version = (parts: string): string =>
        [0, ...random.several(2, () => 0)].map(() => random.pick(Array.from(parts))).join('.') +
        random.pick(['', '', '', '', '-0', '-a.2', '-a.10', '+b']);
      const one = (): string => random.pick(['', '=', '!=', '>', '>= ', '<', '<=', '~', '^', '=>']) + version('00112x');
      const constraint = random.pick([
        one(),
        one(),
        `${one()}, ${one()}`,
        `${one()} || ${one()}`,
        `${version('012')} - ${version('12')}`,
      ]);
      return `{{ semverCompare "${constraint}" "${version('012')}" }}`;
    }));

  test('on dates', () =>
    holds(600, 0.9, (random) => {
      const parts =
        '2006 06 01 1 Jan January 02 2 _2 002 Mon Monday 15 03 3 04 4 05 5 PM pm MST Z07:00 -0700 .000 .999 T - :';
      const time = random.pick([
        random.below(4e9),
        `(toDate "2006-01-02" "2031-04-05" | dateModify "-${random.below(9999)}.25s")`,
      ]);
      return `{{ date "${random.text(parts.split(' '), 5)}" ${time} }} {{ durationRound "${random.below(99999)}m" }}`;
    }));
});
