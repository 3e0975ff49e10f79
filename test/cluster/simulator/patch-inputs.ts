// Random calls of function-patch-and-transform: every type of patch and transform, on odd values, and with mistakes.
import { pick, seeded, type Random } from '../../analysis/mutation/mutations.js';

const TEXTS = [
  [
    '',
    'a',
    'small',
    'large',
    'Straße ÄÖ ǆ İ',
    '日本語',
    '😀x',
    '<a&b>"\\',
    'a-b-c',
    'x\ny',
    '__proto__',
    'constructor',
  ],
  ['1', '0', '-7', '+7', '007', '1.5', '1e3', '1_000', '0x1p-2', '9223372036854775807', '9223372036854775808'],
  ['true', 'T', 'FALSE', 'yes', 'NaN', '-Inf', '.5', '5.', '-0', '1e400'],
  ['10Gi', '1.5Gi', '100m', '0.3', '1k', '2E', '12e-2', '3Ti', '100Pi', '9Ei', '1n', '0.1n', '1 Gi', 'Gi', '-250u'],
  ['aGk=', 'aGk', 'aG\nk=', '/w==', 'w6k=', '====', 'aGk=aGk=', 'arn:aws:iam::123:role/x'],
  ['{"b":1,"a":[2.5,null,1000000]}', '[1,"a",{"b":2}]', 'null', '{}', '[]', '{"a":', '"a"'],
].flat();
const NUMBERS = [0, 1, -1, 2, 3, 20, 65, 1.5, -2.5, 0.00001, 1024, 1e6, 123456789, 2 ** 53, 1e19, 1e21, 1.5e300];
const KEYS = ['a', 'b', 'c', 'a.b/c'];
const FORMATS = [
  ['%s', '%v', '%d', '%q', '%t', '%T', '%f', '%.0f', '%.2f', '%5.1f', '%e', '%g', '%03d', '%+d', '%5s|', '%-5s|'],
  ['%.3s', '%o', '%c', '%+v', '%[1]s-%[1]v', '%[2]v-%[1]v', '%s-%s', '%v/%v/%v', '%d:%s', 'plain', '100%', '%%%v'],
  ['%!', '%z', '%x', '%X', '%b', '%#v', '%08.3f', '% d', '%*d', '%U'],
].flat();
const PATTERNS = [
  ['^a', 'a$', '.*', '', '(\\d+)', '(\\w+)-(\\w+)', '(?i)LARGE', '^(a)|(s)', '[[:upper:]]+', '(?P<n>.)(.)?'],
  ['arn:aws:iam::(\\d+):.*', '\\pL+', '(?s)x.y'],
].flat();
const POLICIES = [
  ['Replace', 'MergeObjects', 'MergeObjectsAppendArrays', 'ForceMergeObjects', 'ForceMergeObjectsAppendArrays'],
  ['MergeObject', 'AppendArray'],
].flat();
const CONVERSIONS = 'ToUpper ToLower ToJson ToBase64 FromBase64 ToSha1 ToSha256 ToSha512 ToAdler32'.split(' ');
const TYPES = ['string', 'bool', 'int', 'int64', 'float64', 'object', 'array'];
const BAD_PATHS = ['a..b', '.a', 'a.', 'a[', 'a]', 'a[]', 'a.[0]', 'a[[0]]', 'spec.a[1025]', 'spec.a[4294967296]'];
const ENVIRONMENT = 'apiextensions.crossplane.io/environment';
const RESOURCE_PATCHES = ['Composite', 'Environment'].flatMap((end) => [
  `From${end}FieldPath`,
  `To${end}FieldPath`,
  `CombineFrom${end}`,
  `CombineTo${end}`,
]);

export class Inputs {
  readonly #random: Random;

  constructor(seed: number) {
    this.#random = seeded(seed);
  }

  /** One value through a few transforms. */
  transformCall(): any {
    const transforms: any[] = this.#some(this.#chance(50) ? 1 : 3, () => this.#transform());
    const patch = { fromFieldPath: 'spec.a', toFieldPath: 'spec.out', transforms };
    const combine = {
      strategy: 'string',
      variables: [{ fromFieldPath: 'spec.a' }, { fromFieldPath: 'spec.b' }],
      string: { fmt: this.#pick(FORMATS) },
    };
    const patches = [this.#chance(15) ? { ...patch, type: 'CombineFromComposite', combine } : patch];
    const spec = { a: this.#chance(60) ? this.#valueFor(transforms[0]) : this.#value(2), b: this.#scalar() };
    return this.#call({ resources: [{ name: 'one', base: thing({}), patches }] }, spec);
  }

  /** One value written over another, under each policy. */
  mergeCall(): any {
    const toFieldPath = this.#chance(60) ? 'spec.a' : this.#path('spec', true);
    const patches = [{ fromFieldPath: 'spec.a', toFieldPath, policy: { toFieldPath: this.#pick(POLICIES) } }];
    const shaped = this.#pick([() => this.#map(2), () => this.#map(2), () => this.#list(2), () => this.#value(2)]);
    return this.#call({ resources: [{ name: 'one', base: thing({ a: shaped() }), patches }] }, { a: shaped() });
  }

  /** Several resources, some of which exist or come from an earlier step, with an environment and connection details. */
  stepCall(): any {
    const names = ['one', 'two', 'three'];
    const each = (percent: number, make: (name: string) => unknown) =>
      Object.fromEntries(names.filter(() => this.#chance(percent)).map((name) => [name, make(name)]));
    const earlier = each(30, () => ({ resource: thing(this.#fields()), ...this.#maybe(50, { ready: 'READY_TRUE' }) }));
    const resources = this.#some(3, () => this.#pick(names)).map((name) => ({
      name,
      ...this.#maybe(name in earlier ? 50 : 99, { base: this.#base() }),
      patches: this.#some(3, () =>
        this.#chance(10) ? { type: 'PatchSet', patchSetName: 'common' } : this.#patch(RESOURCE_PATCHES),
      ),
      ...this.#maybe(50, { readinessChecks: this.#some(2, () => this.#readinessCheck()) }),
      ...this.#maybe(40, { connectionDetails: this.#some(3, () => this.#connectionDetail()) }),
    }));
    const secretPatch = () => ({
      ...this.#patch(['FromCompositeFieldPath', 'CombineFromComposite']),
      toFieldPath: this.#pick(['name', 'namespace']),
    });
    const input = {
      resources,
      patchSets: [{ name: 'common', patches: this.#some(2, () => this.#patch(RESOURCE_PATCHES)) }],
      ...this.#maybe(40, { environment: { patches: this.#some(2, () => this.#patch(RESOURCE_PATCHES.slice(0, 6))) } }),
      ...this.#maybe(30, {
        writeConnectionSecretToRef: {
          ...this.#maybe(50, { name: 'given' }),
          ...this.#maybe(50, { namespace: 'elsewhere' }),
          ...this.#maybe(50, { patches: this.#some(2, secretPatch) }),
        },
      }),
      ...this.#maybe(10, { ttl: this.#pick(['90s', '1h2.5m', '0', '5', 'soon']) }),
    };
    const spec = {
      ...this.#fields(),
      ...this.#maybe(50, { crossplane: {} }),
      ...this.#maybe(20, { writeConnectionSecretToRef: { name: 'own', ...this.#maybe(50, { namespace: 'there' }) } }),
    };
    const call = this.#call(input, spec);
    call.observed.resources = each(65, (name) => this.#observed(name));
    const composite = {
      resource: this.#maybe(70, { status: this.#fields() }),
      ...this.#maybe(30, { ready: this.#pick(['READY_TRUE', 'READY_FALSE']) }),
      ...this.#maybe(30, { connectionDetails: { earlier: 'eA==' } }),
    };
    call.desired = { resources: earlier, ...this.#maybe(40, { composite }) };
    call.context = {
      other: 1,
      ...this.#maybe(70, { [ENVIRONMENT]: { spec: this.#fields(), status: this.#fields() } }),
    };
    return call;
  }

  /** A valid input with one field removed, emptied, misspelt or of another type. */
  mistakenCall(): any {
    const call = this.#chance(50) ? this.stepCall() : this.transformCall();
    const places: [parent: any, key: string][] = [];
    const visit = (node: any): void => {
      for (const key of typeof node === 'object' && node ? Object.keys(node) : []) {
        // The function crashes without the condition to match, and checks the Secret's patches only when it needs them.
        if (key === 'matchCondition' || key === 'writeConnectionSecretToRef') continue;
        if (!Array.isArray(node)) places.push([node, key]);
        if (!['base', 'map', 'result', 'fallbackValue'].includes(key)) visit(node[key]);
      }
    };
    visit(call.input);
    const [parent, key] = this.#pick(
      places.filter(([owner, name]) => owner !== call.input || !/^(apiV|kind)/.test(name)),
    );
    const mistake = this.#random(5);
    if (mistake === 0) parent[key.toUpperCase()] = parent[key];
    else if (mistake === 1) delete parent[key];
    else parent[key] = this.#pick([null, '', 'wrong', 2, 2.5, true, [], {}]);
    return call;
  }

  #valueFor({ math, string, convert }: any): unknown {
    if (math) return this.#pick(NUMBERS);
    if (string?.join) return this.#list(1);
    if (convert?.format === 'json') return this.#pick(TEXTS.slice(-7));
    if (convert?.format === 'quantity' && this.#chance(50)) {
      const fraction = this.#chance(50) ? `.${this.#random(10 ** this.#random(11))}` : '';
      return `${this.#random(10 ** this.#random(10))}${fraction}${this.#pick(['', 'n', 'm', 'k', 'G', 'E', 'Ki', 'Gi', 'Pi', 'e2', 'E-4'])}`;
    }
    return this.#scalar();
  }

  #call(input: object, spec: object): any {
    const metadata = { name: 'places', ...this.#maybe(70, { namespace: 'maps' }), labels: { 'a.b/c': 'label' } };
    const resource = { apiVersion: 'example.org/v1', kind: 'App', metadata, spec, status: this.#fields() };
    return {
      input: { apiVersion: 'pt.fn.crossplane.io/v1beta1', kind: 'Resources', ...input },
      observed: { composite: { resource } },
    };
  }

  #base(): object {
    return {
      ...thing(this.#fields()),
      ...this.#maybe(30, { metadata: this.#chance(90) ? { name: 'stated', namespace: 'stated' } : null }),
    };
  }

  #observed(name: string): object {
    const conditions = ['Ready', 'Healthy']
      .filter(() => this.#chance(70))
      .map((type) => ({ type, status: this.#pick(['True', 'True', 'False']), reason: 'Test' }));
    const metadata = { name: `live-${name}`, ...this.#maybe(50, { namespace: 'live' }) };
    return {
      resource: { ...thing(this.#fields()), metadata, status: { ...this.#fields(), conditions } },
      ...this.#maybe(60, { connectionDetails: { a: 'c2VjcmV0', b: '/w==', c: '' } }),
    };
  }

  #patch(types: readonly string[]): object {
    const type = this.#pick(types);
    const source = () => ({ fromFieldPath: this.#path(this.#pick(['spec', 'status'])) });
    const combines = type.startsWith('Combine');
    const policy = {
      ...this.#maybe(50, { fromFieldPath: this.#pick(['Required', 'Optional']) }),
      ...this.#maybe(50, { toFieldPath: this.#pick(POLICIES) }),
    };
    const root = /ToComposite/.test(type) ? 'status' : this.#pick(['spec', 'status']);
    return {
      ...this.#maybe(type === 'FromCompositeFieldPath' ? 50 : 100, { type }),
      ...(combines
        ? { combine: { strategy: 'string', variables: this.#some(2, source), string: { fmt: '%v-%d' } } }
        : source()),
      ...this.#maybe(combines ? 100 : 90, { toFieldPath: this.#chance(60) ? `${root}.out` : this.#path(root, true) }),
      ...this.#maybe(20, { transforms: [{ type: 'string', string: { type: 'Format', fmt: '%d' } }] }),
      ...this.#maybe(3, { transforms: [this.#transform()] }),
      ...this.#maybe(40, { policy }),
    };
  }

  #path(root: string, hasWildcards = false): string {
    if (this.#chance(1)) return this.#pick(BAD_PATHS);
    const steps = [
      '.a',
      '.b',
      '[c]',
      '[a.b/c]',
      '["a"]',
      '.0',
      '[0]',
      '[1]',
      '[3]',
      ...(hasWildcards ? ['[*]', '[*]'] : []),
    ];
    const below = this.#chance(hasWildcards ? 40 : 10) ? this.#some(2, () => this.#pick(steps)) : [];
    return `${root}${this.#pick(steps.slice(0, 4))}${below.join('')}`;
  }

  #transform(): object {
    const type = this.#pick(['map', 'match', 'math', 'string', 'string', 'string', 'convert', 'convert']);
    return { type, [type]: this.#settings(type) };
  }

  #settings(type: string): object {
    if (type === 'map')
      return Object.fromEntries(TEXTS.filter(() => this.#chance(80)).map((key) => [key, this.#value(1)]));
    if (type === 'match') {
      const pattern = () => ({
        ...(this.#chance(50)
          ? { type: 'literal', literal: this.#pick(TEXTS) }
          : { type: 'regexp', regexp: this.#regexp() }),
        ...this.#maybe(90, { result: this.#value(1) }),
      });
      return {
        patterns: this.#some(3, pattern),
        ...this.#maybe(40, { fallbackValue: this.#value(1) }),
        ...this.#maybe(50, { fallbackTo: this.#pick(['Input', 'Value']) }),
      };
    }
    if (type === 'math') {
      const operand = this.#pick([0, 1, -3, 2, 10, 1024, 2 ** 40]);
      return {
        type: this.#pick(['Multiply', 'ClampMin', 'ClampMax']),
        multiply: operand,
        clampMin: operand,
        clampMax: operand,
      };
    }
    if (type === 'convert') {
      const toType = this.#pick(TYPES);
      const likely = toType === 'float64' ? 'quantity' : /object|array/.test(toType) ? 'json' : 'none';
      return { toType, ...this.#maybe(70, { format: this.#chance(90) ? likely : this.#pick(['json', 'quantity']) }) };
    }
    const part = () => this.#pick(['', 'a', '-', 'a-', ', ', '1', 'é', '$&']);
    return this.#pick([
      { type: 'Format', fmt: this.#pick(FORMATS) },
      { type: 'Format', fmt: this.#pick(FORMATS) },
      { type: 'Convert', convert: this.#pick(CONVERSIONS) },
      { type: 'Convert', convert: this.#pick(CONVERSIONS) },
      { type: this.#pick(['TrimPrefix', 'TrimSuffix']), trim: part() },
      { type: 'Regexp', regexp: { match: this.#regexp(), ...this.#maybe(60, { group: this.#random(4) }) } },
      { type: 'Join', join: { separator: part() } },
      { type: 'Replace', replace: { search: part(), replace: part() } },
    ]);
  }

  #regexp(): string {
    return this.#chance(3) ? this.#pick(['(', '(?=a)', '\\1']) : this.#pick(PATTERNS);
  }

  #readinessCheck(): object {
    const fieldPath = this.#path('status');
    const matchCondition = { type: this.#pick(['Ready', 'Healthy']), status: this.#pick(['True', 'False', 'Unknown']) };
    return this.#pick([
      { type: this.#pick(['None', 'NonEmpty', 'MatchTrue', 'MatchFalse']), fieldPath },
      { type: 'MatchString', fieldPath, matchString: this.#pick(['', 'a']) },
      { type: 'MatchInteger', fieldPath, matchInteger: this.#random(2) },
      { type: 'MatchCondition', matchCondition },
    ]);
  }

  #connectionDetail(): object {
    const source = this.#pick([
      { type: 'FromValue', value: this.#pick(TEXTS) },
      { type: 'FromConnectionSecretKey', fromConnectionSecretKey: this.#pick(KEYS) },
      { type: 'FromFieldPath', fromFieldPath: this.#path('status') },
    ]);
    return { name: this.#pick(['host', 'port', 'earlier']), ...source };
  }

  #fields(): object {
    return Object.fromEntries(KEYS.filter(() => this.#chance(75)).map((key) => [key, this.#value(2)]));
  }

  #scalar(): unknown {
    return this.#pick([this.#pick(TEXTS), this.#pick(TEXTS), this.#pick(TEXTS), this.#pick(NUMBERS), this.#chance(50)]);
  }

  #value(depth: number): unknown {
    if (depth > 0 && this.#chance(50)) return this.#chance(50) ? this.#map(depth - 1) : this.#list(depth - 1);
    return this.#chance(70) ? this.#pick([null, '', 0, 1, 1, false, true, 'a']) : this.#scalar();
  }

  #map(depth: number): object {
    return Object.fromEntries(KEYS.filter(() => this.#chance(50)).map((key) => [key, this.#value(depth)]));
  }

  #list(depth: number): unknown[] {
    return Array.from({ length: this.#random(4) }, () => this.#value(depth));
  }

  #some<T>(most: number, make: () => T): T[] {
    return Array.from({ length: 1 + this.#random(most) }, make);
  }

  #maybe(percent: number, fields: object): object {
    return this.#chance(percent) ? fields : {};
  }

  #chance(percent: number): boolean {
    return this.#random(100) < percent;
  }

  #pick<T>(items: readonly T[]): T {
    return pick(this.#random, items);
  }
}

function thing(spec: object): object {
  return { apiVersion: 'example.org/v1', kind: 'Thing', spec };
}
