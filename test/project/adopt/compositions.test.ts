import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { printYaml as yamlOf } from '../../../src/core/manifests/index.js';
import { differencesIn } from '../../../src/project/adopt/compare.js';
import type { Synthesizer } from '../../../src/project/adopt/platform.js';
import { runAdopt } from '../../../src/project/adopt/run.js';
import { HOSTILE } from '../../authoring/compile/support.js';
import { airframe } from '../../support/cli.js';
import { ROOT, scratch, scratchProject } from '../../support/files.js';
import { SCALE, SEED } from '../../support/random.js';
import {
  composition,
  fmt,
  from,
  GROUP,
  part,
  rarities,
  report,
  required,
  site,
  SITE,
  string,
  xrd,
} from './originals.js';
import { typeErrors } from './support.js';

/** Runs the app in this process, after `edit` has had each of its variants. */
const inProcess =
  (edit = (source: string) => source): Synthesizer =>
  async (main, { cwd }) => {
    const folder = dirname(join(cwd, main));
    for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((it) => it.includes('/')))
      writeFileSync(join(folder, name), edit(readFileSync(join(folder, name), 'utf8')));
    vi.stubEnv('CDK8S_OUTDIR', join(folder, 'dist'));
    const quiet = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
    try {
      await import(join(cwd, main));
    } finally {
      quiet.mockRestore();
      vi.unstubAllEnvs();
    }
    return new Map(readdirSync(join(folder, 'dist')).map((name) => [name, readFileSync(join(folder, 'dist', name))]));
  };

async function adopt(documents: object[], files = {}, edit?: (source: string) => string) {
  const requests = 'requests.yaml' in files ? ['requests.yaml'] : undefined;
  const cwd = scratchProject({ 'apis/all.yaml': yamlOf(documents), ...files });
  const io: any = { cwd, env: {} };
  const result = await runAdopt(['apis'], { output: 'products', requests }, io, undefined, inProcess(edit));
  const { diff, findings, variants } = result;
  return {
    ...result,
    cwd,
    code: (file: string) => readFileSync(join(cwd, 'products', file), 'utf8'),
    extents: variants.map(({ converted }) => converted),
    warnings: findings.map(({ code, message }) => `${code}: ${message}`),
    differences: [
      ...diff!.contract,
      ...diff!.effects.filter(({ kind }) => !kind?.endsWith('Usage')),
      ...diff!.objects.filter(({ differs, blocking }) => differs ?? blocking),
    ],
    unjudged: diff!.objects.filter(({ grade }) => grade === 'not-judged').map(({ message }) => message),
  };
}

const SMALL = xrd(
  'Site',
  { properties: { note: { type: 'string' }, zones: { type: 'array', items: { type: 'string' } } } },
  { id: { type: 'string' } },
);

describe('a Composition of patches', () => {
  it('becomes code that type-checks and does the same, in both modes', async () => {
    const adopted = await adopt([
      SITE,
      site('function'),
      site('resources'),
      rarities('function'),
      rarities('resources'),
    ]);
    expect([adopted.warnings, adopted.differences]).toEqual([[], []]);
    expect(adopted.extents).toEqual(['whole', 'whole', 'whole', 'whole']);
    expect(adopted.diff!.checked.count).toBeGreaterThan(50);
    expect(typeErrors(adopted.cwd)).toEqual([]);
    await expect(adopted.code('site/site-function.ts')).toMatchFileSnapshot('expected/site-function.txt');
  }, 240_000);

  it('still becomes Ready in the simulator by its readiness checks', async () => {
    const readinessChecks = [
      { type: 'MatchString', fieldPath: 'status.atProvider.state', matchString: 'Running' },
      { type: 'MatchTrue', fieldPath: 'status.atProvider.open' },
      { type: 'MatchFalse', fieldPath: 'status.atProvider.busy' },
      { type: 'MatchInteger', fieldPath: 'status.atProvider.nodes', matchInteger: 3 },
      { type: 'MatchCondition', matchCondition: { type: 'Attached', status: 'True' } },
    ];
    const resources = [part('server', {}, [report('status.atProvider.id', 'status.id')], { readinessChecks })];
    const request = { apiVersion: `${GROUP}/v1`, kind: 'Site', metadata: { name: 'one' }, spec: {} };
    const adopted = await adopt([SMALL, composition('site', 'Site', 'resources', { resources })]);
    expect([adopted.extents, adopted.differences, adopted.unjudged]).toEqual([['whole'], [], []]);
    await inProcess()('products/main.ts', { cwd: adopted.cwd, env: {} } as any);
    writeFileSync(join(adopted.cwd, 'one.yaml'), yamlOf([request]));
    const { stdout } = await airframe(['render', 'one.yaml', '--dist', 'products/dist', '--format', 'json'], {
      cwd: adopted.cwd,
    });
    const codes = JSON.parse(stdout).findings.map(({ code }: any) => code);
    expect(codes.filter((code: string) => code !== 'no-schema')).toEqual(Array(5).fill('readiness-assumed'));
  });

  it("keeps users' text as text", async () => {
    const fields = Object.fromEntries(HOSTILE.map((word, at) => [`field${at} ${word}`, word]));
    const patches = HOSTILE.flatMap((word, at) => [
      from('spec.note', `format${at}`, fmt(`${word.replaceAll('%', '%%')}%s\\`)),
      from('spec.note', `row${at}`, {
        type: 'match',
        match: { patterns: [{ type: 'literal', literal: word, result: word }], fallbackValue: word },
      }),
    ]);
    const keys = ['__proto__', 'class', 'text', 'spec', "it's */ `${a}`"].map((key) =>
      part(key, {}, [report('status.id', 'status.id')]),
    );
    const original = composition('site', 'Site', 'function', {
      resources: [part('hostile', fields, patches), ...keys],
    });
    original.metadata.annotations = Object.fromEntries(HOSTILE.map((word, at) => [`note${at}`, word]));
    const adopted = await adopt([SMALL, original]);
    expect([adopted.extents, adopted.warnings, adopted.differences]).toEqual([['whole'], [], []]);
  });

  it('uses imported classes and adopted contracts where the resource fits them', async () => {
    const imports = ['imports.json', 's3.aws.m.upbound.io.ts', 'schemas/buckets.s3.aws.m.upbound.io.json'];
    const files = Object.fromEntries(
      imports.map((name) => [`imports/${name}`, readFileSync(join(ROOT, 'imports', name))]),
    );
    const v2 = (definition: any) => ({ ...definition, apiVersion: 'apiextensions.crossplane.io/v2' });
    const typed = (name: string, base: object, patches: object[]) => ({ name, base, patches });
    const bucket = (forProvider: object) => ({
      apiVersion: 's3.aws.m.upbound.io/v1beta1',
      kind: 'Bucket',
      spec: { forProvider },
    });
    const resources = [
      typed('logs', bucket({ region: 'eu-west-1' }), [
        from('spec.note', 'region'),
        from('spec.note', 'tags.note'),
        report('status.atProvider.arn', 'status.id'),
      ]),
      typed('unsure', bucket({}), [from('spec.note', 'region')]),
      typed('misspelt', bucket({ region: 'eu-west-1', forceDestory: true }), []),
      {
        ...typed('settings', { apiVersion: 'v1', kind: 'ConfigMap' }, [
          required({ ...from('status.id', ''), toFieldPath: 'data.arn' }),
        ]),
        readinessChecks: [{ type: 'None' }],
      },
      typed('inner', { apiVersion: `${GROUP}/v1`, kind: 'Inner', spec: {} }, [from('spec.note', 'spec.note')]),
    ];
    const inner = composition('inner', 'Inner', 'function', {
      resources: [part('one', {}, [from('spec.note', 'note')])],
    });
    const definitions = [SMALL, xrd('Inner', { properties: { note: { type: 'string' } } })].map(v2);
    const adopted = await adopt([...definitions, composition('aws', 'Site', 'function', { resources }), inner], files);
    expect(adopted.differences).toEqual([]);
    expect(adopted.warnings).toEqual([
      expect.stringMatching(/^class-not-used: "misspelt" .*Did you mean "forceDestroy"/),
    ]);
    expect(adopted.code('site/aws.ts').match(/new [\w.]+/g)).toEqual([
      'new s3.Bucket',
      'new s3.Bucket',
      'new PlainResource',
      'new ConfigMap',
      'new Request',
    ]);
    expect(adopted.code('site/aws.ts')).toContain('arn: logs.status.atProvider.arn');
    expect(typeErrors(adopted.cwd)).toEqual([]);
  }, 120_000);

  it.each(['function', 'resources'] as const)(
    'reads the environment, and what patches pass through it (%s)',
    async (mode) => {
      const environmentConfigs = [{ type: 'Reference', ref: { name: 'cluster' } }];
      const read = (field: string) => ({ ...from(field, field), type: 'FromEnvironmentFieldPath' });
      const patches = [from('spec.note', 'spec.note')].map((it) => ({ ...it, toFieldPath: 'note' }));
      const resources = [part('one', { note: 'none' }, [read('region'), read('note')])];
      const original = composition('site', 'Site', mode, {
        environment: mode === 'function' ? { patches } : { patches, environmentConfigs },
        resources,
      });
      const input = {
        apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1',
        kind: 'Input',
        spec: { environmentConfigs },
      };
      original.spec.pipeline?.unshift({
        step: 'environment',
        functionRef: { name: 'function-environment-configs' },
        input,
      });
      const config = {
        apiVersion: 'apiextensions.crossplane.io/v1beta1',
        kind: 'EnvironmentConfig',
        metadata: { name: 'cluster' },
        data: { region: 'eu' },
      };
      const adopted = await adopt([SMALL, original, config]);
      expect([adopted.extents, adopted.differences]).toEqual([['whole'], []]);
      expect(adopted.code('site/default.ts')).toMatch(
        /note: coalesce\(spec\.note, environment\.note, 'none'\), region: environment\.region/,
      );
    },
  );
});

describe('values that no derived request has', () => {
  const [text, integer] = [{ type: 'string' }, { type: 'integer' }];
  const RARE = xrd(
    'Site',
    {
      properties: {
        note: text,
        other: text,
        size: { ...text, enum: ['s', 'l'] },
        blank: { ...text, nullable: true },
        disk: integer,
        share: { type: 'number' },
        ports: { type: 'array', items: integer },
        limit: { 'x-kubernetes-int-or-string': true },
      },
    },
    { phase: { ...text, default: 'new' }, found: { type: 'object', properties: { id: text } } },
  );
  const spec = { note: 'a b', size: 'l', blank: null, disk: 3e6, share: 1.5, ports: [2e6], limit: 5e6 };
  const clamp = { type: 'math', math: { type: 'ClampMax', clampMax: 1 } };
  const onlyX = { type: 'match', match: { patterns: [{ type: 'literal', literal: 'x', result: 'y' }] } };
  const adoptFor = (input: object, mode: 'function' | 'resources') => {
    const request = { apiVersion: `${GROUP}/v1`, kind: 'Site', metadata: { name: 'rare' }, spec };
    return adopt([RARE, composition('site', 'Site', mode, input)], { 'requests.yaml': yamlOf([request]) });
  };

  it.each([
    ['function', 'fraction null nullAfter nullable leftOver bound list either'],
    ['resources', 'fraction null nullAfter nullable leftOver'],
  ] as const)(
    'give the same, or their resource stays a step (%s)',
    async (mode, kept) => {
      const pair = {
        strategy: 'string',
        string: { fmt: '%03d%%d-%[1]d' },
        variables: [{ fromFieldPath: 'spec.disk' }],
      };
      const resources = [
        part('fraction', {}, [from('spec.share', 'a', clamp)]),
        part('null', { a: 'base' }, [from('spec.note', 'a', onlyX)]),
        part('nullAfter', {}, [from('spec.note', 'a', onlyX, fmt('%v'))]),
        part('nullable', { a: 'base' }, [from('spec.blank', 'a')]),
        part('leftOver', {}, [
          from('spec.share', 'a', clamp),
          from('spec.disk', 'b', fmt('%dGi')),
          { type: 'CombineFromComposite', combine: pair, toFieldPath: 'spec.forProvider.c' },
        ]),
        part('bound', {}, [from('spec.disk', 'a', clamp, fmt('%d'))]),
        part('list', {}, [from('spec.ports', 'a', string('Join', { join: { separator: ',' } }))]),
        part('either', {}, [from('spec.limit', 'a', fmt('%v'))]),
        part('mapped', {}, [from('spec.size', 'a', { type: 'map', map: { s: 1, l: 1e6 } }, fmt('%v'))]),
        part('passed', {}, [{ ...from('disk', 'a', fmt('%v')), type: 'FromEnvironmentFieldPath' }]),
      ];
      const environment = { patches: [{ ...from('spec.disk', ''), toFieldPath: 'disk' }] };
      const [most, passing] = [
        await adoptFor({ resources: resources.slice(0, -1) }, mode),
        await adoptFor({ environment, resources: resources.slice(-1) }, mode),
      ];
      expect([most.differences, passing.differences, passing.extents]).toEqual([[], [], ['whole']]);
      expect(most.warnings.map((it) => /So "(\w+)" stays/.exec(it)?.[1]).join(' ')).toBe(kept);
      expect(most.diff!.notes.map(({ code }) => code)).not.toContain('requests-not-in-base');
    },
    120_000,
  );

  it('hold back the same resources, and pass through the status in the same way', async () => {
    const resources = [
      part('replaced', {}, [required(from('spec.other', 'a')), from('spec.note', 'a')]),
      part('encoded', {}, [from('spec.note', 'a', string('Convert', { convert: 'FromBase64' }))]),
      part('number', {}, [from('spec.note', 'a', { type: 'convert', convert: { toType: 'float64' } })]),
      part('flag', {}, [from('spec.note', 'a', { type: 'convert', convert: { toType: 'bool' } })]),
      part('source', { found: { id: 'a', more: 'b' } }, [
        report('spec.forProvider.found', 'status.found'),
        report('spec.forProvider.none', 'status.phase'),
      ]),
      part('reader', {}, [from('status.found', 'found'), from('status.phase', 'phase')]),
    ];
    const adopted = await adoptFor({ resources }, 'resources');
    expect([adopted.extents, adopted.differences]).toEqual([['whole'], []]);
    expect(adopted.code('site/default.ts')).toMatch(/phase: composite\.status\.phase[^]*\{ id: current\(source\)/);
    expect(typeErrors(adopted.cwd)).toEqual([]);
  }, 120_000);
});

describe('what cannot be converted', () => {
  const awkward = part('awkward', {}, [
    from('spec.zones', 'zones'),
    from('spec.note', 'zones[0]', string('TrimSuffix', { trim: 'e' })),
    report('status.atProvider.id', 'status.id'),
  ]);
  const resources = [awkward, part('reader', {}, [required(from('status.id', 'id'))])];

  it.each(['function', 'resources'] as const)('is named with its line, and stays a step (%s)', async (mode) => {
    const adopted = await adopt([SMALL, composition('site', 'Site', mode, { resources })]);
    expect([adopted.extents, adopted.differences]).toEqual([['partial'], []]);
    const [{ code, file, line, message }] = adopted.findings as any;
    expect([code, file]).toEqual(['not-converted', 'apis/all.yaml']);
    expect(readFileSync(join(adopted.cwd, file), 'utf8').split('\n')[line]).toContain('fromFieldPath: spec.note');
    expect(message).toMatch(/So "awkward" stays in a step of function-patch-and-transform\.$/);
    expect(adopted.code('site/default.ts')).toMatch(/composite\.status\.id[^]*this\.addStep\([^]*name: 'awkward'/);
  });

  it('keeps a hand-written template, and drops a patch that has no effect', async () => {
    const template =
      '{{ $note := `${a}\\` }}\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  annotations:\n    {{ setResourceNameAnnotation "note" }}\n';
    const input = {
      apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
      kind: 'GoTemplate',
      source: 'Inline',
      inline: { template },
    };
    const original = composition('site', 'Site', 'function', {
      resources: [part('one', {}, [from('spec.ntoe', 'note')])],
    });
    original.spec.pipeline.push(
      { step: 'Render_1', functionRef: { name: 'function-go-templating' }, input },
      { step: 'ready', functionRef: { name: 'function-auto-ready' } },
    );
    const adopted = await adopt([SMALL, original]);
    expect(adopted.warnings).toEqual([expect.stringMatching(/^left-out: spec\.ntoe is in no schema/)]);
    expect([adopted.extents, adopted.differences]).toEqual([['whole'], []]);
    expect(adopted.code('site/default.ts').match(/addStep\('[\w-]+'/g)).toEqual([
      "addStep('render-1'",
      "addStep('ready'",
    ]);
  });
});

describe('the closing diff', () => {
  /** Mistakes that a converter could make. */
  const MUTATIONS: [RegExp, string][] = [
    [/'t\.large'/, "'t.huge'"],
    [/mul\(spec\.disk, 2\)/, 'mul(spec.disk, 3)'],
    [/coalesce\((at\(spec\.zones, 1\)), 'a'\)/, '$1'],
    [/at\(spec\.zones, 1\)/, 'at(spec.zones, 0)'],
    [/omitEmpty\((\{ first: spec\.note \})\)/, '$1'],
    [/, 'subnet-1',/, ", 'subnet-b',"],
    [/claimRef\.namespace/, 'claimRef.kind'],
    [/merge\(spec\.tags, (\{ Name: request\.name \})\)/, 'when(isPresent(spec.tags), $1)'],
    [/'attribute\.password'/, "'password'"],
    [/port: '5432'/, "port: '5433'"],
    [/this\.readyWhen\(.*/, ''],
    [/'Running'/, "'Ready'"],
    [/(networkId: )network\.status/g, '$1current(network).status'],
    [/current\(subnet0\)/, 'current(subnet1)'],
    [/connectionSecretNamespace: 'secrets',/, ''],
    [/conventions: 'crossplane',/, ''],
    [/compositionName: 'site-function',/, ''],
  ];
  const chosen = MUTATIONS.filter((_, at) => SCALE > 1 || (at + SEED) % 3 === 0);

  it.each(chosen)(
    'catches %s as %s',
    async (pattern, replacement) => {
      const edit = (source: string) => {
        expect(source).toMatch(pattern);
        const edited = source.replace(pattern, replacement).replace(/^import \{/, 'import { isPresent, when,');
        return edited.replace(/this\.ignore\(spec\.unused/, 'this.ignore(spec');
      };
      const adopted = await adopt([SITE, site('function')], {}, edit);
      expect([adopted.extents, differencesIn(adopted.diff!) > 0]).toEqual([['whole'], true]);
    },
    120_000,
  );
});

describe('the command', () => {
  const original = composition('site', 'Site', 'function', {
    resources: [part('one', {}, [from('spec.note', 'note')])],
  });
  const ARGS = ['adopt', 'apis', '--output', 'products'];

  it('prints what it wrote and the diff, and never overwrites', async () => {
    const cwd = scratchProject({ 'apis/all.yaml': yamlOf([SMALL, original]) });
    const { stdout, exitCode } = await airframe(ARGS, { cwd });
    expect(stdout).toMatch(
      /\nsite → products\/site\/default\.ts \(written\)[^]*function-go-templating[^]*No effect on \d+ derived requests\.\n$/,
    );
    expect([exitCode, readdirSync(cwd).filter((name) => name.startsWith('.') || name === 'dist')]).toEqual([0, []]);

    writeFileSync(join(cwd, 'products/main.ts'), 'mine');
    writeFileSync(join(cwd, 'apis/more.yaml'), yamlOf([xrd('Other', {})]));
    const again = await airframe(ARGS, { cwd });
    expect([again.exitCode, again.stderr]).toEqual([2, expect.stringContaining('would overwrite main.ts')]);
    expect([readFileSync(join(cwd, 'products/main.ts'), 'utf8'), existsSync(join(cwd, 'products/other.ts'))]).toEqual([
      'mine',
      false,
    ]);
  }, 120_000);

  it('exits with 1 if the code does something else, and names a Composition without an XRD', async () => {
    const labelling = composition('site', 'Site', 'resources', {
      resources: [part('one', {}, [report('status.atProvider.id', 'spec.note'), from('spec.note', 'note')])],
    });
    const stray = composition('stray', 'Stray', 'resources', { resources: [part('one', {}, [])] });
    const cwd = scratchProject({ 'apis/all.yaml': yamlOf([SMALL, labelling, stray]) });
    const { stdout, exitCode } = await airframe([...ARGS, '--format', 'json'], { cwd });
    const { findings, variants } = JSON.parse(stdout);
    expect([exitCode, variants[0].converted]).toEqual([1, 'partial']);
    expect(findings.map(({ code }: any) => code)).toEqual(
      expect.arrayContaining(['not-adopted', 'not-converted', 'conversion-differs']),
    );
  }, 120_000);

  it.each([
    [
      'a value that a map lacks',
      {
        resources: [
          part('one', {}, [from('spec.note', 'note', { type: 'map', map: { a: 'b' } })]),
          part('two', {}, []),
        ],
      },
    ],
    [
      'a missing EnvironmentConfig',
      {
        environment: { environmentConfigs: [{ type: 'Reference', ref: { name: 'none' } }] },
        resources: [part('one', {}, [])],
      },
    ],
  ])('does not blame the conversion for %s in mode Resources', async (_, input) => {
    const adopted = await adopt([SMALL, composition('site', 'Site', 'resources', input)]);
    expect([adopted.extents, adopted.differences]).toEqual([['whole'], []]);
  });

  it('counts the Functions that it asks for as installed', async () => {
    const name = 'function-patch-and-transform';
    const spec = { package: `xpkg.crossplane.io/crossplane-contrib/${name}:v0.11.3` };
    const installed = { apiVersion: 'pkg.crossplane.io/v1', kind: 'Function', metadata: { name }, spec };
    const adopted = await adopt([SMALL, original, installed]);
    expect([adopted.newFunctions, adopted.differences]).toEqual([['function-go-templating'], []]);
  });

  it('writes the code in a folder without packages, and says that it did not compare it', async () => {
    const cwd = scratch({ 'apis/all.yaml': yamlOf([SMALL, original]) });
    const { stdout, exitCode } = await airframe(ARGS, { cwd });
    expect([exitCode, existsSync(join(cwd, 'products/main.ts'))]).toEqual([1, true]);
    expect(stdout).toMatch(/not compared with the original[^]*npm install cdk8s-airframe/);
  });
});
