import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { airframe } from '../../support/cli.js';
import { scratchProject, writeFiles } from '../../support/files.js';
import { crd, moduleOf, object, text, tsc, tsx, version } from './support.js';

async function project(crds: object[], files: Record<string, string>) {
  const cwd = scratchProject(files);
  const { exitCode, stderr } = await airframe(['import', '-'], {
    cwd,
    stdin: crds.map((each) => JSON.stringify(each)).join('\n'),
  });
  expect(exitCode, stderr).toBe(0);
  return cwd;
}

const rule = (text: string) => ({ 'x-kubernetes-validations': [{ rule: text }] });

test('each kind of schema has its type', async () => {
  const free = { 'x-kubernetes-preserve-unknown-fields': true };
  const list = (items: object) => ({ type: 'array', items });
  const spec = object(
    {
      needed: { type: 'integer' },
      defaulted: { type: 'boolean', default: false },
      ruled: { type: 'number' },
      modes: list({ ...text, enum: ['a | b', "it's", null], nullable: true }),
      levels: { type: 'integer', enum: [-1, 2] },
      grid: list(list({ 'x-kubernetes-int-or-string': true })),
      tags: { type: 'object', additionalProperties: list(object({ a: text })) },
      anything: free,
      open: { type: 'object', ...free },
      closed: { type: 'object' },
      partly: object({ a: text }, free),
      manifest: { type: 'object', 'x-kubernetes-embedded-resource': true, ...free },
    },
    { required: ['needed', 'defaulted'], ...rule('has(self.ruled)') },
  );
  const managed = object(
    { forProvider: object({ size: text }) },
    rule(
      "!('*' in self.managementPolicies || 'Create' in self.managementPolicies) || has(self.forProvider.size) || (has(self.initProvider) && has(self.initProvider.size))",
    ),
  );
  const flat = { schema: { openAPIV3Schema: object({ apiVersion: text, metadata: { type: 'object' }, data: text }) } };
  const crds = [
    crd('Widget', { spec }),
    crd('Managed', { spec: managed }),
    crd('Flat', { versions: [version('v1', text, flat)] }),
  ];
  const cwd = await project(crds, {
    'use.ts': `
      import type * as m from './imports/example.org.js';
      type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
      export const spec: Same<m.WidgetSpec, {
        readonly needed: number;
        readonly defaulted?: boolean;
        readonly ruled: number;
        readonly modes?: readonly ('a | b' | "it's")[];
        readonly levels?: -1 | 2;
        readonly grid?: readonly (readonly (number | string)[])[];
        readonly tags?: Readonly<Record<string, readonly { readonly a?: string }[]>>;
        readonly anything?: unknown;
        readonly open?: Readonly<Record<string, unknown>>;
        readonly closed?: Readonly<Record<string, never>>;
        readonly partly?: { readonly a?: string; readonly [field: string]: unknown };
        readonly manifest?: m.WidgetSpecManifest;
      }> = true;
      export const manifest: m.WidgetSpecManifest = { apiVersion: 'v1', kind: 'A', metadata: { name: 'a' }, data: 1 };
      export const status: Same<m.WidgetStatus, { readonly id?: string }> = true;
      export const flat: Same<m.FlatFields, { readonly data?: string }> = true;
      export const observedOnly: m.ManagedSpecForProvider = {};`,
  });
  expect(tsc(cwd)).toBe('');
  expect(moduleOf(cwd)).toContain('in `initProvider`, unless the resource is only observed. */\n  readonly size?:');
});

const HOSTILE = [
  ['*/ throw 1; /*', '**//', '@ts-expect-error', 'a\n@deprecated', '${x}`', "'", '"', '\\', '\\"', "\\'", '\\u{'],
  ['\u2028', '\r', '\0', '\u202e', '😀', '', ' ', '1', '1a', '-', 'é', 'new', 'class', 'readonly', 'get'],
  ['__proto__', 'constructor', 'toString', 'description', 'properties', 'a/b', '*', 'a', 'A', 'a_', 'a.b', 'aB'],
].flat();
const KINDS = [
  ['Object', 'Record', 'Readonly', 'Resource', 'ResourceProps', 'Construct', 'KindDefinition', 'Array', 'Symbol'],
  [
    'Promise',
    'String',
    'Error',
    'class',
    'default',
    'my-kind',
    'MyKind',
    'Widget',
    'WidgetSpec',
    'WidgetFields',
    'WidgetV1',
  ],
].flat();

test.each(['module', 'commonjs'])(
  'hostile names and text compile and stay text in a project of type %s',
  async (type) => {
    const words = [...new Set([...HOSTILE, ...fc.sample(fc.string({ unit: 'binary' }), { seed: 1, numRuns: 50 })])];
    const field = (word: string) => object({ choice: { ...text, enum: [word], default: word } }, { description: word });
    const spec = object(Object.fromEntries(words.map((word) => [word, field(word)])));
    const deprecated = version('v0', text, { storage: false, deprecated: true, deprecationWarning: HOSTILE.join('') });
    const definition = { schema: { openAPIV3Schema: object({ definition: object({ a: text }) }) } };
    const crds = [
      ...KINDS.map((kind) => crd(kind)),
      crd('Text', { versions: [version('v1', spec), deprecated] }),
      crd('Kind', { group: 'a.d.example.org', versions: [version('v1', text, definition)] }),
    ];
    const cwd = await project(crds, {
      'package.json': JSON.stringify({ type }),
      'use.ts': `
      import * as m from './imports/example.org.js';
      import { Kind, type KindDefinition } from './imports/a.d_.example.org.js';
      export const own: KindDefinition = { a: Kind.definition.kind };
      export const spec: m.TextSpec = { 'a.b': { choice: 'a.b' } };
      export const props: ConstructorParameters<typeof m.Text>[2] = { spec: { a: { choice: 'a' } } };
      const kinds = Object.entries(m).map(([name, value]) => [name, value.definition.kind]);
      console.log(JSON.stringify([Object.fromEntries(kinds), JSON.parse(m.Text.definition.schema)]));`,
    });
    // The library's source stays ESM here; only the project's own files change their kind.
    const config = JSON.parse(readFileSync(join(cwd, 'tsconfig.json'), 'utf8'));
    config.compilerOptions.verbatimModuleSyntax = type === 'module';
    writeFiles(cwd, { 'tsconfig.json': JSON.stringify(config) });
    expect(tsc(cwd)).toBe('');

    const [kinds, schema] = JSON.parse(tsx(cwd, 'use.ts'));
    expect(kinds).toMatchObject({
      Object: 'Object',
      Resource: 'Resource',
      Class: 'class',
      WidgetV1: 'WidgetV1',
      WidgetSpec: 'WidgetSpec',
    });
    expect(new Set(Object.values(kinds))).toEqual(new Set([...KINDS, 'Text']));
    const fields = Object.entries<any>(schema.properties.spec.properties);
    expect(new Map(fields.map(([key, value]) => [key, value.properties.choice.enum[0]]))).toEqual(
      new Map(words.map((word) => [word, word])),
    );
  },
);
