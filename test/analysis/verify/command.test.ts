import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseDocuments, printYaml } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { scratch } from '../../support/files.js';
import { composition, distOf, edited, store, TEMPLATE, verified, xrd, type Edit } from './store.js';

const TYPO: Edit = ['storageEncrypted', 'storageEncripted'];
const KEY = 'gotemplating.fn.crossplane.io/composition-resource-name';
const configMap = (data: string): string =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: { annotations: { ${KEY}: settings } }\ndata: ${data}\n`;

describe('airframe verify', () => {
  it('passes the Database, as the manual runs it', async () => {
    const { stdout, exitCode } = await airframe(docExample('check/verify.md', 'verify').trim().split(' ').slice(1));
    expect(stdout).toMatch(
      /^PRODUCT +VARIANT +CASES +IN FULL +BRANCHES +RECONCILES +POLICIES +RESULT\ndatabase +gcp( +[1-9][\d/]*){5} +ok\n/,
    );
    expect(stdout).toMatch(/on 1 variant: no errors\.\n$/);
    expect(exitCode).toBe(0);
  });

  it('prints a finding with its place, its case and its replay', async () => {
    const dist = distOf(store([TYPO]));
    const { stdout, exitCode } = await airframe(['verify', '--dist', dist]);
    expect(stdout).toMatch(
      /platform\.yaml:\d+ › store\/store-aws › server › spec\.forProvider\.storageEncripted {3}\(size=small\)/,
    );
    expect(stdout).toContain(`"spec":{"size":"small"}}' | airframe render - --dist ${dist}\n`);
    expect(stdout).toMatch(/failed\n\nChecked \d+ cases on 1 variant: 1 error\./);
    expect(exitCode).toBe(1);
    const github = await airframe(['verify', '--dist', dist, '--format', 'github']);
    expect(github.stdout).toMatch(/^::error file=\S+platform\.yaml,line=\d+,title=unknown-field::.*%0A {2}replay: /);
  });

  it('checks each variant by itself, and the request selects the one at fault', async () => {
    const manifests = [...store(), composition('Store', 'store-new', edited(TEMPLATE, TYPO))];
    const { checked, findings } = await verified(manifests);
    expect(checked).toMatchObject([
      { variant: 'store-aws', failed: false },
      { variant: 'store-new', failed: true },
    ]);
    expect(findings[0].request.spec.crossplane).toEqual({ compositionRef: { name: 'store-new' } });
    expect(await verified(manifests, '--variant', 'store-aws')).toMatchObject({ exitCode: 0, checked: [{}] });
  });

  it('says when it falls back on pairs', async () => {
    const { stdout } = await airframe(['verify', '--dist', distOf(store()), '--max-cases', '3']);
    expect(stdout).toContain('store has more than 3 combinations (--max-cases). Checked: pairwise.');
  });

  it.each([
    [['--product', 'stor'], 'There is no product "stor". Did you mean "store"?'],
    [['--variant', 'azure'], 'There is no variant "azure".'],
    [['--max-cases', '0'], 'Expected a whole number'],
    [['--policies', 'nowhere.ts'], 'There is no such file or folder.'],
  ])('refuses %j', async (flags, message) => {
    const { stderr, exitCode } = await airframe(['verify', '--dist', distOf(store()), ...flags]);
    expect([stderr, exitCode]).toEqual([expect.stringContaining(message), 2]);
  });

  it('does not pass what it could not check', async () => {
    const [definition, aws] = store() as [object, object];
    const other = composition('Store', 'store-kcl', '', { functionRef: { name: 'function-kcl' }, input: undefined });
    const impossible = xrd('Store', { 'x-kubernetes-validations': [{ rule: 'false' }] });
    expect(await verified([])).toMatchObject({ codes: ['no-products'], exitCode: 2 });
    expect(await verified([aws])).toMatchObject({ codes: ['xrd-missing'], exitCode: 1 });
    expect(await verified([definition])).toMatchObject({ codes: ['composition-missing'], exitCode: 1 });
    expect(await verified([definition, other])).toMatchObject({ codes: ['unsupported-step'], checked: [{ cases: 0 }] });
    expect(await verified([impossible, aws])).toMatchObject({ codes: ['no-cases'], exitCode: 1 });
  });

  it('refuses what the API server or Crossplane would refuse in the XRD and the Composition', async () => {
    const [definition, aws] = store() as [object, object];
    expect((await verified([definition, composition('Store', 'a'.repeat(64), TEMPLATE)])).codes).toEqual([
      'invalid-name',
    ]);
    expect((await verified([{ ...definition, metadata: { name: 'stores' } }, aws])).codes).toEqual(['invalid-name']);
    expect(await verified(store([], { days: { type: 'integer', minimum: '1' } }))).toMatchObject({
      codes: ['invalid-manifest'],
      exitCode: 2,
    });
  });

  it('reports a fault in each item of a list once, for one item', async () => {
    const names = { type: 'array', maxItems: 40, 'x-kubernetes-list-type': 'set', items: { type: 'string' } };
    const template = `{{- range .observed.composite.resource.spec.names }}\n---\n${configMap('{ a: 1 }').replace('settings', 'items/{{ . }}')}{{- end }}`;
    const { findings } = await verified([
      xrd('Many', { properties: { names } }),
      composition('Many', 'many', template),
    ]);
    expect(findings).toMatchObject([{ code: 'wrong-type', case: 'names=(1 item)' }]);
  });

  it('takes the facts that a Composition declares', async () => {
    const { metadata } = parseDocuments(docExample('write/kinds.md', 'annotation'), 'docs')[0]!.value as any;
    const { findings } = await verified([store()[0] as object, composition('Store', 'aws', TEMPLATE, {}, metadata)]);
    expect(findings).toMatchObject([{ code: 'change-refused', field: 'spec.forProvider.multiAz' }]);
  });

  it('finds data that an update moves to a new key', async () => {
    const template = `apiVersion: s3.aws.m.upbound.io/v1beta1\nkind: Bucket\nspec: { forProvider: { region: eu-west-1 } }
metadata: { annotations: { ${KEY}: "{{ .observed.composite.resource.spec.tier }}" } }`;
    const spec = { required: ['tier'], properties: { tier: { type: 'string', enum: ['hot', 'cold'] } } };
    const { findings } = await verified([xrd('Files', spec), composition('Files', 'files', template)]);
    expect(findings).toContainEqual(
      expect.objectContaining({ code: 'change-replaces', update: expect.objectContaining({ spec: { tier: 'cold' } }) }),
    );
  });

  it('looks inside a remote Object', async () => {
    const template = `apiVersion: kubernetes.m.crossplane.io/v1alpha1\nkind: Object\nmetadata: { annotations: { ${KEY}: remote } }
spec: { forProvider: { manifest: { apiVersion: v1, kind: ConfigMap, metadata: { name: shared, namespace: apps }, dat: {} } } }`;
    const { findings } = await verified([xrd('Far', {}), composition('Far', 'far', template)]);
    expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([
      { code: 'unknown-field', field: 'spec.forProvider.manifest.dat' },
      { code: 'name-collision', field: 'spec.forProvider.manifest.metadata.name' },
    ]);
  });
});

describe('nested requests', () => {
  const app = (size: string): object[] => [
    xrd('App', {}),
    composition(
      'App',
      'app',
      `apiVersion: example.org/v1\nkind: Store\nmetadata: { annotations: { ${KEY}: data } }\nspec: { size: ${size} }`,
    ),
  ];
  const errors = ({ findings }) => findings.filter(({ severity }) => severity === 'error');

  it('are followed, and their fault is told once, by their own product', async () => {
    const manifests = [...app('small'), ...store([TYPO])];
    expect(errors(await verified(manifests, '--product', 'App'))).toMatchObject([
      { where: ['app/app', 'data', 'server'] },
    ]);
    expect(errors(await verified(manifests))).toMatchObject([{ where: ['store/store-aws', 'server'] }]);
  });

  it('are held to their contract', async () => {
    expect(errors(await verified([...app('small'), ...store()], '--product', 'app'))).toEqual([]);
    expect(errors(await verified([...app('huge'), ...store()], '--product', 'app'))).toMatchObject([
      { code: 'not-allowed-value', field: 'spec.size' },
    ]);
  });
});

describe('the environment', () => {
  const config = { apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'EnvironmentConfig' };
  const schema = { type: 'object', required: ['region'], properties: { region: { type: 'string' } } };
  const run = (otherwise: string, name: string, data: object) => {
    const template = `{{- with .requiredResources.site.items }}\n${configMap('{ region: {{ (first .).resource.data.region }} }')}{{- else }}${otherwise}{{ end }}`;
    const step = { requirements: { requiredResources: [{ requirementName: 'site', ...config, name: 'site' }] } };
    const metadata = { annotations: { 'airframe/environments': JSON.stringify({ site: schema }) } };
    const file = join(scratch({ 'env.yaml': printYaml([{ ...config, metadata: { name }, data }]) }), 'env.yaml');
    const variants = ['one', 'two'].map((variant) => composition('Site', variant, template, step, metadata));
    return verified([xrd('Site', {}), ...variants], '--environment', file);
  };
  const FAIL = '{{ fail "no environment" }}';

  it('passes with keys for other readers', async () => {
    expect((await run(FAIL, 'site', { region: 'eu', vpc: 'x' })).findings).toEqual([]);
  });

  it('is reported once when it is missing or wrong', async () => {
    expect((await run(FAIL, 'sight', {})).codes).toEqual(['environment-missing']);
    expect((await run(FAIL, 'site', { region: 1 })).findings).toMatchObject([
      { code: 'environment-invalid', field: 'data.region' },
    ]);
  });

  it('must not take resources with it', async () => {
    expect((await run('', 'site', { region: 'eu' })).findings[0]).toMatchObject({
      code: 'resource-dropped',
      case: 'the smallest request; then the environment is missing',
    });
  });
});
