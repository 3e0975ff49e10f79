import { BUILT_IN_GROUPS } from '../../core/kinds/kubernetes.js';
import { groupOf, namespaceOf, type Manifest } from '../../core/model/objects.js';
import type { LoadedPlatform } from '../platform/platform.js';
import { Fatal, type Warning } from './result.js';

const CLUSTER_SCOPED =
  /^(Cluster.*|.*Class|.*WebhookConfiguration|.*AdmissionPolicy(Binding)?|CSI(Driver|Node)|CustomResourceDefinition|Namespace|Node|PersistentVolume|VolumeAttachment)$/;

/** Undefined for a kind that has no schema and is not Kubernetes' own. */
function isNamespaced(platform: LoadedPlatform, { apiVersion, kind }: Manifest): boolean | undefined {
  const known = platform.schemas.find(apiVersion, kind)?.namespaced;
  return known ?? (BUILT_IN_GROUPS.has(groupOf(apiVersion)) ? !CLUSTER_SCOPED.test(kind) : undefined);
}

/** Throws where Crossplane or the API server refuses a resource's scope, and warns where they let a mistake pass. */
export function checkScope(
  platform: LoadedPlatform,
  request: Manifest,
  key: string,
  type: Manifest,
  wanted: string,
): Warning[] {
  const own = namespaceOf(request);
  const namespaced = isNamespaced(platform, type);
  const subject = `Composed resource "${key}" is a ${type.kind}`;
  if (own && namespaced === false) {
    const message = `${subject}, which is cluster-scoped, but ${request.kind} is namespaced.`;
    // Crossplane checks only a resource that states no namespace.
    if (wanted) return [{ code: 'wrong-scope', key, message }];
    throw new Fatal('wrong-scope', message);
  }
  if (!own && !wanted && namespaced) {
    throw new Fatal(
      'wrong-scope',
      `${subject}, which is namespaced and must state its namespace: ${request.kind} is cluster-scoped.`,
    );
  }
  if (!own || !wanted || wanted === own) return [];
  const message = `${subject} in namespace "${wanted}", but a namespaced request composes only in its own, "${own}".`;
  return [{ code: 'namespace-overridden', key, message }];
}
