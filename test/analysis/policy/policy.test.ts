import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import * as database from '../../../products/database/policies.js';
import { distFromTexts, readDist } from '../../../src/core/manifests/index.js';
import { policy, type Policy } from '../../../src/analysis/policy/index.js';
import { loadSchemas } from '../../../src/apiserver/schema/load.js';
import { LoadedPlatform } from '../../../src/simulator/index.js';
import { readEnvironment } from '../../../src/simulator/platform/load.js';
import { verify } from '../../../src/analysis/verify/verify.js';
import { PolicySet } from '../../../src/analysis/verify/policy-set.js';
import { VariantChecks } from '../../../src/analysis/verify/variant-checks.js';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { ROOT, scratch, scratchProject } from '../../support/files.js';
import { distOf, store, verified } from '../verify/store.js';

const DATABASE = readFileSync(join(ROOT, 'dist/database.k8s.yaml'), 'utf8');
// A Database can name a Network.
const NETWORK = readFileSync(join(ROOT, 'dist/network.k8s.yaml'), 'utf8');

const THIRTY_DAYS = /(?<=" +)30\b/g;

async function findingsOf(dist, policies: Policy[], options = {}) {
  const xrds = dist.xrds.map(({ value }) => value);
  const platform = new LoadedPlatform({
    xrds,
    compositions: dist.compositions.map(({ value }) => value),
    schemas: loadSchemas({ cwd: ROOT, xrds }),
    environment: readEnvironment(undefined, ROOT),
  });
  const set = new PolicySet(policies.map((it) => ({ policy: it, file: 'policies.ts' })));
  return verify(new VariantChecks(platform, dist, { policies: set, ...options })).findings;
}

const onStore = (props: object) =>
  findingsOf(readDist(distOf(store()), ROOT), [
    policy<any>({ name: 'The rule.', kind: 'Store', check: () => true, ...props }),
  ]);

describe('a policy', () => {
  it('names the resource, what its test read and the smallest case', async () => {
    const check = ({ every }) => every('rds.aws/Instance', ({ spec }) => spec.forProvider.backupRetentionPeriod >= 14);
    expect(await onStore({ when: ({ spec }) => spec.standby, check })).toMatchObject([
      {
        code: 'policy-violated',
        message: 'Policy: The rule.',
        where: ['store/store-aws', 'server'],
        field: 'spec.forProvider.backupRetentionPeriod',
        found: 'backupRetentionPeriod: 7',
        case: 'size=small, standby=true',
      },
    ]);
  });

  it.each<[string, object, string[]]>([
    ['holds', { check: ({ some, connection, status }) => (some('Instance'), connection.host === status.host) }, []],
    ['misses a resource', { check: ({ some }) => some('MetricAlarm') }, ['policy-violated']],
    [
      'ensures in vain',
      { check: ({ ensure, spec }) => ensure(spec.size === 'small', 'Too big.') },
      ['policy-violated'],
    ],
    ['returns false', { check: () => false }, ['policy-violated']],
    ['asserts in vain', { check: ({ spec }) => expect(spec.size).toBe('small') }, ['policy-violated']],
    ['crashes', { check: ({ resources }) => resources.nothing.spec }, ['policy-failed']],
    ['is asynchronous', { check: async () => false }, ['policy-failed']],
    ['never applies', { when: () => false }, ['policy-unused']],
    [
      'names a kind that nothing composes',
      { check: ({ every }) => every('sql.gcp/Instance', () => false) },
      ['policy-unused'],
    ],
    ['names no product', { kind: 'Stor' }, ['policy-unused']],
    ['names no variant', { variants: ['azure'] }, ['policy-unused']],
  ])('that %s', async (_, props, codes) => {
    expect((await onStore(props)).map(({ code }) => code)).toEqual(codes);
  });

  it('refuses a misspelt field', () => {
    expect(() => policy({ name: 'x', check: () => true, wen: () => false } as any)).toThrow('no field "wen"');
  });

  it('warns of a variant that it passes by', async () => {
    const aws = policy({ name: 'x', kind: 'Database', check: ({ every }) => every('rds.aws/Instance', () => true) });
    expect(
      await findingsOf(
        distFromTexts([
          ['d.yaml', DATABASE],
          ['n.yaml', NETWORK],
        ]),
        [aws],
        { products: ['database'], variants: ['aws', 'gcp'], maxCases: 1 },
      ),
    ).toMatchObject([
      { code: 'policy-unused', severity: 'warning', message: expect.stringContaining('nothing on database/gcp.') },
    ]);
  });
});

describe('files of policies', () => {
  it("the manual's example has sound types, is found by default, and fails a product that breaks it", async () => {
    const cwd = scratchProject({
      'products/database/policies.ts': docExample('check/policies.md', 'policy'),
      'products/database/contract.ts': `export * from ${JSON.stringify(join(ROOT, 'products/database/contract.js'))};`,
      'products/database/wrong.ts': `import { policy } from 'cdk8s-airframe/policy';
import type { contract } from './contract.js';
// @ts-expect-error the contract has no such class
policy<typeof contract>({ name: '', check: ({ spec }) => spec.availability === 'prod' });
// @ts-expect-error nor such a status field
policy<typeof contract>({ name: '', check: ({ status }) => status.hots === '' });`,
      'dist/database.k8s.yaml': DATABASE.replace(THIRTY_DAYS, '9'),
      'dist/network.k8s.yaml': NETWORK,
    });
    for (const name of ['imports', 'examples']) symlinkSync(join(ROOT, name), join(cwd, name));
    const files = ['products/database/policies.ts', 'products/database/wrong.ts'];
    const config = scratch({
      'tsconfig.json': JSON.stringify({
        extends: join(cwd, 'tsconfig.json'),
        include: [],
        files: files.map((file) => join(cwd, file)),
        compilerOptions: { typeRoots: [join(ROOT, 'node_modules/@types')] },
      }),
    });
    const tsc = spawnSync(join(ROOT, 'node_modules/.bin/tsc'), ['-p', config], { encoding: 'utf8' });
    expect(tsc.stdout).toBe('');
    const { stdout, exitCode } = await airframe(['verify', '--product', 'database', '--variant', 'azure'], { cwd });
    expect(stdout).toContain('Policy: Production keeps backups for 14 days.\n  found: backupRetentionDays: 9');
    expect(exitCode).toBe(1);
  });

  it.each([
    ['export const nothing = 1;', 'no-policies'],
    ['export const broken = ;', 'invalid-policies'],
    ["import './missing.js';", 'invalid-policies'],
  ])('refuses %s', async (text, code) => {
    const file = join(scratchProject({ 'policies.ts': text }), 'policies.ts');
    expect(await verified(store(), '--policies', file)).toMatchObject({ codes: [code], exitCode: 2 });
  });
});

describe("the Database's policies", () => {
  it.each<[string, keyof typeof database, RegExp, string]>([
    ['aws', 'encrypted', /("storageEncrypted" +)true/, '$1false'],
    ['aws', 'accepted', /"storageType"/, '"backupWindow" "23:30-00:30" "maintenanceWindow" "Mon:00:00-Mon:01:00" $&'],
    ['azure', 'isolated', /("publicNetworkAccessEnabled" +)false/, '$1true'],
    ['azure', 'accepted', /GP_Standard_D2ds_v5/g, 'B_Standard_B2s'],
    ['azure', 'retained', /CanNotDelete/, 'ReadOnly'],
    ['gcp', 'redundant', /REGIONAL/, 'ZONAL'],
    ['gcp', 'backedUp', THIRTY_DAYS, '7'],
    ['gcp', 'accepted', /db-custom-2-8192/, 'db-custom-3-8192'],
  ])('on %s, %s fails a broken product', async (variant, name, from, to) => {
    const dist = distFromTexts([
      ['database.k8s.yaml', DATABASE.replace(from, to)],
      ['network.k8s.yaml', NETWORK],
    ]);
    const findings = await findingsOf(dist, Object.values(database), {
      products: ['database'],
      variants: [variant],
      maxCases: 1,
    });
    expect(findings.map(({ message }) => message)).toEqual([`Policy: ${{ ...database }[name].name}`]);
  });
});
