import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { accepted, ARGO_CD_USER, reference } from '../layout.js';
import type { Cluster, Machine } from './machine.js';

const NAMESPACE = 'argocd';
const ACCOUNT = 'argocd-application-controller';
const SCHEMAS = join(import.meta.dirname, '../../../../imports/schemas');

/** Argo CD's controller, its repo server and Redis. Its account exists in any case, as tests write requests with it. */
export async function startArgoCd(machine: Machine, cluster: Cluster, runs: boolean, trusted: string): Promise<void> {
  const { api } = cluster;
  await api.createNamespace(NAMESPACE);
  const apiGroup = 'rbac.authorization.k8s.io';
  const labels = { 'app.kubernetes.io/part-of': 'argocd' };
  const settings = (kind: string, name: string) => ({
    apiVersion: 'v1',
    kind,
    metadata: { name, namespace: NAMESPACE, labels },
  });
  for (const object of [
    reference('v1', 'ServiceAccount', ACCOUNT, NAMESPACE),
    {
      // Argo CD's own manifests also allow its controller every verb on every resource.
      ...reference(`${apiGroup}/v1`, 'ClusterRoleBinding', ACCOUNT),
      roleRef: { apiGroup, kind: 'ClusterRole', name: 'cluster-admin' },
      subjects: [{ apiGroup, kind: 'User', name: ARGO_CD_USER }],
    },
    settings('ConfigMap', 'argocd-cm'),
    { ...settings('Secret', 'argocd-secret'), stringData: { 'server.secretkey': randomUUID() } },
  ]) {
    accepted(await api.apply(object));
  }
  if (!runs) return;

  const crdOf = (plural: string) => JSON.parse(readFileSync(join(SCHEMAS, `${plural}.argoproj.io.json`), 'utf8'));
  await api.installCrds(['applications', 'appprojects'].map(crdOf));
  machine.run('redis', ['redis-server', '--bind', '127.0.0.1', '--save', '']);
  await machine.listening(6379);
  const shared = ['argocd', '--redis=127.0.0.1:6379', '--logformat=text'];
  machine.run(
    'argocd-repo-server',
    [...shared, '--address=127.0.0.1', '--metrics-address=127.0.0.1', '--disable-tls'],
    {
      ARGOCD_BINARY_NAME: 'argocd-repo-server',
      ARGOCD_GPG_ENABLED: 'false',
      ARGOCD_TLS_DATA_PATH: trusted,
      ARGOCD_ASK_PASS_SOCK: join(machine.folder, 'askpass.sock'),
      ARGOCD_PLUGINSOCKFILEPATH: trusted,
    },
  );
  await machine.listening(8081);
  machine.run(
    ACCOUNT,
    [
      ...shared,
      '--repo-server=127.0.0.1:8081',
      '--repo-server-plaintext',
      '--persist-resource-health',
      '-n',
      NAMESPACE,
    ],
    {
      ARGOCD_BINARY_NAME: ACCOUNT,
      ARGOCD_FAKE_IN_CLUSTER: 'true',
      KUBECONFIG: await machine.kubeconfigFor(cluster, NAMESPACE, ACCOUNT),
    },
  );
  await machine.listening(8082);
}
