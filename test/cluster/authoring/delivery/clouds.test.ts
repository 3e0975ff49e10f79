import { it, onTestFinished } from 'vitest';
import { crdFromXrd } from '../../../../src/apiserver/schema/index.js';
import { controlPlane, KINDS, product } from '../../../authoring/delivery/fixtures.js';
import { eventually, startApiServer } from '../../support/index.js';
import { allowed, policiesInForce, refused } from './support.js';

it('a cluster with only some clouds refuses new requests that need another', async () => {
  const products = [
    product('Store', { aws: [KINDS.rds], gcp: [KINDS.sql] }),
    product('Shop', { aws: [KINDS.rds], gcp: [KINDS.sql] }),
    product('Stall', { gcp: [KINDS.sql] }),
  ];
  products[0]!.xrd.spec.defaultCompositionRef = { name: 'aws.stores.shop.example.org' };
  products[1]!.xrd.spec.defaultCompositionRef = { name: 'gcp.shops.shop.example.org' };
  const { all } = controlPlane(products, { environments: { staging: { targetRevision: 'main', clouds: ['aws'] } } });
  const server = await startApiServer();
  onTestFinished(() => server.stop());
  await server.installCrds(products.map(({ xrd }) => crdFromXrd(xrd)));
  for (const object of all.filter(({ kind }) => kind.startsWith('ValidatingAdmission')))
    allowed(await server.apply(object));
  await policiesInForce(server);

  const create = (kind: string, crossplane?: object) => {
    const metadata = { name: 'one', namespace: 'default' };
    return server.apply({ apiVersion: 'shop.example.org/v1', kind, metadata, spec: { crossplane } }, { dryRun: true });
  };
  const on = (variant: string) => ({ compositionSelector: { matchLabels: { 'airframe/variant': variant } } });
  await eventually(
    () =>
      create('Stall').then(
        ({ status }) => status === 422,
        () => false,
      ),
    'the last kind',
  );
  allowed(await create('Store'));
  allowed(await create('Shop', on('aws')));
  allowed(await create('Shop', { compositionRef: { name: 'aws.shops.shop.example.org' } }));
  refused(await create('Shop'), 'offers a Shop only as aws');
  refused(await create('Store', on('gcp')), 'offers a Store only as aws');
  refused(await create('Store', { compositionRef: { name: 'gcp.stores.shop.example.org' } }), 'only as aws');
  refused(await create('Stall'), 'does not offer a Stall');
});
