import type { Platform } from 'cdk8s-airframe';
import type { z } from 'zod';
import { CatalogProduct, type CatalogProps, type NoFields } from '../shared/product.js';
import { contract } from './contract.js';
import { RemoteWorkload } from './remote.js';

const VARIANTS = { remote: RemoteWorkload };

/** The props of `Workload`. */
export type WorkloadProps<Fields extends z.ZodRawShape = NoFields> = CatalogProps<typeof VARIANTS, Fields>;

/**
 * A container behind a Service, on a Cluster.
 * @example new Workload(platform, { group: 'infra.acme.example' });
 */
export class Workload<Fields extends z.ZodRawShape = NoFields> extends CatalogProduct<
  typeof contract,
  typeof VARIANTS,
  'remote',
  Fields
> {
  constructor(platform: Platform, props: WorkloadProps<Fields>) {
    super(platform, 'workload', { contract, variants: VARIANTS }, props);
  }
}
