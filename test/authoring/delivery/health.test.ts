import { describe, expect, it } from 'vitest';
import { sampleRequest } from '../../../src/apiserver/cases/index.js';
import { LoadedPlatform, Simulation } from '../../../src/simulator/index.js';
import { loadPlatform } from '../../../src/simulator/platform/load.js';
import { ROOT } from '../../support/files.js';
import { DIST } from './dist.js';
import { runHealth } from './lua.js';

const platform = loadPlatform({ cwd: ROOT });
const scripts = DIST.get('argocd-health.k8s.yaml')![0].data;

function health(object) {
  return runHealth(scripts[`resource.customizations.health.${object.apiVersion.split('/')[0]}_${object.kind}`], object);
}
const messageOf = (request, type: string) => request.status.conditions.find((one) => one.type === type).message;

/** The key of a resource that a provider manages, within a nested request if need be. */
function managedKey(simulation: Simulation): string[] {
  const [key] = [...simulation.resources].find(([, { desired }]) => 'forProvider' in Object(desired.spec)) ?? [];
  if (key !== undefined) return [key];
  const [outer, nested] = [...simulation.nested][0]!;
  return [outer, ...managedKey(nested)];
}

const variants = platform.xrds.flatMap((xrd) =>
  platform.compositionsOf(xrd).map((composition) => ({ xrd, composition, variant: composition.metadata.name })),
);

describe.each(variants)('the health of a request on $variant', ({ xrd, composition, variant }) => {
  const start = () => new Simulation(platform, sampleRequest(xrd)!, { variant });
  const converged = () => {
    const simulation = start();
    simulation.converge();
    return simulation;
  };

  it('is Progressing, with what it waits for, until it is Healthy', () => {
    const simulation = start();
    expect(health(simulation.request)).toEqual({ status: 'Progressing', message: 'Waiting for Crossplane.' });
    simulation.reconcile();
    expect(health(simulation.request)).toEqual({
      status: 'Progressing',
      message: messageOf(simulation.request, 'ResourcesReady'),
    });
    simulation.converge();
    expect(health(simulation.request).status).toBe('Healthy');
  });

  it("is Degraded with a failing resource's error, and then recovers", () => {
    const simulation = converged();
    simulation.fail(managedKey(simulation), 'quota "exceeded" ]] é').converge();
    expect(health(simulation.request)).toEqual({
      status: 'Degraded',
      message: expect.stringContaining('quota "exceeded" ]] é'),
    });
    simulation.heal().converge();
    expect(health(simulation.request).status).toBe('Healthy');
  });

  it('is Degraded when the template fails, though Ready stays True', () => {
    const broken: any = structuredClone(composition);
    broken.spec.pipeline[0].input.inline.template = '{{ fail "no region" }}';
    const { xrds, schemas, environment } = platform;
    const simulation = converged().usePlatform(
      new LoadedPlatform({ xrds, schemas, environment, compositions: [broken] }),
    );
    simulation.reconcile();
    expect(simulation.ready).toBe(true);
    expect(health(simulation.request)).toEqual({ status: 'Degraded', message: expect.stringContaining('no region') });
  });
});

describe('the health of a request', () => {
  const { group, names } = platform.xrds[0]!.spec;
  const request = (metadata: object, synced: object = {}) => ({
    apiVersion: `${group}/v1`,
    kind: names.kind,
    metadata: { generation: 2, ...metadata },
    status: {
      conditions: [
        { type: 'Ready', status: 'True', observedGeneration: 1 },
        { type: 'Synced', status: 'True', observedGeneration: 2, ...synced },
      ],
    },
  });

  it.each([
    ['edited since Crossplane saw it', request({ generation: 3 }), 'Progressing'],
    ['whose edit failed', request({}, { status: 'False', reason: 'ReconcileError' }), 'Degraded'],
    ['being deleted', request({ deletionTimestamp: '2030-01-01T00:00:00Z' }), 'Progressing'],
    ['paused', request({ annotations: { 'crossplane.io/paused': 'true' } }, { status: 'False' }), 'Suspended'],
    ['just resumed', request({}, { status: 'False', reason: 'ReconcilePaused' }), 'Progressing'],
  ])('%s', (_, object, status) => {
    expect(health(object).status).toBe(status);
  });
});

describe.each([
  ['pkg.crossplane.io/v1', 'Provider', ['Installed', 'Healthy']],
  ['pkg.crossplane.io/v1', 'Function', ['Installed', 'Healthy']],
  ['apiextensions.crossplane.io/v2', 'CompositeResourceDefinition', ['Established']],
])('the health of a %s %s', (apiVersion, kind, types) => {
  const object = (conditions?: object[]) => ({
    apiVersion,
    kind,
    metadata: { generation: 2 },
    status: conditions && { conditions },
  });

  it('is Progressing until every condition holds for the latest spec', () => {
    const all = types.map((type) => ({ type, status: 'True', observedGeneration: 2 }));
    expect(health(object()).status).toBe('Progressing');
    expect(health(object(all)).status).toBe('Healthy');
    expect(health(object(all.map((one) => ({ ...one, observedGeneration: 1 })))).status).toBe('Progressing');
    for (const type of types) {
      const conditions = all.map((one) => (one.type === type ? { ...one, status: 'False', message: 'pulling' } : one));
      expect(health(object(conditions))).toEqual({ status: 'Progressing', message: 'pulling' });
    }
  });
});

it('no other Crossplane object of dist/ can hold up a wave', () => {
  const waited = ['Provider', 'Function', 'CompositeResourceDefinition'];
  const passive = [...DIST.values()]
    .flat()
    .filter(({ apiVersion, kind }) => /\.(crossplane|upbound)\.io\//.test(apiVersion) && !waited.includes(kind));
  expect(new Set(passive.map((object) => health(object).status))).toEqual(new Set(['Healthy']));
});
