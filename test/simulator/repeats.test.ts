// A document that repeats is composed and provided once. None of that may show.
import { expect, test } from 'vitest';
import { Simulation } from '../../src/simulator/index.js';
import { composition, converged, doc, objectOf, platformOf, request, xrd } from './support.js';

const BUCKET = 's3.aws.m.upbound.io/v1beta1 Bucket';
const sized = doc(
  'bucket',
  BUCKET,
  'spec: { forProvider: { region: a, tags: { size: {{ .observed.composite.resource.spec.size }} } } }',
);
const platform = platformOf(xrd(), composition(sized));
const start = (metadata = {}, cluster?: string) =>
  new Simulation(platform, request({ size: 'small' }, 'App', metadata), { cluster });

test('requests that print the same document each get their own resource', () => {
  const simulations = [start(), start({ name: 'other' }), start({ namespace: 'other' }), start({}, 'other')];
  const buckets = simulations.map((simulation) => objectOf(converged(simulation), 'bucket'));
  expect(buckets.map(({ metadata }) => metadata.ownerReferences[0].uid)).toEqual(
    simulations.map((simulation: any) => simulation.request.metadata.uid),
  );
  expect(new Set(buckets.map(({ status }) => status.atProvider.arn)).size).toBe(4);
});

test('a fault of one simulation does not reach another of the same request', () => {
  const failing = converged(start().fail('bucket'));
  const synced = (simulation: Simulation) =>
    objectOf(simulation, 'bucket').status.conditions.find(({ type }: any) => type === 'Synced').status;
  expect([failing, converged(start())].map(synced)).toEqual(['False', 'True']);
});

test('the provider answers a manifest that comes back before it has seen the one in between', () => {
  const simulation = converged(start());
  const resize = (size: string) => simulation.update(request({ size })).reconcile();
  for (const generation of [3, 5, 7]) {
    resize('large');
    resize('small');
    const { metadata, status } = objectOf(converged(simulation), 'bucket');
    expect([metadata.generation, status.conditions[0].observedGeneration]).toEqual([generation, generation]);
  }
});

test('a warning about a document is given each time', () => {
  const labelled = platformOf(xrd(), composition(doc('map', 'v1 ConfigMap', '', 'labels: { a: 1 }')));
  const codes = () => new Simulation(labelled, request()).reconcile().warnings.map(({ code }) => code);
  expect([codes(), codes()]).toEqual([['labels-dropped'], ['labels-dropped']]);
});
