import { Ajv } from 'ajv';
import { describe, expect, it } from 'vitest';
import { describeClasses, orderRule } from '../../../src/core/model/classes.js';
import { catalog, composed, composition, xrd } from './fixtures.js';

const size = {
  type: 'string',
  enum: ['small', 'large'],
  description: describeClasses({
    description: 'How busy it is.',
    classes: [
      { name: 'small', meaning: 'A trickle.' },
      { name: 'large', meaning: 'A flood.' },
    ],
  }),
  'x-kubernetes-validations': [{ rule: orderRule(['small', 'large']) }],
};
const SPEC = {
  required: ['size', 'days'],
  properties: {
    size,
    days: { type: 'integer', default: 7, minimum: 0, exclusiveMinimum: true, maximum: 30 },
    readers: { type: 'array', maxItems: 40, items: { type: 'string', pattern: '^(a|\\d)+$' } },
  },
};

describe("a product's page", () => {
  it('says what the classes mean, and gives fields, connection keys and protection', async () => {
    const annotations = { 'airframe/connection-keys': 'url,token', 'airframe/protected-when': '{"size":["large"]}' };
    const page = (await catalog(xrd(SPEC, { annotations }))).files['queue.md']!;
    for (const line of [
      'spec:\n  size: small\n',
      '| `large` | A flood. |',
      '| `size` | `small`, `large` | **required** | How busy it is. | Can only move on: `small` → `large`. |',
      '| `days` | integer | `7` |  | More than 0. At most 30. |',
      '| `readers` | list of string |  |  | Entries: at most 40. Each entry: Matches `^(a\\|\\d)+$`. |',
      '`NAME-queue-connection`, named after the request, has the keys `url`, `token`.',
      'protected while `size` is `large`',
    ]) {
      expect(page).toContain(line);
    }
  });

  it("keeps users' text as text", async () => {
    const hostile = '# <script>x</script> | [a](b) `c`\n\n- *d* &amp;';
    const escaped = '\\# &lt;script&gt;x&lt;/script&gt; \\| \\[a\\](b) \\`c\\` - \\*d\\* &amp;amp;';
    const properties = { 'a|`b': { type: 'string', description: hostile, enum: ['```', 'x'], default: '```' } };
    const { files } = await catalog(xrd({ properties }, { root: { description: hostile } }));
    const row = files['queue.md']!.split('\n').find((line) => line.includes(escaped))!;
    expect(row.split(/(?<!\\)\|/)).toHaveLength(7);
    expect(files['queue.md']).toContain('\n````yaml\n');
    expect(files['README.md']! + files['queue.md']).not.toContain('<script');
  });

  it('warns when no request can be valid', async () => {
    const { stderr, files } = await catalog(xrd({ 'x-kubernetes-validations': [{ rule: 'false' }] }));
    expect(stderr).toContain('No valid request was found');
    expect(files['queue.md']).not.toContain('## Example');
  });
});

describe('the JSON Schema', () => {
  const properties = {
    ...SPEC.properties,
    port: { 'x-kubernetes-int-or-string': true },
    note: { type: 'string', nullable: true, pattern: '(?i)^note' },
    free: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
    tags: { type: 'object', additionalProperties: { type: 'string' } },
    zones: { type: 'array', 'x-kubernetes-list-type': 'set', items: { type: 'string' } },
  };

  it.each([
    [{}, true],
    [{ port: 'http', note: null, free: { a: 1 }, tags: { a: 'b' } }, true],
    [{ port: 80, note: 'NOTE', crossplane: { compositionRef: { name: 'x' } } }, true],
    [{ size: undefined }, false],
    [{ size: 'huge' }, false],
    [{ sise: 'small' }, false],
    [{ days: 0 }, false],
    [{ port: true }, false],
    [{ tags: { a: 1 } }, false],
    [{ zones: ['a', 'a'] }, false],
  ])('takes %j: %s', async (spec, valid) => {
    const schema = JSON.parse((await catalog(xrd({ ...SPEC, properties }))).files['schemas/queue.schema.json']!);
    const request = {
      apiVersion: 'shop.example.org/v1',
      kind: 'Queue',
      metadata: { name: 'a' },
      spec: { size: 'small', ...spec },
    };
    expect(new Ajv({ allowUnionTypes: true }).validate(schema, request)).toBe(valid);
  });
});

describe("the platform team's page", () => {
  const end = (name: string) => JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', resourceRef: { name } });
  const template = [
    '{{- $spec := .observed.composite.resource.spec -}}',
    composed(
      'store',
      'v1',
      'ConfigMap',
      'store',
      '"data":{"shards":"{{ if eq $spec.size "large" }}8{{ else }}1{{ end }}"}',
    ),
    composed('keys', 'v1', 'Secret', 'keys', '"stringData":{"token":"{{ $spec.size }}-token"}'),
    '{{ if and .observed.resources (eq $spec.size "large") }}',
    composed('alarm"] <b>', 'v1', 'ConfigMap', 'alarm', '"data":{"a":"b"}'),
    composed(
      'order',
      'protection.crossplane.io/v1beta1',
      'Usage',
      'order',
      `"spec":{"of":${end('store')},"by":${end('alarm')}}`,
    ),
    '{{ end }}{{ range $at, $_ := $spec.readers }}',
    composed('reader-{{ $at }}', 'v1', 'ConfigMap', 'reader-{{ $at }}', '"data":{"a":"b"}'),
    '{{ end }}',
  ].join('');

  it("draws a variant's resources and order, and tells what each class becomes", async () => {
    const page = (await catalog(xrd(SPEC), composition('plain', template))).files['platform/queue.md']!;
    const id = (label: string) => new RegExp(`(r\\d+)\\["${label}`).exec(page)![1];
    expect(page).toContain('["store<br>ConfigMap"]\n');
    expect(page).toContain('["alarm#34;#93; #60;b#62;<br>ConfigMap"]:::optional\n');
    expect(page).toContain(`${id('store')} --> ${id('alarm')}\n`);
    expect(page.match(/\["reader-/g)!.length).toBeLessThan(3);
    expect(page).toContain('| plain | `store` | `data.shards` | `"1"` | `"8"` |');
    expect(page).toMatch(/\| plain \| alarm.* \| – \| composed \|/);
    expect(page).not.toContain('-token');
  });

  it.each([
    ['{{ fail "no region" }}', 'no region'],
    [composed('a', 'v1', 'ConfigMap', 'a', '"data":{"a":"{{ randAlpha 8 }}"}'), 'changes on every reconcile'],
  ])('says why a variant cannot be shown', async (broken, reason) => {
    const { stderr, files } = await catalog(xrd(SPEC), composition('broken', broken));
    expect(stderr).toMatch(new RegExp(`warning: queue/broken.*cannot be simulated.*${reason}`, 's'));
    expect(files['platform/queue.md']).toContain(reason);
  });
});
