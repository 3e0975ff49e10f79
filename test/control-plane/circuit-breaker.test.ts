// Crossplane gives each request 100 tokens, and one more each second. The creation of the request or of one of its
// resources costs one, and each change two. With none left, it drops the request's events for five minutes.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { isUsage } from '../../src/simulator/index.js';
import { eventually } from '../cluster/support/index.js';
import { expectAgreement } from './support/agreement.js';
import { accepted, conditionOf, documentedBurst, idOf, type Plane, sharedPlane } from './support/index.js';
import { create, discard, productCases, raised, withClasses } from './support/products.js';

const CASES = productCases('count');

let plane: Plane;
/** By object, the resource version and the cost of each of its events. */
const events = new Map<string, Map<string, number>>();
const stops: (() => void)[] = [];
const tokens: Record<string, { creation: number; update: number }> = {};

/** Every kind that Crossplane may watch for a request. */
async function composableKinds(): Promise<{ apiVersion: string; kind: string }[]> {
  const { rules } = accepted(
    await plane.api.request('GET', '/apis/rbac.authorization.k8s.io/v1/clusterroles/airframe-compose'),
  );
  const builtIn = new Set(rules.flatMap(({ resources }) => resources));
  const lists = await Promise.all(
    ['/api/v1', '/apis/apps/v1', '/apis/batch/v1'].map((path) => plane.api.request('GET', path)),
  );
  const crds = await plane.api.list({ apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' });
  return [
    ...lists.flatMap(({ body }) =>
      body.resources
        .filter(({ name }) => builtIn.has(name))
        .map(({ kind }) => ({ apiVersion: body.groupVersion, kind })),
    ),
    ...crds
      .filter(({ spec }) => spec.scope === 'Namespaced' && spec.group !== 'argoproj.io')
      .map(({ spec }) => ({
        apiVersion: `${spec.group}/${spec.versions.find(({ storage }) => storage).name}`,
        kind: spec.names.kind,
      })),
  ];
}

beforeAll(async () => {
  plane = await sharedPlane();
  const record = (object, event) => {
    const own = events.get(idOf(object)) ?? new Map();
    events.set(idOf(object), own.set(object.metadata.resourceVersion, event === 'ADDED' ? 1 : 2));
  };
  // A kind that an earlier file installed may be going. If one that counts is not watched, `tokensOf` fails.
  const watches = await Promise.allSettled((await composableKinds()).map((type) => plane.api.watch(type, record)));
  stops.push(...watches.flatMap((watch) => (watch.status === 'fulfilled' ? [watch.value] : [])));
});

afterAll(async () => {
  for (const stop of stops) stop();
  console.table(tokens);
  await discard(plane, ...CASES.flatMap(({ request, needs }) => [request, ...needs]));
});

/** The most that the request has cost so far. Crossplane counts less when it starts to track a resource late. */
async function tokensOf(request: any): Promise<number> {
  const objects = [accepted(await plane.api.get(request)), ...(await plane.composed(request)).values()];
  for (const object of objects) {
    const isSeen = () => events.get(idOf(object))?.has(object.metadata.resourceVersion) === true;
    await eventually(isSeen, `the events of ${idOf(object)}`);
  }
  return objects.flatMap((object) => [...events.get(idOf(object))!.values()]).reduce((sum, cost) => sum + cost);
}

it.concurrent.for(CASES)(
  '$title stays well within the documented burst while it is created and updated',
  async (product) => {
    const request = withClasses(product, 0);
    await create(plane, ...product.needs, request);
    const creation = await tokensOf(request);
    for (const usage of [...(await plane.composed(request)).values()].filter(isUsage)) {
      // Its creation, its owner and its status.
      expect(events.get(idOf(usage))!.size, idOf(usage)).toBe(3);
    }

    const updated = await raised(plane, product, request);
    await plane.submit(updated);
    // A reconcile that began before the update can report Ready for the new generation.
    await expectAgreement(plane, updated);
    const live = await plane.ready(updated);
    const all = await tokensOf(request);
    tokens[product.title] = { creation, update: all - creation };
    expect(all).toBeLessThan(documentedBurst() / 2);
    expect(conditionOf(live, 'Responsive').status).toBe('True');
  },
);
