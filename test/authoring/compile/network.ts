// A small Network, and a product that reads it.
import * as a from 'cdk8s-airframe';
import { ConfigMap } from 'cdk8s-airframe/kubernetes';
import { z } from 'zod';

const NAMES = { group: 'example.org', version: 'v1' };

export const network = a.defineContract({
  ...NAMES,
  kind: 'Network',
  spec: z.object({ zones: z.int().min(1).max(3) }),
  status: z.object({ subnets: z.array(z.string()) }),
});

export const reader = a.defineContract({
  ...NAMES,
  kind: 'Thing',
  spec: z.object({ network: z.string().min(1).max(63).optional() }),
});

export function addNetwork(platform: a.Platform, separator = '-'): void {
  const variant = new a.Variant(new a.Product(platform, 'network', { contract: network }), 'main');
  const subnets = a.map(a.range(variant.spec.zones), (zone) => a.text`${variant.request.name}${separator}${zone}`);
  variant.setStatus({ subnets });
}

export function readNetwork(
  variant: a.Variant<typeof reader>,
  platform: a.Platform,
  { namespace, separator }: { namespace?: string; separator?: string } = {},
): void {
  addNetwork(platform, separator);
  const { status } = new a.Reference(variant, 'network', { to: network, name: variant.spec.network, namespace });
  const subnets = a.when(a.isPresent(variant.spec.network), a.join(status.subnets, ','), 'default');
  new ConfigMap(variant, 'settings', { data: { subnets } });
}

export function networkRequest(name: string, spec: { zones: number }, namespace = 'team') {
  return { apiVersion: 'example.org/v1', kind: 'Network', metadata: { name, namespace }, spec };
}
