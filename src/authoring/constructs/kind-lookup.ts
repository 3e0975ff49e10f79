import type { ResourceType } from '../compile/model.js';
import type { KindDefinition } from '../../core/model/kind-definition.js';
import { groupOf } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { SchemaRegistry } from '../../apiserver/schema/registry.js';

const SHIPPED = new SchemaRegistry();
const parsed = new WeakMap<KindDefinition, ResourceType>();

export function typeOfDefinition(definition: KindDefinition): ResourceType {
  const type = parsed.get(definition) ?? { ...definition, schema: JSON.parse(definition.schema) as OpenApiSchema };
  parsed.set(definition, type);
  return type;
}

const CLUSTER_SCOPED = new Set(
  `APIService CertificateSigningRequest ClusterRole ClusterRoleBinding CSIDriver CSINode CustomResourceDefinition
  DeviceClass FlowSchema IngressClass MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration
  Namespace Node PersistentVolume PriorityClass PriorityLevelConfiguration RuntimeClass StorageClass
  ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration VolumeAttachment
  VolumeAttributesClass`.split(/\s+/),
);

/** The type of an `ApiObject` that Airframe did not import. Its plural follows Kubernetes' own convention. */
export function typeOfPlainKind(apiVersion: string, kind: string): ResourceType {
  const group = groupOf(apiVersion);
  const plural =
    kind === 'Endpoints'
      ? 'endpoints'
      : `${kind
          .toLowerCase()
          .replace(/(s|x|ch|sh)$/, '$1e')
          .replace(/([^aeiou])y$/, '$1ie')}s`;
  const isKubernetes = !group.includes('.') || (group.endsWith('.k8s.io') && !/^(gateway|snapshot)\./.test(group));
  if (!isKubernetes) return { apiVersion, kind, plural };
  return {
    apiVersion,
    kind,
    plural,
    namespaced: !CLUSTER_SCOPED.has(kind),
    schema: SHIPPED.find(apiVersion, kind)?.schema,
  };
}
