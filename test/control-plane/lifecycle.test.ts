import { beforeAll, describe, expect, it } from 'vitest';
import { isManaged } from '../../src/core/kinds/index.js';
import { isUsage } from '../../src/simulator/index.js';
import { isRemoteObject } from '../../src/simulator/providers/managed.js';
import { eventually } from '../cluster/support/index.js';
import { expectAgreement } from './support/agreement.js';
import { accepted, AS_ARGO_CD, conditionOf, idOf, type Plane, reference, sharedPlane } from './support/index.js';
import { create, discard, platform, productCases, raised, withClasses } from './support/products.js';

let plane: Plane;
beforeAll(async () => void (plane = await sharedPlane()));

/** The resources of a request, and those of its nested requests. */
async function everythingOf(request: any): Promise<any[]> {
  const own = [...(await plane.composed(request)).values()];
  const nested = await Promise.all(own.filter((object) => platform.xrdOf(object)).map(everythingOf));
  return [...own, ...nested.flat()];
}

/** What the fake cloud or the fake kubelet answers for, with the resource that shows its status to the request. */
function answeredByFakes(resources: any[]): { target: any; shownBy: any }[] {
  return resources.flatMap((shownBy) => {
    const target = isRemoteObject(shownBy) ? shownBy.spec.forProvider.manifest : shownBy;
    return isManaged(target) || target.kind === 'Deployment' ? [{ target, shownBy }] : [];
  });
}

const contentOf = (resources: any[]) =>
  Object.fromEntries(resources.map((each) => [idOf(each), [each.metadata.uid, each.metadata.generation, each.data]]));

const hasProgress = (reason: string) => (live) => conditionOf(live, 'ResourcesReady')?.reason === reason;

describe.each(productCases('life'))('$title', { concurrent: true }, (product) => {
  let request = withClasses(product, 0);
  let failed = false;
  /** The steps of one request follow each other, while the requests run side by side. */
  const step = (name: string, run: () => Promise<void>) =>
    it(name, { concurrent: false }, async () => {
      if (failed) throw new Error('An earlier step failed.');
      failed = true;
      await run();
      failed = false;
    });

  step('becomes Ready', async () => {
    await create(plane, ...product.needs, request);
    await expectAgreement(plane, request);
  });

  step('keeps every resource as it is when all status vanishes', async () => {
    const before = await everythingOf(request);
    const faked = answeredByFakes(before);
    for (const { target } of faked) await plane.fault(target, { lost: [['status'], ['connectionDetails']] });
    for (const { shownBy } of faked) {
      const statusOf = ({ status }) => (isRemoteObject(shownBy) ? status.atProvider.manifest.status : status);
      await plane.until(shownBy, (live) => !statusOf(live)?.conditions, 'to lose its status');
    }
    await plane.until(request, hasProgress('Waiting'), 'to wait');
    await expectAgreement(plane, request);
    expect(contentOf(await everythingOf(request))).toEqual(contentOf(before));

    for (const { target } of faked) await plane.fault(target);
    await plane.ready(request);
  });

  step("shows a provider's error, and recovers", async () => {
    const { target } = answeredByFakes(await everythingOf(request)).at(-1)!;
    await plane.fault(target, { failure: 'the quota is used up' });
    const live = await plane.until(request, hasProgress('Failed'), 'to fail');
    expect(conditionOf(live, 'ResourcesReady').message).toContain('the quota is used up');
    await expectAgreement(plane, request);

    await plane.fault(target);
    await plane.ready(request);
  });

  step('moves to its highest classes', async () => {
    const before = contentOf(await everythingOf(request));
    request = await raised(plane, product, request);
    await plane.submit(request);
    await expectAgreement(plane, request);
    await plane.ready(request);
    await expectAgreement(plane, request);
    expect(contentOf(await everythingOf(request))).not.toEqual(before);
  });

  step('is deleted, each resource before those that it uses', async () => {
    const resources = await everythingOf(request);
    // A resource version is a revision of etcd, so it orders the deletions of all kinds.
    // A reconcile that is under way may make a resource again for a moment, so resources count by their UIDs.
    const deletedAt = new Map<string, number>();
    const types = new Map(resources.map(({ apiVersion, kind }) => [`${apiVersion} ${kind}`, { apiVersion, kind }]));
    const record = (object, event) =>
      event === 'DELETED' && deletedAt.set(object.metadata.uid, Number(object.metadata.resourceVersion));
    const stops = await Promise.all([...types.values()].map((type) => plane.api.watch(type, record)));
    try {
      // Argo CD prunes in the foreground.
      accepted(await plane.api.delete(request, { ...AS_ARGO_CD, propagation: 'Foreground' }));
      await plane.gone(request);
      await eventually(
        () => resources.every((each) => deletedAt.has(each.metadata.uid)),
        'every resource to be deleted',
      );
    } finally {
      for (const stop of stops) stop();
    }
    const uids = new Map(resources.map((each) => [idOf(each), each.metadata.uid]));
    for (const { metadata, spec } of resources.filter(isUsage)) {
      const timeOf = ({ apiVersion, kind, resourceRef }) =>
        deletedAt.get(uids.get(idOf(reference(apiVersion, kind, resourceRef.name, metadata.namespace))))!;
      expect(timeOf(spec.by), metadata.name).toBeLessThan(timeOf(spec.of));
    }
    for (const each of resources) await plane.gone(each);
    for (const { spec } of resources.filter(isRemoteObject)) {
      await plane.until(spec.forProvider.manifest, (live) => !live, 'to be gone', undefined, plane.remote);
    }
    await discard(plane, ...product.needs);
  });
});
