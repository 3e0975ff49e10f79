// A function that the simulator does not have gets every check, with no code beyond its own.
import { describe, expect, it } from 'vitest';
import { verify } from '../../src/analysis/verify/verify.js';
import { distFromTexts, printYaml } from '../../src/core/manifests/index.js';
import { planPipeline, Simulation, type PipelineFunction } from '../../src/simulator/index.js';
import { AUTO_READY, composition, converged, platformOf, request, statusDoc, statusOf, step, xrd } from './support.js';
import { VariantChecks } from '../../src/analysis/verify/variant-checks.js';

const GROUP = { apiVersion: 'ec2.aws.m.upbound.io/v1beta1', kind: 'SecurityGroup' };
const MAP = { apiVersion: 'v1', kind: 'ConfigMap' };
const ID = ['status', 'atProvider', 'id'];

/** Composes a source, and a ConfigMap with one of its values as soon as that exists. */
const copy: PipelineFunction = {
  description: 'function-copy',
  packageName: 'function-copy',
  recognises: ({ functionRef }) => functionRef.name === 'function-copy',
  unsupported: ({ input }) => (input?.from ? undefined : 'has nothing to copy'),
  run({ read }, { input }, before) {
    const { from, source = GROUP, waits } = input as any;
    const value =
      read(['observed', 'resources', 'source', 'resource', ...from]) ??
      read(['observed', 'resources', 'copy', 'resource', 'data', 'value']);
    const resources = new Map(before.resources);
    const spec = { forProvider: { region: 'eu-west-1' } };
    resources.set('source', { document: { ...source, spec }, ready: 'Unspecified' });
    if (value) resources.set('copy', { document: { ...MAP, data: { value } }, ready: 'True' });
    return { desired: { ...before, resources, ...(waits && !value && { composite: { ready: 'False' } }) } };
  },
};

const copying = (input: object) => ({
  step: 'copy',
  functionRef: { name: 'function-copy' },
  input: { apiVersion: 'copy.fn.example.org/v1', kind: 'Input', ...input },
});

function simulate(fn: PipelineFunction, ...steps: object[]) {
  return new Simulation(platformOf(xrd(), composition(steps)).with({ functions: [fn] }), request());
}

function findingsWith(fn: PipelineFunction, input: object) {
  const manifests = [xrd({}, 'App', {}), composition([copying(input), AUTO_READY])];
  const dist = distFromTexts([['platform.yaml', printYaml(manifests)]]);
  const platform = platformOf(...[...dist.xrds, ...dist.compositions].map(({ value }) => value));
  const { findings } = verify(new VariantChecks(platform.with({ functions: [fn] }), dist, {}));
  // function-auto-ready always has this one.
  return findings.filter(({ code }) => code !== 'failure-hidden');
}

describe('verify, on a new function', () => {
  it('finds the request Ready while a value is late', () => {
    expect(findingsWith(copy, { from: ID })).toMatchObject([
      { code: 'ready-too-early', case: expect.stringContaining('source is Ready before it has status.atProvider.id') },
    ]);
    expect(findingsWith(copy, { from: ID, waits: true })).toEqual([]);
  });

  it('finds that too where the reads are unknown, and says what it could not check', () => {
    expect(findingsWith({ ...copy, isOpaque: true }, { from: ID })).toMatchObject([
      { code: 'reads-unknown', severity: 'warning', message: expect.stringContaining('step "copy"') },
      { code: 'ready-too-early', case: expect.stringMatching(/source is Ready before it has status.atProvider$/) },
    ]);
  });

  it('finds a misspelt field', () => {
    expect(findingsWith(copy, { from: ['status', 'atProvider', 'arnn'] })).toMatchObject([
      { code: 'unknown-read', field: 'status.atProvider.arnn', message: expect.stringContaining('"arn"') },
    ]);
  });

  it('finds output that follows the clock too slowly to show in a simulation', () => {
    const run: PipelineFunction['run'] = ({ now }, _, before) => {
      const document = { ...MAP, data: { year: String(new Date(now()).getUTCFullYear()) } };
      return { desired: { ...before, resources: new Map([['dated', { document, ready: 'True' }]]) } };
    };
    expect(findingsWith({ ...copy, run }, { from: ID })).toMatchObject([
      { code: 'unstable-output', field: 'data.year' },
    ]);
  });
});

describe('the simulator, with a new function', () => {
  it('gives a template what the step before it desired, and the first step nothing', () => {
    const keys = step(statusDoc('{ value: {{ keys .desired | sortAlpha | toJson }} }'));
    expect(simulate(copy, copying({ from: ID }), keys).reconcile().status).toEqual({ value: ['resources'] });
    expect(simulate(copy, keys).reconcile().status).toEqual({ value: [] });
  });

  it('lets a provider without a schema report what the function reads', () => {
    const source = { apiVersion: 'acme.example.org/v1', kind: 'Server' };
    const simulation = converged(simulate(copy, copying({ source, from: ['status', 'atProvider', 'host'] })));
    expect(simulation.resources.get('copy')?.desired.data).toEqual({ value: expect.stringMatching(/example\.com$/) });
  });

  it('runs a function again while the status that it reads changes', () => {
    const run: PipelineFunction['run'] = ({ read }, _, before) => {
      const value = Math.min(5, Number(read(['observed', 'composite', 'resource', 'status', 'value']) ?? 0) + 1);
      return { desired: { ...before, composite: { status: { value } } } };
    };
    expect(statusOf(converged(simulate({ ...copy, run }, copying({ from: ID })))).value).toBe(5);
  });

  it('refuses a step that the function cannot run, or that no function recognises', () => {
    const messages = (functions: PipelineFunction[]) =>
      planPipeline(platformOf().with({ functions }), composition([copying({})])).unsupported.map((it) => it.message);
    expect(messages([copy])).toEqual(['Step "copy" has nothing to copy.']);
    expect(messages([])).toEqual(['Step "copy" uses function-copy, which Airframe cannot run.']);
  });
});
