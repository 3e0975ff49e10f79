import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { airframe } from '../../support/cli.js';
import { ROOT, scratch } from '../../support/files.js';
import { composition, store, verified, xrd } from './store.js';

const CODES = ['never-settles', 'change-defeated', 'init-provider-split', 'no-kind-facts'];

describe('in the released dist/, verify finds', () => {
  async function findingsOf(product: string, variant: string) {
    const dist = join(ROOT, 'test/fixtures/released/dist');
    const flags = ['--product', product, '--variant', variant, '--max-cases', '1', '--format', 'json'];
    const { stdout, exitCode } = await airframe(['verify', '--dist', dist, ...flags]);
    expect(exitCode).toBe(1);
    return JSON.parse(stdout).findings.filter(({ code }) => CODES.includes(code));
  }

  it('that every AWS Bucket rewrites its encryption without end', async () => {
    expect(await findingsOf('bucket', 'aws')).toMatchObject([
      {
        code: 'never-settles',
        where: ['bucket/aws', 'encryption'],
        field: 'spec.forProvider.rule[0].blockedEncryptionTypes',
      },
    ]);
  });

  it('that an Azure Database gets no standby later, and fails every update after a failover', async () => {
    const findings = await findingsOf('database', 'azure');
    expect(findings.toSorted((a, b) => a.field.localeCompare(b.field))).toMatchObject([
      {
        code: 'never-settles',
        field: 'spec.forProvider.highAvailability',
        case: expect.stringContaining('then an update to availability=production'),
      },
      {
        code: 'never-settles',
        field: 'spec.forProvider.highAvailability.standbyAvailabilityZone',
        case: expect.stringContaining('then a failover of server'),
        found: '"2" in the spec, and "1" in the cloud',
      },
      {
        code: 'init-provider-split',
        severity: 'error',
        field: 'spec.initProvider.highAvailability.standbyAvailabilityZone',
      },
    ]);
  });

  it('that an upgrade of PostgreSQL leaves an AWS Database stuck', async () => {
    expect(await findingsOf('database', 'aws')).toMatchObject([
      {
        code: 'change-defeated',
        field: 'spec.forProvider.optionGroupName',
        found: '"default:postgres-16"',
        expected: '"default:postgres-17"',
      },
    ]);
  });

  it("that Google's first maintenance leaves a Cache stuck", async () => {
    expect(await findingsOf('cache', 'gcp')).toMatchObject([
      {
        code: 'never-settles',
        field: 'spec.forProvider.maintenanceVersion',
        message: expect.stringContaining('late initialisation has pinned'),
      },
    ]);
  });
});

describe('a field that an update leaves out', () => {
  const SERVER = '    allocatedStorage: 20\n';
  const optional = (line: string) =>
    verified(store([[SERVER, `${SERVER}    {{ if $xr.spec.standby }}${line}{{ end }}\n`]]));

  it('is reported if late initialisation puts it back', async () => {
    const { findings, exitCode } = await optional('performanceInsightsEnabled: true');
    const field = 'spec.forProvider.performanceInsightsEnabled';
    expect(findings).toContainEqual(expect.objectContaining({ code: 'change-defeated', severity: 'warning', field }));
    expect(exitCode).toBe(0);
  });

  it('is not reported if it held nothing', async () => {
    expect((await optional('performanceInsightsEnabled: false')).codes).not.toContain('change-defeated');
  });
});

describe('a kind without facts', () => {
  const TEMPLATE = `apiVersion: example.org/v1
kind: Widget
metadata: { annotations: { gotemplating.fn.crossplane.io/composition-resource-name: options } }
spec: { forProvider: { region: eu-west-1 } }`;
  const openAPIV3Schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  const spec = {
    group: 'example.org',
    scope: 'Namespaced',
    names: { kind: 'Widget', plural: 'widgets' },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema } }],
  };
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'widgets.example.org' },
    spec,
  };
  const findingsWith = async (annotations: object) =>
    (
      await verified(
        [xrd('Store', {}), composition('Store', 'store', TEMPLATE, {}, { annotations })],
        '--crds',
        scratch({ 'widget.yaml': JSON.stringify(crd) }),
      )
    ).findings.filter(({ code }) => code === 'no-kind-facts');

  it('is named, until the platform declares some', async () => {
    expect(await findingsWith({})).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('Widget (example.org/v1)') },
    ]);
    const facts = [{ group: 'example.org', kind: 'Widget', immutable: [] }];
    expect(await findingsWith({ 'airframe/kinds': JSON.stringify(facts) })).toEqual([]);
  });
});
