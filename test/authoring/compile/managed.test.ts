import { ApiObject, App } from 'cdk8s';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { eq, Platform, Product, text, Variant, when } from 'cdk8s-airframe';
import { Bucket, BucketVersioning } from '../../../imports/s3.aws.m.upbound.io.js';
import { parseDocuments } from '../../../src/core/manifests/index.js';
import { check } from '../../analysis/verify/workshop.js';
import { mistakes, thing } from './support.js';

const contract = thing(z.object({}));
const region = 'eu-west-1';
const bucket = (variant, id: string, spec = {}, metadata = {}) =>
  new Bucket(variant, id, { metadata, spec: { forProvider: { region }, ...spec } });
const versioning = (variant, link: object) =>
  new BucketVersioning(variant, 'versioning', {
    spec: { forProvider: { region, versioningConfiguration: { status: 'Enabled' }, ...link } },
  });

function compiled(build: (variant: any, product: any) => unknown) {
  const app = new App();
  const product = new Product(new Platform(app, 'platform'), 'thing', { contract });
  build(new Variant(product, 'main'), product);
  return { app, codes: product._variants[0]!.compile().findings.map(({ code }) => code) };
}

describe('synth', () => {
  const labels = { role: 'data' };
  const secret = (variant, suffix: string) => ({
    writeConnectionSecretToRef: { name: text`${variant.request.name}${suffix}` },
  });

  it.each<[string, (variant: any, isWrong: boolean) => unknown]>([
    [
      'unsupported-policies',
      (v, isWrong) =>
        bucket(v, 'a', {
          managementPolicies: when(eq(v.request.name, 'a'), ['*'], isWrong ? ['Create'] : ['Observe']),
        }),
    ],
    [
      'secret-conflict',
      (v, isWrong) => [bucket(v, 'a', secret(v, '-a')), bucket(v, 'b', secret(v, isWrong ? '-a' : '-b'))],
    ],
    [
      'secret-conflict',
      (v, isWrong) => bucket(v, 'a', isWrong ? { writeConnectionSecretToRef: { name: 'fixed' } } : secret(v, '')),
    ],
    [
      'unresolved-reference',
      (v, isWrong) =>
        ((data) => versioning(v, { bucketRef: { name: isWrong ? 'data' : data.name } }))(bucket(v, 'data')),
    ],
    [
      'ambiguous-selector',
      (v, isWrong) => [
        bucket(v, 'data', {}, { labels }),
        versioning(v, { bucketSelector: { matchLabels: labels, matchControllerRef: !isWrong } }),
      ],
    ],
  ])('reports %s', (code, build) => {
    expect(compiled((variant) => build(variant, true)).codes).toEqual([code]);
    expect(compiled((variant) => build(variant, false)).codes).toEqual([]);
  });

  it('takes a kind without a status to be ready once it exists', () => {
    const schema = JSON.stringify({ type: 'object', properties: { data: { type: 'object' } } });
    const definition = { apiVersion: 'example.net/v1', kind: 'Rule', plural: 'rules', namespaced: true, schema };
    const template = (given: object) => {
      const { app } = compiled((variant) =>
        variant.statusOf(new ApiObject(variant, 'rule', { apiVersion: 'example.net/v1', kind: 'Rule' }), {
          definition: given,
        }),
      );
      return app.synthYaml();
    };
    expect(template(definition)).toContain('template "exists"');
    expect(template({ ...definition, schema: schema.replace('data', 'status') })).not.toContain('template "exists"');
  });
});

describe('waive', () => {
  it('serves synth and verify, and a stale one is reported', async () => {
    const { app, codes } = compiled((variant, product) => {
      const resource = bucket(variant, 'data', { managementPolicies: ['Create'] });
      variant.waive({
        code: 'unsupported-policies',
        resource,
        field: 'spec.managementPolicies',
        reason: 'Our provider has it.',
      });
      product.waive({ code: 'cases-untried', reason: 'It was needed once.' });
    });
    expect(codes).toEqual([]);
    const { findings } = await check(parseDocuments(app.synthYaml(), 'dist').map(({ value }) => value as object));
    expect(findings).toMatchObject([{ code: 'stale-waiver', where: ['things.example.org'] }]);
  });

  it('needs a reason', () => {
    const found = mistakes(contract, (variant) => variant.waive({ code: 'unknown-read', reason: '' }));
    expect(found).toMatchObject([{ code: 'invalid-waiver' }]);
  });
});
