import { call, literal, mapEntries, read, type Node } from '../../expr/nodes.js';
import { EMPTY, withEntry } from '../../expr/objects.js';
import { CONNECTION_KEY, connectionSecretSuffix } from '../../../core/model/conventions.js';
import type { ResourceModel, VariantModel } from '../model.js';

const SECRET = { apiVersion: 'v1', kind: 'Secret', plural: 'secrets', namespaced: true } as const;

/** Adds the connection Secret as a composed resource: a Crossplane v2 request has none of its own. */
export function withConnectionSecret(variant: VariantModel): VariantModel {
  if (variant.connection?.values.op !== 'object') return variant;
  const { values, namespace } = variant.connection;
  const text: Node = { op: 'object', entries: mapEntries(values.entries, (value) => call('text', value)) };
  const requestName = read({ from: 'request', variant: variant.path }, 'metadata', 'name');
  const secret: ResourceModel = {
    id: CONNECTION_KEY,
    path: 'setConnection',
    key: [CONNECTION_KEY],
    enclosures: [],
    type: SECRET,
    name: call('text', requestName, literal(connectionSecretSuffix(variant.contract.kind))),
    body: withEntry(withEntry(EMPTY, ['metadata', 'namespace'], namespace), ['stringData'], text),
    dependsOn: [],
    readiness: 'exists',
  };
  return { ...variant, resources: [...variant.resources, secret] };
}
