import { describe, expect, it } from 'vitest';
import { parseDocuments } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { composition, distOf, xrd } from './store.js';
import { composed, managed, workshop } from './workshop.js';

const reason = 'It is meant.';
const misspelt = (key: string, fields: object = { dta: {} }) => composed('v1', 'ConfigMap', key, fields);
const annotations = (waivers: object[]) => ({ 'airframe/waivers': JSON.stringify(waivers) });
const waiving = (template: string, ...waivers: object[]) =>
  workshop(template, (_, variant) => (variant.metadata.annotations = annotations(waivers)));
const places = ({ findings }) => findings.map(({ code, where, field }) => [code, where.at(-1), field].join(' ').trim());

describe('a waiver', () => {
  const waiver = { code: 'unknown-field', resource: 'map-1', field: 'dta', reason };

  it('of the docs lets the run pass, and is counted with its reason', async () => {
    const { metadata } = parseDocuments(docExample('check/verify.md', 'waiver'), 'docs')[0]!.value as any;
    const labels = { role: 'main' };
    const template =
      managed('Vpc', 'vpc', {}, { labels }) + managed('Subnet', 'subnet', { vpcIdSelector: { matchLabels: labels } });
    const { exitCode, findings, flags } = await workshop(template, (_, variant) =>
      Object.assign(variant.metadata, metadata),
    );
    expect([exitCode, findings]).toEqual([0, []]);
    const { stdout } = await airframe(['verify', ...flags]);
    expect(stdout).toContain(
      'Waived ambiguous-selector at site/site › subnet › spec.forProvider.vpcIdSelector: Each namespace',
    );
    expect(stdout).toMatch(/no errors, .*1 waived\.$/m);
  });

  it('hides no other field, and no other resource, although that would count as the same cause', async () => {
    const result = await waiving(misspelt('map-1', { dta: {}, bnary: {} }) + misspelt('map-2'), waiver);
    expect(places(result).sort()).toEqual(['unknown-field map-1 bnary', 'unknown-field map-2 dta']);
    expect(result.exitCode).toBe(1);
  });

  it('names the items of a list with a star', async () => {
    const result = await waiving(misspelt('map-1') + misspelt('map-2') + misspelt('other'), {
      ...waiver,
      resource: 'map-*',
    });
    expect(places(result)).toEqual(['unknown-field other dta']);
  });

  it('is stale if it leaves out the field of the finding', async () => {
    const result = await waiving(misspelt('map-1'), { ...waiver, field: undefined });
    expect(places(result)).toEqual(['stale-waiver map-1', 'unknown-field map-1 dta']);
  });

  it('does not hide the findings that the waived one would have stood for', async () => {
    const template = misspelt('map', { data: { a: '{{ .observed.composite.resource.spec.sise }}' } });
    expect((await waiving(template)).codes).toEqual(['unknown-read']);
    expect((await waiving(template, { code: 'unknown-read', field: 'spec.sise', reason })).codes).toEqual(['no-value']);
  });

  it('on an XRD waives nothing if it fits two findings, until a message tells them apart', async () => {
    const codesWith = async (more: object) => {
      const { codes } = await workshop('', (definition) => {
        definition.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.a = {
          type: 'string',
          foo: 1,
          bar: 1,
        };
        definition.metadata.annotations = annotations([{ code: 'unknown-keyword', field: 'spec.a', reason, ...more }]);
      });
      return codes;
    };
    expect(await codesWith({})).toEqual(['invalid-waiver', 'unknown-keyword', 'unknown-keyword']);
    expect(await codesWith({ message: '"foo"' })).toEqual(['unknown-keyword']);
  });

  it.each([
    [{ ...waiver, reason: ' ' }, 'gives no reason'],
    [{ ...waiver, resource: '*' }, 'names no resource'],
    [{ ...waiver, mesage: 'a' }, 'no field "mesage"'],
    [{ code: 'template-failed', reason }, 'cannot be waived'],
    [{ code: 'policy-violated', reason }, 'needs a message'],
  ])('is refused: %j', async (wrong, message) => {
    const dist = distOf([
      xrd('Site', {}),
      composition('Site', 'site', '# nothing', {}, { annotations: annotations([wrong]) }),
    ]);
    const result = await airframe(['verify', '--dist', dist, '--no-policies']);
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  });
});
