import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FUNCTIONS, UNSUPPORTED } from '../../src/gotemplate/functions/index.js';
import { parseTemplate, TemplateError, type ExecuteOptions } from '../../src/gotemplate/index.js';
import { docExample } from '../support/docs.js';
import { ROOT } from '../support/files.js';
import { EXAMPLE_DATA, EXAMPLES, FAILURES } from './examples.js';

const render = (template: string, data: unknown = EXAMPLE_DATA, options?: ExecuteOptions) =>
  parseTemplate(template).execute(data, options);

function failure(template: string): TemplateError {
  try {
    render(template);
  } catch (error) {
    if (error instanceof TemplateError) return error;
    throw error;
  }
  throw new Error('The template ran.');
}

function counter(): () => number {
  let at = 0;
  return () => (at++ * 0.137) % 1;
}

test.each(EXAMPLES)('%s', (template, output) => expect(render(template)).toBe(output));

test.each(FAILURES)('%s fails', (template, kind, message) => {
  expect(failure(template)).toMatchObject({ kind, message: expect.stringContaining(message) });
});

test('`fail` keeps its own words and line, also inside an included template', () => {
  const error = failure('{{ define "t" }}\n\n{{ fail "no region" }}{{ end }}\n{{ include "t" . }}');
  expect(error).toMatchObject({ kind: 'fail', line: 3, reason: 'no region' });
});

describe('options', () => {
  test('missingkey decides what a missing key gives, and the last one counts', () => {
    const run = (...options: string[]) => parseTemplate('{{ .a.b }}', { options }).execute({});
    expect(run('missingkey=error', 'missingkey=default')).toBe('<no value>');
    expect(() => run('missingkey=zero')).toThrow('nil pointer evaluating interface {}.b');
    expect(() => run('missingkey=error')).toThrow('map has no entry for key "a"');
    expect(() => run('missingkey=nil')).toThrow('unrecognized option "missingkey=nil"');
  });

  test('delimiters count only as a pair', () => {
    expect(parseTemplate('[[ 1 -]] {{ 2 }}', { delims: { left: '[[', right: ']]' } }).execute({})).toBe('1{{ 2 }}');
    expect(parseTemplate('[[ 1 }}{{ 2 }}', { delims: { left: '[[' } }).execute({})).toBe('[[ 1 }}2');
  });
});

describe('the data', () => {
  test('takes writes within a run and is unchanged after it, even when it is frozen or shared', () => {
    const tags = Object.freeze({ b: '1', a: '2' });
    const template = parseTemplate(
      '{{ $_ := set .x "c" 3 }}{{ $_ := unset .x "a" }}{{ $_ := merge .y (dict "d" 4) }}{{ toJson . }}',
    );
    const output = '{"x":{"b":"1","c":3},"y":{"a":"2","b":"1","d":4}}';
    expect([1, 2].map(() => template.execute({ x: tags, y: tags }))).toEqual([output, output]);
  });

  test('has no key whose value is undefined', () => {
    expect(render('{{ toJson . }} {{ hasKey . "a" }} {{ empty . }}', { a: undefined })).toBe('{} false true');
  });

  test('is never run as a template', () => {
    expect(render('{{ .a }} {{ printf "%s" .a }}', { a: '{{ fail "%d" }}' })).toBe('{{ fail "%d" }} {{ fail "%d" }}');
  });
});

describe('compiling to JavaScript', () => {
  test.each(['");throw 1;("', '`${a}`', "\\'*/\u2028}", '__proto__', 'constructor'])('leaves %j as text', (text) => {
    const quoted = JSON.stringify(text);
    const template = `{{ define ${quoted} }}{{ toJson . }}{{ end }}{{ template ${quoted} dict ${quoted} ${quoted} }}${text}`;
    const output = render(template);
    expect(output.endsWith(text)).toBe(true);
    expect(Object.entries(JSON.parse(output.slice(0, -text.length)))).toEqual([[text, text]]);
  });

  test('reads no inherited member of the data', () => {
    expect(render('{{ .constructor }} {{ .__proto__ }} {{ .toString }}', { toString: 1 })).toBe(
      '<no value> <no value> 1',
    );
  });

  test('takes the deepest nesting that is allowed, and any number of variables and pipes', () => {
    const deep = `{{ ${'or (not 1) (1 | default ('.repeat(60)}2${'))'.repeat(60)} }}`;
    expect(render(`${'{{ range 1 }}'.repeat(120)}${deep}${'{{ end }}'.repeat(120)}`)).toBe('1');
    expect(render(`{{ ${'or ('.repeat(245)}1${') dict'.repeat(245)} }}`)).toBe('1');
    expect(render(`{{ $x := 0 }}${'{{ $x := add1 $x }}'.repeat(3000)}{{ $x${' | add1'.repeat(3000)} }}`)).toBe('6000');
  });

  test('templates that differ only in their text do not share it', () => {
    expect(['a', 'b'].map((key) => render(`{{ .${key} }}${key}`, { a: 1, b: 2 }))).toEqual(['1a', '2b']);
  });
});

describe('what is remembered between runs', () => {
  test('a read finds its key in maps that were built differently', () => {
    const many = `{{ $c := dict }}{{ range 50 }}{{ $_ := set $c (print .) . }}{{ end }}`;
    const read = '{{ range list (dict "a" 1 "b" 2) (dict "b" 3) $c }}{{ .b }},{{ $_ := set $c "b" 4 }}{{ end }}';
    const again =
      '{{ $_ := unset $c "b" }}{{ $d := deepCopy $c }}{{ range 2 }}{{ $d.e }}{{ $_ := set $d "e" 5 }}{{ end }}';
    expect(render(`${many}${read}${again} {{ $c.e }} {{ len $c }}`)).toBe('2,3,4,<no value>5 <no value> 50');
  });

  test('a function tells apart arguments that are nearly the same', () => {
    const template = parseTemplate('{{ printf "%#v %T" .a .b }}');
    const outputs = () =>
      [
        { a: 1, b: '1' },
        { a: '1', b: 1 },
        { a: 1, b: true },
      ].map((data) => template.execute(data));
    const expected = ['1 string', '"1" int64', '1 bool'];
    expect([outputs(), outputs()]).toEqual([expected, expected]);
  });
});

describe('randomness and the clock', () => {
  test('come from the caller, who is told', () => {
    const used = new Set<string>();
    const output = render(
      '{{ randAlphaNum 8 }} {{ uuidv4 }} {{ now | date "2006-01-02" }}',
      {},
      {
        random: counter(),
        now: () => Date.UTC(2031, 3, 5),
        onImpure: (name) => used.add(name),
      },
    );
    expect(output).toMatch(/^[a-zA-Z\d]{8} [\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12} 2031-04-05$/);
    expect([...used]).toEqual(['randAlphaNum', 'uuidv4', 'now']);
  });

  test('a branch that is not taken uses none', () => {
    expect(render('{{ or "kept" (randAlphaNum 8) }}', {}, { onImpure: expect.unreachable })).toBe('kept');
  });

  test('one seed gives one output, on the first run of a template that writes too', () => {
    const template = parseTemplate('{{ randAlpha 4 }}{{ $_ := set . "a" 1 }}{{ randAlpha 4 }}');
    expect(template.execute({}, { random: counter() })).toBe(template.execute({}, { random: counter() }));
  });

  test('the order of `keys` follows the seed, as it varies in Go', () => {
    const orders = [0, 0.9].map((draw) => render('{{ keys .spec.tags }}', EXAMPLE_DATA, { random: () => draw }));
    expect(orders).toEqual(['[b a]', '[a b]']);
  });
});

describe('onMissingKey', () => {
  test.each([
    ['{{ .spec.teir }}', 'teir'],
    ['{{ (((.spec).status).atProvider).teir }}', 'status.atProvider.teir'],
    ['{{ $s := .spec.status }}{{ $p := $s.atProvider }}{{ .spec.name }}{{ $p.teir }}', 'status.atProvider.teir'],
    ['{{ (index .spec "a-b").c }}', 'a-b.c'],
    ['{{ (or .spec.a dict).teir }}', 'a.teir'],
    ['{{ $x := .spec.a.b }}{{ .spec.c }}{{ (or $x dict).teir }}', 'a.b.teir'],
    ['{{ $x := or .spec.a (dict) }}{{ $y := or $x.b dict }}{{ .spec.c }}{{ get $y "teir" }}', 'a.b.teir'],
    ['{{ (default dict .spec.a).teir }}', 'a.teir'],
    ['{{ (.spec.a | default dict).teir }}', 'a.teir'],
    ['{{ (get .spec "a" | default dict).teir }}', 'a.teir'],
    ['{{ (dig "a" "b" dict .spec).teir }}', 'a.b.teir'],
    ['{{ .spec.a }}{{ (or .spec.nothing dict).teir }}{{ (or (first list) dict).teir }}', 'a'],
    ['{{ $none := dict }}{{ $x := or .spec.a $none }}{{ $none.teir }}', 'a'],
    ['{{ $x := .spec.a }}{{ $x = "" }}{{ (or $x dict).teir }}', 'a'],
    ['{{ get .spec "a" }}', 'a'],
    ['{{ hasKey .spec "a" }}', 'a'],
    ['{{ dig "a" "b" "" .spec }}', 'a.b'],
    ['{{ $_ := set .spec "b" 1 }}{{ .spec.a }}', 'a'],
    ['{{ (deepCopy .).spec.a }}', 'a'],
    ['{{ .spec.name }}{{ .spec.nothing }}{{ (dict).a }}', undefined],
    ['{{ .spec.a }}{{ $x := first list }}{{ $x.b }}{{ (first list).c }}', 'a'],
    ['{{ $x := and (not .spec.a) (first list) }}{{ $x.b }}', 'a'],
    ['{{ $x := .spec.a }}{{ $x = .spec.nothing }}{{ $x.b }}', 'a'],
  ])('%s', (template, path) => {
    const reads: [object, string][] = [];
    const onMissingKey = (map: object, key: string, below: readonly string[]) =>
      reads.push([map, [key, ...below].join('.')]);
    expect(render(template, EXAMPLE_DATA, { onMissingKey })).toBe(render(template));
    expect(reads.at(-1)?.[1]).toBe(path);
    expect(reads.every(([map]) => map === EXAMPLE_DATA.spec)).toBe(true);
  });
});

describe('what is not supported', () => {
  test.each(UNSUPPORTED)('%s is refused by name when it is called', (name) => {
    expect(render(`{{ if false }}{{ ${name} }}{{ end }}ran`)).toBe('ran');
    expect(failure(`{{ ${name} "a" }}`)).toMatchObject({ kind: 'unsupported', reason: expect.stringContaining(name) });
  });

  test('is not swallowed by a function that swallows errors', () => {
    expect(failure('{{ toDate "Jan 2" "Feb 3" }}').kind).toBe('unsupported');
  });
});

const doubling = (start: string, step: string, use = '') =>
  `{{ $x := ${start} }}{{ range 60 }}{{ $x = ${step} }}{{ end }}${use}`;

test.each([
  ['{{ range 9999999999 }}{{ $_ := and 0 1 2 3 4 5 6 7 8 9 }}{{ end }}', '20,000,000 steps'],
  ['{{ $l := until 1000 }}{{ range $l }}{{ range $l }}{{ $_ := rest $l }}{{ end }}{{ end }}', 'steps'],
  ['{{ define "t" }}{{ template "t" }}{{ end }}{{ template "t" }}', '500 nested template calls'],
  ['{{ define "t" }}{{ include "t" . }}{{ end }}{{ include "t" . }}', '500 nested template calls'],
  ['{{ $s := repeat 1000000 "a" }}{{ range 100 }}{{ $s }}{{ end }}', '16,777,216 characters'],
  ['{{ $s := repeat 1000000 "a" }}{{ range 100000 }}{{ $_ := sha1sum $s }}{{ end }}', 'steps'],
  ['{{ regexReplaceAll "a*b|a" (repeat 1000000 "b") "x" }}', 'steps'],
  ['{{ snakecase (repeat 1000000 "aB") }}', 'steps'],
  ['{{ until 2000000000 }}', '1,000,000 items'],
  ['{{ seq 2000000000 }}', 'items'],
  ['{{ randAlpha 2000000000 }}', 'items'],
  ['{{ repeat 2000000000 "a" }}', 'characters'],
  ['{{ indent 2000000000 "a" }}', 'characters'],
  [doubling('"a"', 'print $x $x'), 'characters'],
  [doubling('"aa"', 'replace "a" $x $x'), 'characters'],
  [doubling('list 1', 'concat $x $x'), 'items'],
  ...['toJson', 'toYaml', 'print', 'deepCopy'].map((name) => [
    doubling('1', 'list $x $x', `{{ ${name} $x }}`),
    'limit',
  ]),
  ['{{ $d := dict }}{{ set $d "self" $d }}', 'nest too deeply'],
  [`{{ ${'('.repeat(100_000)} }}`, '250 levels of nesting'],
  ['{{ if 1 }}'.repeat(1000), '250 levels of nesting'],
  [`{{ list ${'1 '.repeat(30_001)}}}`, '30,000 arguments'],
  [' '.repeat(5_000_000), 'characters in a template'],
])('runaway %# meets a limit', (template, message) => {
  expect(failure(template!)).toMatchObject({ kind: 'limit', message: expect.stringContaining(message!) });
});

describe('docs/reference/compatibility.md', () => {
  test('its example prints what it says', () => {
    const data = JSON.parse(docExample('reference/compatibility.md', 'request'));
    expect(render(docExample('reference/compatibility.md', 'template'), data)).toBe(
      docExample('reference/compatibility.md', 'output'),
    );
  });

  test('names every function', () => {
    const page = readFileSync(join(ROOT, 'docs/reference/compatibility.md'), 'utf8');
    const names = [...FUNCTIONS.keys()].filter((name) => !/^must[A-Z]|_|^trimall$/.test(name));
    expect(names.filter((name) => !new RegExp(`[\` ]${name}[\` ]`).test(page))).toEqual([]);
  });
});
