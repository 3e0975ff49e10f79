import type { Platform } from 'cdk8s-airframe';
import type { z } from 'zod';
import { IN_PRODUCTION } from '../shared/classes.js';
import { networkField, type InNetworkProps } from '../shared/network.js';
import { CatalogProduct, type Cloud, type CloudProps, type NoFields } from '../shared/product.js';
import { AwsDatabase } from './aws.js';
import { AzureDatabase } from './azure.js';
import { contract, databaseName } from './contract.js';
import { GcpDatabase } from './gcp.js';

const VARIANTS = { aws: AwsDatabase, azure: AzureDatabase, gcp: GcpDatabase };

/** The props of `Database`. */
export type DatabaseProps<Clouds extends Cloud = Cloud, Fields extends z.ZodRawShape = NoFields> = CloudProps<
  typeof VARIANTS,
  Clouds,
  Fields
> &
  InNetworkProps;

/**
 * A private, encrypted PostgreSQL database with backups.
 * @example new Database(platform, { group: 'infra.acme.example', clouds: ['gcp'] });
 */
export class Database<Clouds extends Cloud = Cloud, Fields extends z.ZodRawShape = NoFields> extends CatalogProduct<
  typeof contract,
  typeof VARIANTS,
  Clouds,
  Fields
> {
  constructor(platform: Platform, props: DatabaseProps<Clouds, Fields>) {
    const fields = (clouds: readonly string[]): z.ZodRawShape => ({
      ...(!clouds.includes('aws') && { databaseName: databaseName({ onAws: false }) }),
      ...networkField(props),
    });
    super(
      platform,
      'database',
      { contract, protectWhen: IN_PRODUCTION, variants: VARIANTS, fields, ownProps: ['network'] },
      props,
    );
  }
}
