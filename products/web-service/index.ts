import type { Platform } from 'cdk8s-airframe';
import type { z } from 'zod';
import { IN_PRODUCTION } from '../shared/classes.js';
import { CatalogProduct, type CatalogProps, type NoFields } from '../shared/product.js';
import { contract } from './contract.js';
import { KubernetesWebService } from './kubernetes.js';

const VARIANTS = { kubernetes: KubernetesWebService };

/** The props of `WebService`. */
export type WebServiceProps<Fields extends z.ZodRawShape = NoFields> = CatalogProps<typeof VARIANTS, Fields>;

/**
 * A container behind a Service, with a Database of its own. The platform needs the Database too.
 * @example new WebService(platform, { group: 'infra.acme.example' });
 */
export class WebService<Fields extends z.ZodRawShape = NoFields> extends CatalogProduct<
  typeof contract,
  typeof VARIANTS,
  'kubernetes',
  Fields
> {
  constructor(platform: Platform, props: WebServiceProps<Fields>) {
    // A nested Database follows its parent, so its own protection does not keep it.
    super(platform, 'web-service', { contract, protectWhen: IN_PRODUCTION, variants: VARIANTS }, props);
  }
}
