import { afterAll, beforeAll, expect, it } from 'vitest';
import { accepted, type Plane, sharedPlane } from './support/index.js';
import { create, discard, productCases } from './support/products.js';

const caseOf = (title: string) => productCases('drift').find((each) => each.title === title)!;
const [bucket, workload] = [caseOf('Bucket on gcp'), caseOf('Workload on remote')];
const BY_HAND = { manager: 'kubectl-edit' };

/**
 * Each reconcile puts the next poll off, by 54 seconds or more in Crossplane and by minutes in provider-kubernetes. So
 * a repair that follows an earlier one within this time was not a poll's.
 */
const BEFORE_ANY_POLL = 50;

let plane: Plane;
beforeAll(async () => void (plane = await sharedPlane()));
afterAll(() => discard(plane, bucket.request, workload.request, ...workload.needs));

it.concurrent('Crossplane puts back a composed resource that is edited or deleted', async () => {
  await create(plane, ...bucket.needs, bucket.request);
  const resources = [...(await plane.composed(bucket.request)).values()];
  const managed = resources.find(({ kind }) => kind === 'Bucket');
  expect(managed.spec.forProvider.publicAccessPrevention).toBe('enforced');
  for (const seconds of [undefined, BEFORE_ANY_POLL]) {
    accepted(
      await plane.api.patch(managed, { spec: { forProvider: { publicAccessPrevention: 'inherited' } } }, BY_HAND),
    );
    const isRepaired = ({ spec }) => spec.forProvider.publicAccessPrevention === 'enforced';
    await plane.until(managed, isRepaired, 'to be put back', seconds);
  }

  const secret = resources.find(({ kind }) => kind === 'Secret');
  accepted(await plane.api.delete(secret));
  const isNew = (live) => live && live.metadata.uid !== secret.metadata.uid;
  expect((await plane.until(secret, isNew, 'to be made again', BEFORE_ANY_POLL)).data).toEqual(secret.data);
});

it.concurrent('provider-kubernetes puts back an object on the remote cluster', async () => {
  await create(plane, ...workload.needs, workload.request);
  const resources = await plane.composed(workload.request);
  const [deployment, service] = ['deployment', 'service'].map(
    (key) => resources.get(`remote/${key}`).spec.forProvider.manifest,
  );
  expect((await plane.api.get(deployment)).status).toBe(404);
  for (const seconds of [undefined, BEFORE_ANY_POLL]) {
    accepted(await plane.remote.patch(deployment, { spec: { replicas: 9 } }, BY_HAND));
    const isRepaired = ({ spec }) => spec.replicas === deployment.spec.replicas;
    await plane.until(deployment, isRepaired, 'to be put back', seconds, plane.remote);
  }

  const { uid } = accepted(await plane.remote.get(service)).metadata;
  accepted(await plane.remote.delete(service));
  await plane.until(
    service,
    (live) => live && live.metadata.uid !== uid,
    'to be made again',
    BEFORE_ANY_POLL,
    plane.remote,
  );
});
