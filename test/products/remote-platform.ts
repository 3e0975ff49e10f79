import { App } from 'cdk8s';
import { Platform } from 'cdk8s-airframe';
import { loadPlatform } from 'cdk8s-airframe/testing';
import { Cluster } from '../../products/cluster/index.js';
import { Database } from '../../products/database/index.js';
import { WebService } from '../../products/web-service/index.js';
import { Workload } from '../../products/workload/index.js';
import { readFiles } from '../../src/core/manifests/index.js';
import { ROOT } from '../support/files.js';

const app = new App();
const products = new Platform(app, 'platform');
const settings = { group: 'platform.example.org', clouds: ['aws', 'azure', 'gcp'] } as const;
for (const Product of [Cluster, Database, WebService, Workload]) new Product(products, settings);

/** Cluster, Workload and WebService, from their source. */
export const platform = loadPlatform(app, { cwd: ROOT });

/** A product's example request, with changes. */
export function example(product: string, spec: object = {}, metadata: object = {}): any {
  const stated: any = readFiles([`examples/requests/${product}.yaml`], ROOT)[0]!.value;
  return { ...stated, metadata: { ...stated.metadata, ...metadata }, spec: { ...stated.spec, ...spec } };
}

export function progress({ ready, conditions }: { ready: boolean; conditions: readonly any[] }) {
  const { reason, message } = conditions.find(({ type }) => type === 'ResourcesReady');
  return { ready, reason, message };
}

/** The keys of a teardown in their order, without the Usages. */
export function inOrder({ order }: { order: readonly (readonly string[])[] }): string[] {
  return order.flat().filter((key) => !key.includes('usage:'));
}
