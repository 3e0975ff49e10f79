import type { Construct } from 'constructs';
import { declare, variantOf } from './declarations.js';
import { Resource, type ResourceMetadata } from './resource.js';

export interface PlainResourceProps {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata?: ResourceMetadata;
  /** Its other fields, such as `spec`, any of which may be an expression. */
  readonly [field: string]: unknown;
}

type StatusIn<Read> = Read extends { readonly status: infer Status } ? Status : unknown;

/**
 * A composed resource of a kind that is not imported. `synth` checks none of its fields, and `Read` is your word for
 * the type of those that you read.
 * @example
 * const zone = new PlainResource<{ status: { atProvider: { id: string } } }>(variant, 'zone', {
 *   apiVersion: 'route53.aws.m.upbound.io/v1beta1',
 *   kind: 'Zone',
 *   spec: { forProvider: { name: spec.name } },
 * });
 * new ConfigMap(variant, 'dns', { data: { zone: zone.status.atProvider.id } });
 */
export class PlainResource<Read = unknown> extends Resource<Omit<Read, 'status'>, StatusIn<Read>> {
  constructor(scope: Construct, id: string, { apiVersion, kind, ...fields }: PlainResourceProps) {
    super(scope, id, { apiVersion, kind, plural: '', namespaced: true, schema: '{}' }, fields as never);
    if (variantOf(this)) declare(this, { definition: undefined, isUntyped: true });
  }
}
