import type { JsonObject } from '../../../src/core/model/json.js';
import type { Manifest } from '../../../src/core/model/objects.js';

const core = (kind: string, fields: JsonObject, name = 'a'): Manifest => ({
  apiVersion: 'v1',
  kind,
  metadata: { name },
  ...fields,
});

function deployment(container: JsonObject, replicas: number | null = 1): Manifest {
  const labels = { app: 'a' };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'a', image: 'a', ...container }] } };
  return {
    ...core('Deployment', { spec: { replicas, selector: { matchLabels: labels }, template } }),
    apiVersion: 'apps/v1',
  };
}

/** Objects of Kubernetes' own kinds, and the code of their problem if server-side apply refuses them. */
export const BUILT_IN_CASES: [object: Manifest, code?: string][] = [
  [core('Secret', { data: { 'a.B_c-1': 'aGk=', empty: '' }, stringData: null })],
  [core('Secret', { data: { a: 'not base64' } }), 'wrong-format'],
  [core('Secret', { stringData: { port: 5432 } }), 'wrong-type'],
  [core('Secret', { stringData: { 'a b': '' } }), 'invalid-key'],
  [core('ConfigMap', { data: { '..a': '' } }), 'invalid-key'],
  [core('ConfigMap', { datum: {} }), 'unknown-field'],
  [core('Service', { spec: { ports: [{ port: 80, targetPort: 'http' }] } })],
  [core('Service', { spec: { ports: [{ port: 80 }] } }, 'a.b'), 'invalid-metadata'],
  [core('Namespace', {}, 'a.b'), 'invalid-metadata'],
  [deployment({ resources: { limits: { cpu: 0.5, memory: '1Gi' } } }, null)],
  [deployment({}, 2 ** 31), 'out-of-range'],
  [deployment({ imagePullPolicyy: 'Always' }), 'unknown-field'],
];
