import type { Platform } from 'cdk8s-airframe';
import type { z } from 'zod';
import { IN_PRODUCTION } from '../shared/classes.js';
import { CatalogProduct, type CatalogProps, type NoFields } from '../shared/product.js';
import { contract, moduleCommit } from './contract.js';
import { OpenTofuCluster } from './opentofu.js';

const VARIANTS = { opentofu: OpenTofuCluster };

/** The props of `Cluster`. */
export interface ClusterProps<Fields extends z.ZodRawShape = NoFields> extends CatalogProps<typeof VARIANTS, Fields> {
  /**
   * The Git repository that holds your modules, and the full SHA at which new Clusters run them.
   * @default placeholders, which can be simulated but not run
   */
  readonly modules?: { readonly repository: string; readonly commit: string };
}

/**
 * A private Kubernetes cluster, built by your OpenTofu modules.
 * @example new Cluster(platform, { group: 'infra.acme.example' });
 */
export class Cluster<Fields extends z.ZodRawShape = NoFields> extends CatalogProduct<
  typeof contract,
  typeof VARIANTS,
  'opentofu',
  Fields
> {
  constructor(platform: Platform, props: ClusterProps<Fields>) {
    const fields = (): z.ZodRawShape | undefined =>
      props.modules && { moduleCommit: moduleCommit(props.modules.commit) };
    super(
      platform,
      'cluster',
      { contract, protectWhen: IN_PRODUCTION, variants: VARIANTS, fields, ownProps: ['modules'] },
      props,
    );
  }
}
