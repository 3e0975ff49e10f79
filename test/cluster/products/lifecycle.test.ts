import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { readDist, readFiles, variantName } from '../../../src/core/manifests/index.js';
import { readClasses } from '../../../src/core/model/classes.js';
import { admit, crdFromXrd } from '../../../src/apiserver/schema/index.js';
import { Simulation } from '../../../src/simulator/index.js';
import { loadPlatform } from '../../../src/simulator/platform/load.js';
import { HOSTILE as ALL_HOSTILE, load, request, synthesise, thing } from '../../authoring/compile/support.js';
import { ROOT } from '../../support/files.js';
import { realFunction } from '../support/real-function.js';
import { crdsFor, providerCrds, startApiServer, type ApiServer } from '../support/index.js';
import { z } from 'zod';
import { ConfigMap } from 'cdk8s-airframe/kubernetes';
import { join, text } from 'cdk8s-airframe';

// The API server reads every server-side apply as YAML, which refuses or folds raw control characters, whoever sends them.
const HOSTILE = ALL_HOSTILE.map((word) => word.replace(/[\u007f-\u009f\u2028\ufffe]/g, ''));

const platform = loadPlatform({ cwd: ROOT });
const dist = readDist('dist', ROOT);
const examples = readFiles(['examples/requests'], ROOT).map(({ value }) => value as any);

/** Every combination of a product's classes, on top of its example request. */
function requestsFor(xrd): any[] {
  const example = examples.find(({ kind }) => kind === xrd.spec.names.kind);
  const fields = Object.entries<any>(
    xrd.spec.versions.find(({ referenceable }) => referenceable).schema.openAPIV3Schema.properties.spec.properties,
  );
  const specs = fields
    .filter(([, field]) => readClasses(field))
    .reduce(
      (all, [name, field]) => all.flatMap((spec) => field.enum.map((value) => ({ ...spec, [name]: value }))),
      [{}],
    );
  return specs.map((classes) => ({
    ...example,
    spec: { ...example.spec, ...classes },
    title: Object.values(classes).join('-'),
  }));
}

const CASES = platform.xrds.flatMap((xrd) =>
  platform.compositionsOf(xrd).flatMap((composition) => {
    const variant = variantName(composition);
    return requestsFor(xrd).map(({ title, ...stated }) => {
      const name = `${stated.kind.toLowerCase()}-${variant}-${title}`;
      return { name, variant, stated: { ...stated, metadata: { name, namespace: 'maps' } } };
    });
  }),
);

let server: ApiServer;
const { engine } = realFunction;

async function applied(object, options = {}) {
  const response = await server.apply(object, { manager: 'crossplane', ...options });
  expect(response.ok, `${object.kind} ${object.metadata.name}: ${response.message}`).toBe(true);
  return response.body;
}

/** Steps to convergence, and after each reconcile writes what changed to the API server, as Crossplane would. */
async function converge(simulation: Simulation): Promise<void> {
  const written = new WeakSet<object>();
  const write = async (each: Simulation) => {
    const {
      fatal,
      desired,
      status,
      request: { apiVersion, kind, metadata },
    } = each.last!;
    expect(fatal).toBeUndefined();
    for (const { manifest } of desired.values())
      if (!written.has(manifest)) written.add((await applied(manifest), manifest));
    const { name, namespace } = metadata as any;
    await applied(
      { apiVersion, kind, metadata: { name, namespace }, status: { conditions: [], ...status } },
      { subresource: 'status' },
    );
    for (const nested of each.nested.values()) if (nested.last) await write(nested);
  };
  for (let steps = 0; steps < 30; steps++) {
    const { ready, created, updated } = simulation.step();
    await write(simulation);
    if (ready && created.length + updated.length === 0) return;
  }
  throw new Error('The request never became Ready.');
}

beforeAll(async () => {
  server = await startApiServer();
  const composed = CASES.flatMap(({ stated, variant }) => [
    ...new Simulation(platform, stated, { variant }).converge().last.desired.values(),
  ]);
  const definitions = providerCrds(({ spec }) => /^(CompositeResourceDefinition|Composition)$/.test(spec.names.kind));
  const custom = composed
    .map(({ manifest }) => manifest)
    .filter((manifest) => manifest.apiVersion.includes('.') && !platform.xrdOf(manifest));
  await server.installCrds([...definitions, ...crdsFor(custom), ...platform.xrds.map(crdFromXrd)]);
  await server.createNamespace('maps');
});
afterAll(() => server.stop());

it('the API server accepts every XRD and Composition', async () => {
  for (const { value } of [...dist.xrds, ...dist.compositions])
    expect((await applied(value)).spec).toMatchObject(value.spec);
});

describe('from the first reconcile to Ready, Go renders and the API server accepts', () => {
  it('covers all 27 cases of the Database', () => {
    expect(CASES.filter(({ stated }) => stated.kind === 'Database')).toHaveLength(27);
  });

  it.each(CASES)('$name', async ({ stated, variant }) => {
    const stored = await applied(stated, { manager: 'argocd' });
    expect(stored.spec).toEqual(admit(platform.schemas.find(stated.apiVersion, stated.kind)!, stated).object.spec);
    await converge(new Simulation(platform, stated, { variant, engine }));
  });
});

describe('the Database', () => {
  const database = (name: string, spec: object) => ({
    apiVersion: 'platform.example.org/v1alpha1',
    kind: 'Database',
    metadata: { name, namespace: 'maps' },
    spec,
  });

  it.each(['aws', 'azure', 'gcp'])(
    'changes class on %s, which fills and empties maps under server-side apply',
    async (variant) => {
      const name = `changing-${variant}`;
      const simulation = new Simulation(platform, database(name, { size: 'small', availability: 'development' }), {
        variant,
        engine,
      });
      for (const spec of [
        { size: 'small', availability: 'production' },
        { size: 'large', availability: 'standard' },
        { size: 'large', passwordVersion: 2 },
      ]) {
        await applied(database(name, spec), { manager: 'argocd' });
        await converge(simulation.update(database(name, spec)));
      }
    },
  );

  it('is defaulted and refused as its contract says', async () => {
    const { spec } = await applied(database('checked', { size: 'medium' }));
    expect(spec).toEqual({
      size: 'medium',
      availability: 'standard',
      databaseName: 'app',
      postgresVersion: '17',
      passwordVersion: 1,
    });
    for (const [change, reason] of [
      [{ size: undefined }, 'spec.size: Required'],
      [{ size: 'huge' }, 'Unsupported value'],
      [{ size: 'small' }, 'spec.size'],
      [{ postgresVersion: '16' }, 'spec.postgresVersion'],
      [{ databaseName: 'other' }, 'spec.databaseName'],
      [{ databaseName: 'postgres' }, 'system database'],
      [{ restoreFrom: { database: 'places', time: '2030-01-31T09:30:00Z' } }, 'restoreFrom'],
      [{ instanceClass: 'db.m7g.large' }, 'not declared in schema'],
    ] as const) {
      expect(
        (await server.apply(database('checked', { ...spec, ...change }), { manager: 'crossplane' })).message,
      ).toContain(reason);
    }
  });
});

it('hostile text, from a request and from the source, arrives unchanged', async () => {
  const numbered = (prefix: string) => Object.fromEntries(HOSTILE.map((word, at) => [`${prefix}${at}`, word]));
  const hostile = load(
    synthesise(
      thing(z.object({ words: z.array(z.string()), fallback: z.array(z.string()).default(HOSTILE) })),
      (variant) => {
        const { words, fallback } = variant.spec;
        new ConfigMap(variant, 'config', {
          metadata: { annotations: numbered('a') },
          data: { ...numbered('d'), words: text`${join(words, '|')}${join(fallback, '|')}` },
        });
      },
    ),
  );
  await server.installCrds(hostile.xrds.map(crdFromXrd));
  // The Composition and the request go through the server first, as they would on their way to the function.
  const composition = await applied(hostile.compositions[0]);
  expect(composition.spec).toEqual(hostile.compositions[0]!.spec);
  const { spec } = await applied(request({ words: HOSTILE }, { namespace: 'maps' }));
  const { desired } = new Simulation(hostile, request(spec, { namespace: 'maps' }), { engine }).reconcile();
  const stored = await applied(desired.get('config')!.manifest);
  expect(stored.data).toEqual({ ...numbered('d'), words: HOSTILE.join('|').repeat(2) });
  expect(stored.metadata.annotations).toMatchObject(numbered('a'));
});
