import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  EntityPolicies,
  FieldFormatEntityPolicy,
  locationEntityV1alpha1Validator,
  NoForeignRootFieldsEntityPolicy,
  SchemaValidEntityPolicy,
} from '@backstage/catalog-model';
import { templateEntityV1beta3Validator } from '@backstage/plugin-scaffolder-common';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { casesOf } from '../../../src/apiserver/cases/index.js';
import { backstageFiles } from '../../../src/analysis/catalog/backstage/templates.js';
import { productsOf } from '../../../src/analysis/catalog/product.js';
import { parseDocuments, readDist, readFiles } from '../../../src/core/manifests/index.js';
import { loadPlatform } from '../../../src/simulator/platform/load.js';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { ROOT, scratch, writeFiles } from '../../support/files.js';
import { fillForm, requestFile, submit } from './backstage.js';
import { composition, distFiles, filesOf, xrd } from './fixtures.js';

const TEXT = { type: 'string' };
const object = (properties: object, rest = {}) => ({ type: 'object', properties, ...rest });
/** As kubectl and Argo CD read it. */
const read = (text: string): any => parseDocuments(text, 'request.yaml').map(({ value }) => value)[0];

function application(source = {}, name = 'shop', namespace = 'shop') {
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name },
    spec: {
      destination: { namespace },
      source: { repoURL: 'https://github.com/acme/shop.git', path: 'requests', ...source },
    },
  };
}

async function storefront(manifests: object[], host = 'github') {
  const cwd = scratch(distFiles(...manifests));
  const result = await airframe(['catalog', '--output', 'out', '--backstage', host], { cwd });
  const files = result.exitCode === 0 ? filesOf(join(cwd, 'out')) : {};
  const specOf = (spec: object) => read(submit(files, 'queue', { name: 'a', spec }).text).spec;
  const template = parse(files['backstage/queue/template.yaml'] ?? '');
  return { ...result, cwd, files, specOf, template };
}

async function expectValidEntity(text: string) {
  const entity = parse(text);
  const policies = [
    new SchemaValidEntityPolicy(),
    new NoForeignRootFieldsEntityPolicy(),
    new FieldFormatEntityPolicy(),
  ];
  await EntityPolicies.allOf(policies).enforce(entity);
  const validator = entity.kind === 'Location' ? locationEntityV1alpha1Validator : templateEntityV1beta3Validator;
  expect(await validator.check(entity)).toBe(true);
}

describe("the templates of this repository's products", () => {
  const platform = loadPlatform({ cwd: ROOT });
  const products = productsOf(platform, []);
  const written = backstageFiles(
    products,
    { host: 'github', platform, dist: readDist('dist', ROOT), folder: 'dist' },
    [],
  );
  const files = Object.fromEntries(Array.from(written, ([name, text]) => [`backstage/${name}`, text]));
  const destination = 'maps (staging)';

  it("pass Backstage's own validation, and the Location lists them all", async () => {
    const { targets } = parse(written.get('catalog-info.yaml')!).spec;
    expect(targets).toHaveLength(products.length);
    for (const target of ['./catalog-info.yaml', ...targets]) await expectValidEntity(written.get(target.slice(2))!);
  });

  it('turn each example into a request that validate accepts', async () => {
    const examples = readFiles(['examples/requests'], ROOT).map(({ value }) => value as any);
    const folder = scratch();
    for (const { kind, metadata, spec } of examples) {
      const { name } = products.find((product) => product.kindSchema.kind === kind)!;
      const { path, text, publish } = submit(files, name, { name: metadata.name, destination, spec: switchedOn(spec) });
      expect(read(text)).toMatchObject({ kind, metadata: { name: metadata.name, namespace: 'maps' }, spec });
      expect([path, publish.repoUrl]).toEqual([
        `environments/staging/maps.${name}.${metadata.name}.yaml`,
        'git.example.org?owner=maps&repo=requests',
      ]);
      writeFiles(folder, { [path]: text });
    }
    const { exitCode, stdout } = await airframe(['validate', folder]);
    expect([exitCode, stdout]).toEqual([0, expect.stringContaining(`${examples.length} requests`)]);
  });

  it.each(products)('$name: the form can state every case that verify derives', ({ name, xrd: definition }) => {
    for (const { request } of casesOf(definition, {}).cases.slice(0, 15)) {
      const { crossplane: _, ...spec } = request.spec as any;
      const { text } = submit(files, name, { name: 'a', destination, spec: switchedOn(spec) });
      expect(withoutEmpty(read(text).spec)).toMatchObject(withoutEmpty(spec));
    }
  });

  it('select a variant only if one is chosen', async () => {
    const answers = { name: 'a', destination: 'maps-sandbox (production)', spec: { size: 'small' } };
    expect(submit(files, 'database', answers).text).toBe(docExample('operate/catalog.md', 'request'));
    const { text, path } = submit(files, 'database', { ...answers, variant: 'gcp' });
    expect(path).toBe('environments/production/maps-sandbox.database.a.yaml');
    expect((await airframe(['render', '-'], { stdin: text })).stdout).toContain('sql.gcp.m.upbound.io');
  });
});

/** Ticks the checkbox of every field that has a value. */
function switchedOn(value: any): any {
  if (Array.isArray(value)) return value.map(switchedOn);
  if (typeof value !== 'object' || !Object.values(value).some((one) => typeof one === 'object')) return value;
  const nested = Object.keys(value).filter((key) => typeof value[key] === 'object');
  return {
    ...value,
    ...Object.fromEntries(
      nested.flatMap((key) => [
        [key, switchedOn(value[key])],
        [`set-${key}`, true],
      ]),
    ),
  };
}

const withoutEmpty = (value: object) =>
  JSON.parse(JSON.stringify(value), (key, one) =>
    key !== '' && ['{}', '[]', '""'].includes(JSON.stringify(one)) ? undefined : one,
  );

describe('the form', () => {
  const fields = {
    size: { type: 'string', enum: ['small', 'large'], default: 'small' },
    note: TEXT,
    count: { type: 'integer', minimum: 0 },
    public: { type: 'boolean' },
    port: { 'x-kubernetes-int-or-string': true },
    tags: { type: 'object', additionalProperties: TEXT },
    zones: { type: 'array', items: TEXT, default: ['a'] },
    peers: { type: 'array', items: TEXT, minItems: 1 },
    rules: { type: 'array', items: object({ from: TEXT, ports: { type: 'array', items: { type: 'integer' } } }) },
    limits: object({ cpu: TEXT, disk: object({ size: TEXT }) }),
    backup: object({ days: { type: 'integer' }, copy: { type: 'boolean', default: true } }, { required: ['days'] }),
    values: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  };
  const manifests = [xrd({ properties: fields }), application()];

  it('fills in defaults, and leaves out optional fields that are empty', async () => {
    const { specOf } = await storefront(manifests);
    const defaults = { size: 'small', zones: ['a'] };
    expect(specOf({})).toEqual(defaults);
    const emptied = { note: '', tags: {}, rules: [], limits: { cpu: '', disk: {} }, values: {} };
    expect(specOf({ ...emptied, 'set-backup': false, backup: { copy: true } })).toEqual(defaults);
  });

  it('keeps 0, false, and a list that was emptied of its default', async () => {
    const given = { size: 'large', count: 0, public: false, port: 0, zones: [] };
    expect((await storefront(manifests)).specOf(given)).toEqual(given);
  });

  it('writes nested objects, lists and maps, and validate accepts them', async () => {
    const { files, cwd } = await storefront(manifests);
    const spec = {
      port: 'http',
      tags: { team: 'shop', length: '2' },
      peers: ['x'],
      rules: [{ from: 'a', ports: [80, 443] }, {}],
      limits: { disk: { size: '1Gi' } },
      backup: { days: 7 },
      values: { any: { depth: [1] } },
    };
    const answers = { ...spec, rules: [spec.rules[0], { from: '', ports: [] }], 'set-backup': true, 'set-peers': true };
    const { text } = submit(files, 'queue', { name: 'a', spec: answers });
    expect(read(text).spec).toEqual({ ...spec, size: 'small', zones: ['a'], backup: { days: 7, copy: true } });
    expect(await airframe(['validate', '-'], { cwd, stdin: text })).toMatchObject({ exitCode: 0 });
  });

  it.each([
    [{ name: '../a' }, 'must match pattern'],
    [{ destination: 'other (shop)' }, 'allowed values'],
    [{ spec: { tags: { a: 1 } } }, 'must be string'],
    [{ spec: { count: -1 } }, '>= 0'],
    [{ spec: { 'set-backup': true } }, 'days'],
  ])('refuses %j', async (answers, reason) => {
    const { template } = await storefront(manifests);
    expect(fillForm(template, { name: 'a', ...answers }).errors.join()).toContain(reason);
  });

  it('keeps what is typed as text', async () => {
    const { files } = await storefront(manifests);
    const typed = [
      '${{ 1 + 1 }}',
      '{% if %}{# a',
      'no',
      '0777',
      '~',
      'a\n---\nkind: Secret',
      '"\\ # &<é>',
      ' a\u2028 b\u0085c ',
    ];
    for (const text of typed) {
      const spec = { note: text, tags: { [text]: text }, zones: [text], values: { [text]: text } };
      const request = read(submit(files, 'queue', { name: '123', spec }).text);
      expect(request).toMatchObject({ metadata: { name: '123' }, spec });
    }
  });

  it('escapes the control characters that kubectl refuses in a file', async () => {
    const { files } = await storefront(manifests);
    const note = 'it\u0092s \u007f\u009f\ufffe\uffff\u0001';
    const { text } = submit(files, 'queue', { name: 'a', spec: { note, values: { [note]: [note] } } });
    expect(text).toMatch(/^[\n -~]*$/);
    expect(read(text).spec).toMatchObject({ note, values: { [note]: [note] } });
  });

  it("keeps the contract's text as text", async () => {
    const hostile = '${{ secrets.token }} {% raw %} <b>';
    const properties = { [hostile]: { type: 'string', description: hostile, default: hostile }, on: TEXT };
    const { files, specOf, template } = await storefront([
      xrd({ properties }, { root: { description: hostile } }),
      application(),
    ]);
    await expectValidEntity(files['backstage/queue/template.yaml']!);
    expect(specOf({ on: 'x' })).toEqual({ [hostile]: hostile, on: 'x' });
    expect(template.metadata.description).toBe('\\${{ secrets.token }} {% raw %} &lt;b&gt;');
    // Backstage renders only the steps and the output.
    expect(JSON.stringify([template.spec.steps, template.spec.output])).not.toContain('secrets');
  });

  it('keeps an empty text that was chosen from a list, and states a pattern that it cannot check', async () => {
    const properties = { suffix: { ...TEXT, enum: ['', '-a'] }, word: { ...TEXT, pattern: '^[[:alpha:]]+$' } };
    const { specOf, template } = await storefront([xrd({ properties }), application()]);
    expect([specOf({}), specOf({ suffix: '' })]).toEqual([{}, { suffix: '' }]);
    expect(template.spec.parameters[1].properties.spec.properties.word.description).toContain('`^[[:alpha:]]+$`');
  });

  it('leaves out an empty field that has the name of a method of every object', async () => {
    const { files } = await storefront([xrd({ properties: { valueOf: TEXT } }), application()]);
    const specOf = (spec: object) => read(requestFile(files['backstage/queue/request.yaml.njk']!, spec)).spec;
    expect([specOf({}), specOf({ valueOf: 'a' })].map((it) => JSON.stringify(it))).toEqual(['{}', '{"valueOf":"a"}']);
  });

  it('has one page for a product without fields', async () => {
    const { specOf, template } = await storefront([xrd({}), application()]);
    expect([template.spec.parameters.length, specOf({})]).toEqual([1, {}]);
  });
});

describe('the variant', () => {
  const queue = xrd({});
  Object.assign(queue.spec, { defaultCompositionRef: { name: 'aws' } });
  const variants = ['aws', 'gcp', 'azure'].map((name) => ({
    ...composition(name, 'a: b'),
    metadata: { name, labels: { 'airframe/variant': name } },
  }));
  const policy = (name: string, expression: string) =>
    [
      ['ValidatingAdmissionPolicy', { validations: [{ expression }] }],
      ['ValidatingAdmissionPolicyBinding', { policyName: name, validationActions: ['Deny'] }],
    ].map(([kind, spec]) => ({ apiVersion: 'admissionregistration.k8s.io/v1', kind, metadata: { name }, spec }));
  const gitOnly = policy('git', 'request.userInfo.username == "argocd"');
  const locked = policy('lock', '!has(object.spec.crossplane)');
  const onlyGcp = policy(
    'clouds',
    'request.namespace != "pay" || has(object.spec.crossplane) && object.spec.crossplane.compositionSelector.matchLabels["airframe/variant"] == "gcp"',
  );
  const manifests = [queue, ...variants, application(), application({}, 'pay', 'pay'), ...gitOnly];

  it('is not asked for where the platform chooses it', async () => {
    const { template } = await storefront([...manifests, ...locked]);
    expect(Object.keys(template.spec.parameters[0].properties)).toEqual(['name', 'destination']);
  });

  it('must be one that the destination admits', async () => {
    const { template, files } = await storefront([...manifests, ...onlyGcp]);
    await expectValidEntity(files['backstage/queue/template.yaml']!);
    const accepted = (destination: string) =>
      [undefined, 'aws', 'gcp'].filter(
        (variant) => fillForm(template, { name: 'a', destination, variant }).errors.length === 0,
      );
    expect([accepted('shop (shop)'), accepted('pay (pay)')]).toEqual([[undefined, 'aws', 'gcp'], ['gcp']]);
  });

  it('rules out a destination that admits none', async () => {
    const { template } = await storefront([...manifests, ...locked, ...onlyGcp]);
    expect(template.spec.parameters[0].properties.destination.enum).toEqual(['shop (shop)']);
  });
});

describe('the pull request', () => {
  it("goes to the chosen team's repository, branch and folder", async () => {
    const other = {
      repoURL: 'ssh://git@git.acme.example:2222/a/b/c.git',
      path: 'teams/${{ x }}/',
      targetRevision: 'live',
    };
    const { files, template } = await storefront([xrd({}), application(), application(other, 'pay', 'pay')], 'gitlab');
    expect(template.spec.steps.map(({ action }) => action)).toEqual([
      'fetch:template:file',
      'publish:gitlab:merge-request',
    ]);
    expect(submit(files, 'queue', { name: 'a', destination: 'pay (pay)' })).toMatchObject({
      path: 'teams/${{ x }}/pay.queue.a.yaml',
      publish: {
        repoUrl: 'git.acme.example?owner=a%2Fb&repo=c',
        targetBranchName: 'live',
        branchName: 'pay-pay-a-queue',
        commitAction: 'create',
      },
    });
    expect(submit(files, 'queue', { name: 'a', destination: 'shop (shop)' })).toMatchObject({
      path: 'requests/shop.queue.a.yaml',
      publish: { repoUrl: 'github.com?owner=acme&repo=shop', targetBranchName: '' },
    });
  });

  it('is offered nowhere that it would not arrive', async () => {
    const global = xrd({}, { kind: 'Zone' });
    Object.assign(global.spec, { scope: 'Cluster' });
    const sources = {
      tag: { targetRevision: 'v1.2.3' },
      tool: { kustomize: {} },
      one: { directory: { include: 'a.yaml' } },
    };
    const others = Object.entries(sources).map(([name, source]) => application(source, name, name));
    const { stderr, files, template } = await storefront([xrd({}), global, application(), ...others]);
    expect(template.spec.parameters[0].properties.destination.enum).toEqual(['shop (shop)']);
    expect(stderr).toMatch(
      /tag follows a commit or a tag.*tool is rendered with kustomize.*one does not sync.*zones.*gets no Backstage template/s,
    );
    expect(files).not.toHaveProperty(['backstage/zone/template.yaml']);
  });

  it('needs a team', async () => {
    expect(await storefront([xrd({})])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('Give the ControlPlane a team'),
    });
  });
});

it('runs as the docs show, and --check covers the templates', async () => {
  const cwd = scratch(distFiles(xrd({}), application()));
  const args = docExample('operate/catalog.md', 'backstage').trim().split(' ').slice(1);
  await airframe(args, { cwd });
  expect((await airframe([...args, '--check'], { cwd })).exitCode).toBe(0);
  writeFiles(cwd, distFiles(xrd({}), application({ path: 'moved' })));
  expect((await airframe([...args, '--check'], { cwd })).stdout).toContain('backstage/queue/template.yaml');
  expect(readFileSync(join(cwd, 'docs/catalog/backstage/queue/template.yaml'), 'utf8')).not.toContain('moved');
});
