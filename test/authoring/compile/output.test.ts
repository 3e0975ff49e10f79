import { App, Chart, Testing } from 'cdk8s';
import { describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { z } from 'zod';
import { defineContract, match, Platform, Product, Request, Variant } from 'cdk8s-airframe';
import { ConfigMap } from 'cdk8s-airframe/kubernetes';
import * as s3 from '../../../imports/s3.aws.m.upbound.io.js';
import { parseDocuments } from '../../../src/core/manifests/index.js';
import {
  converged,
  desired,
  HOSTILE,
  load,
  NAMES,
  progress,
  request,
  start,
  synthesise,
  templateOf,
  thing,
} from './support.js';

describe('a template', () => {
  const sized = thing(z.object({ size: z.enum(['small', 'large']) }));
  const template = (large: string, first?: string) =>
    templateOf(
      synthesise(sized, (variant) => {
        const bucket = new s3.Bucket(variant, 'bucket', {
          spec: { forProvider: { region: match(variant.spec.size, { small: 'a', large }) } },
        });
        const { id, arn } = bucket.status.atProvider;
        new ConfigMap(variant, 'config', { data: { aaa: first && id, arn } });
      }),
    );
  const changed = (before: string, after: string) =>
    after.split('\n').filter((line) => !before.split('\n').includes(line));

  it('reads like the product', () => {
    const text = template('b');
    expect(text.slice(text.indexOf('{{- /* bucket'), text.indexOf('\n{{- /* The status'))).toMatchInlineSnapshot(`
      "{{- /* bucket */}}
      {{- $waitsFor = list }}
      {{- $desired := dict
        "apiVersion" "s3.aws.m.upbound.io/v1beta1"
        "kind" "Bucket"
        "spec" (dict
          "forProvider" (dict
            "region" (index (dict
              "small" "a"
              "large" "b") $spec.size))) }}
      {{- $plan = append $plan (dict "self" $bucket "desired" $desired "waitsFor" $waitsFor) }}

      {{- /* config */}}
      {{- $waitsFor = list }}
      {{- $config_arn := $absent }}
      {{- $config_arn_read := (($bucket.resource.status).atProvider).arn }}
      {{- if not (has $config_arn_read $blank) }}
        {{- $config_arn = $config_arn_read }}
      {{- else }}
        {{- $config_arn = ($config.resource.data).arn }}
        {{- $waitsFor = append $waitsFor $bucket.key }}
      {{- end }}
      {{- $config_data := dict "arn" $config_arn }}
      {{- template "omitAbsent" $config_data }}
      {{- $desired := dict
        "apiVersion" "v1"
        "kind" "ConfigMap"
        "data" (or $config_data $absent) }}
      {{- template "omitAbsent" $desired }}
      {{- $plan = append $plan (dict "self" $config "desired" $desired "waitsFor" $waitsFor "uses" (list $bucket)) }}
      "
    `);
  });

  it('changes in one line when the product does, and a new field renumbers nothing', () => {
    expect(changed(template('b'), template('c'))).toEqual([expect.stringContaining('"large" "c"')]);
    expect(changed(template('b', 'with'), template('b'))).toEqual([expect.stringContaining('dict "arn"')]);
  });

  it('is printable ASCII whatever its ids are, and calls no clock or random function', () => {
    const text = templateOf(
      synthesise(thing(z.object({})), (variant) => HOSTILE.map((id) => new ConfigMap(variant, id, {}))),
    );
    expect(text).toMatch(/^[\n -~]+$/);
    expect(text.replace(/"(\\.|[^"\\])*"/g, '')).not.toMatch(/\b(now|rand\w*|uuidv4|shuffle)\b|[ (](keys|values) /);
  });

  it('keeps hostile ids as keys', () => {
    const ids = HOSTILE.filter((id) => !/[/\n]/.test(id));
    const platform = load(
      synthesise(thing(z.object({})), (variant) => ids.map((id) => new ConfigMap(variant, id, {}))),
    );
    expect(Object.keys(desired(converged(start(platform, request()))))).toEqual(ids);
  });
});

describe('the YAML', () => {
  it('reads back the same under YAML 1.1, YAML 1.2 and as kubectl reads it', () => {
    const words = Object.fromEntries(HOSTILE.map((word) => [word, word]));
    const spec = z.object({ words: z.record(z.string(), z.string()).default(words), word: z.enum(HOSTILE).optional() });
    const yaml = synthesise(thing(spec), (variant) => variant.ignore(variant.spec, 'only the XRD counts'));
    const readings = [
      ...(['1.1', '1.2'] as const).map((version) => parseAllDocuments(yaml, { version })[0]!.toJS()),
      parseDocuments(yaml, 'dist')[0]!.value,
    ];
    for (const xrd of readings) {
      const { properties } = xrd.spec.versions[0].schema.openAPIV3Schema.properties.spec;
      expect([properties.words.default, properties.word.enum]).toEqual([words, HOSTILE]);
    }
    expect(yaml).not.toMatch(/[\u007f-\u009f\u2028\ufffe]/);
  });

  it('holds an XRD and labelled Compositions, and no composed resource on its own', () => {
    const app = new App();
    const product = new Product(new Platform(app, 'platform'), 'thing', {
      contract: thing(z.object({})),
      defaultVariant: 'gcp',
    });
    new ConfigMap(new Variant(product, 'aws', { channel: 'canary' }), 'config', {});
    new Variant(product, 'gcp', { compositionName: 'older-name' });
    const [xrd, ...compositions] = Testing.synth(product);
    expect(app.charts).toEqual([product]);
    expect(xrd.spec.defaultCompositionRef).toEqual({ name: 'older-name' });
    expect(compositions.map(({ metadata }) => metadata)).toEqual([
      { name: 'aws.things.example.org', labels: { 'airframe/variant': 'aws', 'airframe/channel': 'canary' } },
      { name: 'older-name', labels: { 'airframe/variant': 'gcp', 'airframe/channel': 'stable' } },
    ]);
  });

  it('lets an imported class stand in an ordinary chart', () => {
    const chart = new Chart(new App(), 'plain');
    new ConfigMap(chart, 'config', { metadata: { name: 'settings' }, data: { a: 'b' } });
    expect(Testing.synth(chart)).toEqual([
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data: { a: 'b' } },
    ]);
  });
});

describe('a nested request', () => {
  const inner = defineContract({
    ...NAMES,
    kind: 'Store',
    spec: z.object({ region: z.string() }),
    status: z.object({ arn: z.string() }),
    connection: ['id'],
  });
  const platform = load(
    synthesise(thing(z.object({})), (variant, parent) => {
      const product = new Product(parent, 'store', { contract: inner, defaultVariant: 'first' });
      for (const id of ['first', 'second']) {
        const store = new Variant(product, id);
        const bucket = new s3.Bucket(store, id, { spec: { forProvider: { region: store.spec.region } } });
        store.setStatus({ arn: bucket.status.atProvider.arn });
        store.setConnection({ id });
      }
      const store = new Request(variant, 'store', { contract: inner, variant: 'second', spec: { region: 'r' } });
      new ConfigMap(variant, 'config', { data: { arn: store.status.arn, secret: store.connectionSecretName } });
    }),
  );

  it('gives its status and the name of its Secret', () => {
    const simulation = converged(start(platform, request()));
    const store = simulation.nested.get('store')!;
    expect(Object.keys(desired(store))).toEqual(['second', 'connection']);
    expect(desired(simulation).config.data).toEqual({
      arn: store.last!.status!.arn,
      secret: desired(store).connection.metadata.name,
    });
  });

  it('passes its failure up', () => {
    const simulation = converged(converged(start(platform, request())).fail(['store', 'second'], 'denied'));
    expect(progress(simulation)).toEqual({ ready: false, reason: 'Failed', message: 'store: second: denied' });
  });
});
