// The entry point cdk8s-airframe/products. Every name here is a promise to users: it keeps working in later releases.
import { CatalogProduct } from './shared/product.js';

CatalogProduct.isPackaged = true;

export { aws as awsEnvironment, azure as azureEnvironment, gcp as gcpEnvironment } from './environments.js';
export type { Cloud } from './shared/product.js';
export { Bucket, type BucketProps } from './bucket/index.js';
export { Cache, type CacheProps } from './cache/index.js';
export { Cluster, type ClusterProps } from './cluster/index.js';
export { Database, type DatabaseProps } from './database/index.js';
export { Network, type NetworkProps } from './network/index.js';
export { Queue, type QueueProps } from './queue/index.js';
export { WebService, type WebServiceProps } from './web-service/index.js';
export { Workload, type WorkloadProps } from './workload/index.js';
