import { describe, expect, test } from 'vitest';
import { selectComposition, Simulation } from '../../src/simulator/index.js';
import {
  AUTO_READY,
  composition,
  converged,
  doc,
  META,
  objectOf,
  platformOf,
  request,
  simulate,
  step,
  xrd,
} from './support.js';

describe('selection', () => {
  const compositions = [
    composition(doc('a'), { name: 'one', labels: { 'airframe/variant': 'aws', tier: 'any' } }),
    composition(doc('b'), { name: 'two', labels: { provider: 'gcp', tier: 'any' } }),
  ];
  const byDefault = { defaultCompositionRef: { name: 'one' } };
  const enforced = { enforcedCompositionRef: { name: 'one' } };
  const selector = (matchLabels: object) => ({ compositionSelector: { matchLabels } });

  test.each([
    [byDefault, {}, undefined, 'one'],
    [byDefault, { compositionRef: { name: 'two' } }, undefined, 'two'],
    [byDefault, selector({ provider: 'gcp' }), undefined, 'two'],
    [enforced, { compositionRef: { name: 'two' } }, undefined, 'one'],
    [{}, selector({ provider: 'gcp' }), 'aws', 'one'],
    [byDefault, {}, 'two', 'two'],
    [byDefault, {}, 'gcp', 'two'],
    [{}, {}, undefined, 'ambiguous-composition'],
    [byDefault, selector({ tier: 'any' }), undefined, 'ambiguous-composition'],
    [byDefault, {}, 'any', 'ambiguous-composition'],
    [byDefault, selector({ provider: 'azure' }), undefined, 'composition-missing'],
    [byDefault, { compositionRef: { name: 'three' } }, undefined, 'composition-missing'],
    [byDefault, {}, 'azure', 'unknown-variant'],
    [enforced, {}, 'gcp', 'composition-enforced'],
  ])('%j with %j and variant %s gives %s', (settings, crossplane, variant, expected) => {
    const platform = platformOf(xrd(settings), ...compositions);
    const selection = selectComposition(platform, platform.xrds[0], request({ crossplane }), variant);
    expect('error' in selection ? selection.error.code : selection.composition.metadata.name).toBe(expected);
  });

  test('sticks when the selector changes, but follows a changed reference', () => {
    const simulation = converged(
      new Simulation(platformOf(xrd(), ...compositions), request({ crossplane: selector({ provider: 'gcp' }) })),
    );
    expect(
      simulation.update(request({ crossplane: selector({ 'airframe/variant': 'aws' }) })).reconcile().deleted,
    ).toEqual([]);
    const moved = simulation.update(request({ crossplane: { compositionRef: { name: 'one' } } })).reconcile();
    expect(moved).toMatchObject({ deleted: ['b'], created: ['a'] });
  });

  test('strands a request whose Composition is renamed', () => {
    const simulation = converged(simulate(doc('a')));
    simulation.usePlatform(platformOf(xrd(), composition(doc('a'), { name: 'renamed' })));
    expect([simulation.reconcile().fatal.code, simulation.resources.size]).toEqual(['composition-missing', 1]);
  });

  test('names every step and mode that cannot run', () => {
    const other = { step: 'patch', functionRef: { name: 'function-kcl' } };
    const files = step('', 'files', { source: 'FileSystem' });
    expect(() => simulate([other, files, AUTO_READY])).toThrow(
      /"patch" uses function-kcl[^]*"files" reads its templates/,
    );
    const legacy = composition([]);
    legacy.spec = { compositeTypeRef: legacy.spec.compositeTypeRef, mode: 'Resources' };
    expect(() => new Simulation(platformOf(xrd(), legacy), request())).toThrow('mode Resources');
  });
});

describe('revisions', () => {
  const definition = xrd({
    defaultCompositionRef: { name: 'app' },
    defaultCompositionRevisionSelector: { matchLabels: { channel: 'stable' } },
  });
  const release = (key: string, channel: string) =>
    platformOf(definition, composition(doc(key), { labels: { channel } }));
  const follow = (channel: string) => ({ compositionRevisionSelector: { matchLabels: { channel } } });
  const keys = (simulation: Simulation) => [...converged(simulation).resources.keys()].join();
  const live = (crossplane?: object) =>
    converged(new Simulation(release('v1', 'stable'), request(crossplane && { crossplane })));

  test('a canary reaches only the requests that select it, until it is promoted', () => {
    const [stable, canary] = [live(), live()].map((simulation) => simulation.usePlatform(release('v2', 'canary')));
    canary.update(request({ crossplane: follow('canary') }));
    expect([keys(stable), keys(canary)]).toEqual(['v1', 'v2']);
    for (const simulation of [stable, canary]) simulation.usePlatform(release('v3', 'stable'));
    expect([keys(stable), keys(canary)]).toEqual(['v3', 'v2']);
  });

  test('a request whose selector is removed follows every channel', () => {
    const simulation = live(follow('stable')).update(request());
    expect(keys(simulation.usePlatform(release('v2', 'canary')))).toBe('v2');
  });

  test('a new request without spec.crossplane runs the canary once', () => {
    const first = (spec: object) =>
      new Simulation(release('v1', 'stable'), request(spec)).usePlatform(release('v2', 'canary'));
    const bare = first({});
    expect([bare.step().created, bare.step().created]).toEqual([['v2'], ['v1']]);
    expect(first({ crossplane: {} }).step().created).toEqual(['v1']);
  });

  test('Manual holds a revision, and a revert goes back to the old one', () => {
    expect(keys(live({ compositionUpdatePolicy: 'Manual' }).usePlatform(release('v2', 'stable')))).toBe('v1');
    const reverted = converged(live().usePlatform(release('v2', 'stable'))).usePlatform(release('v1', 'stable'));
    expect(keys(reverted)).toBe('v1');
  });

  test('says so when the revision to run is older than anything it has seen', () => {
    const { last } = new Simulation(release('v2', 'canary'), request()).converge();
    expect([last.ready, last.warnings[0].code]).toEqual([true, 'revision-assumed']);
  });
});

test('a claim becomes a legacy composite resource, which publishes connection details', () => {
  const definition = {
    ...xrd({ claimNames: { kind: 'AppClaim', plural: 'appclaims' } }),
    apiVersion: 'apiextensions.crossplane.io/v1',
  };
  const details = `\n---\n{ apiVersion: ${META}, kind: CompositeConnectionDetails, data: { user: {{ b64enc "me" }} } }`;
  const legacy = composition(
    doc('a', 'v1 Secret', '', 'namespace: {{ .observed.composite.resource.spec.claimRef.namespace }}') + details,
  );
  legacy.spec.writeConnectionSecretsToNamespace = 'system';
  const simulation = converged(new Simulation(platformOf(definition, legacy), request({}, 'AppClaim')));
  expect(simulation.request).toMatchObject({ kind: 'App', spec: { compositionRef: { name: 'app' } } });
  expect(objectOf(simulation, 'a').metadata).toMatchObject({
    namespace: 'maps',
    labels: { 'crossplane.io/claim-name': 'places' },
  });
  expect(simulation.connectionDetails).toEqual({ user: btoa('me') });
});
