import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { loadAll } from 'js-yaml';
import { program, TOOLS } from '../../../cluster/support/programs.js';
import { accepted, reference } from '../layout.js';
import type { Cluster, Machine } from './machine.js';

export const NAMESPACE = 'crossplane-system';
const FILES = join(TOOLS, 'share/crossplane/cluster');
const WEBHOOK_HOST = `crossplane-webhooks.${NAMESPACE}.svc`;
const WEBHOOK_PORT = 9444;
const SECRETS = {
  TLS_CA_SECRET_NAME: 'crossplane-root-ca',
  TLS_SERVER_SECRET_NAME: 'crossplane-tls-server',
  TLS_CLIENT_SECRET_NAME: 'crossplane-tls-client',
};

/** Crossplane and its RBAC manager, each under its own service account with the roles of the chart. */
export async function startCrossplane(machine: Machine, cluster: Cluster, flags: string[]): Promise<void> {
  const { api } = cluster;
  await api.createNamespace(NAMESPACE);
  const objects = [
    ...['crossplane', 'rbac-manager'].map((name) => reference('v1', 'ServiceAccount', name, NAMESPACE)),
    ...Object.values(SECRETS).map((name) => reference('v1', 'Secret', name, NAMESPACE)),
    ...chartRoles(),
  ];
  for (const object of objects) accepted(await api.apply(object));
  // `core init` makes its Lock without waiting for the Lock's CRD.
  await api.installCrds(loadAll(readFileSync(join(FILES, 'crds/pkg.crossplane.io_locks.yaml'), 'utf8')) as any[]);

  const KUBECONFIG = await machine.kubeconfigFor(cluster, NAMESPACE, 'crossplane');
  await initialise(KUBECONFIG);
  // Nothing routes to a Service here.
  const hook = reference('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'crossplane-no-usages');
  const { webhooks } = accepted(await api.get(hook));
  for (const webhook of webhooks) {
    const { service, caBundle } = webhook.clientConfig;
    webhook.clientConfig = { caBundle, url: `https://${WEBHOOK_HOST}:${WEBHOOK_PORT}${service.path}` };
  }
  accepted(await api.patch(hook, { webhooks }));
  machine.name(WEBHOOK_HOST);

  const ports = [`--webhook-port=${WEBHOOK_PORT}`, '--metrics-port=8090', '--health-probe-port=8091'];
  const command = ['crossplane', 'core', 'start', ...ports, `--xpkg-cache-dir=${machine.folder}`];
  const env = {
    ...SECRETS,
    KUBECONFIG,
    TLS_SERVER_CERTS_DIR: await machine.mount(cluster, NAMESPACE, SECRETS.TLS_SERVER_SECRET_NAME),
    TLS_CLIENT_CERTS_DIR: await machine.mount(cluster, NAMESPACE, SECRETS.TLS_CLIENT_SECRET_NAME),
  };
  machine.run(
    'rbac-manager',
    ['crossplane', 'rbac', 'start', '--provider-clusterrole=crossplane:allowed-provider-permissions'],
    { KUBECONFIG: await machine.kubeconfigFor(cluster, NAMESPACE, 'rbac-manager') },
  );
  machine.run('crossplane', [...command, ...flags], env);
  await machine.listening(WEBHOOK_PORT);
}

/** Tries again, as Kubernetes does with an init container: its role may not be aggregated yet, or a CRD not served. */
async function initialise(KUBECONFIG: string): Promise<void> {
  const env = {
    ...SECRETS,
    KUBECONFIG,
    CRDS_PATH: join(FILES, 'crds'),
    WEBHOOK_CONFIGS_PATH: join(FILES, 'webhookconfigurations'),
    WEBHOOK_SERVICE_NAME: 'crossplane-webhooks',
    WEBHOOK_SERVICE_NAMESPACE: NAMESPACE,
    WEBHOOK_SERVICE_PORT: String(WEBHOOK_PORT),
  };
  const deadline = Date.now() + 180_000;
  for (;;) {
    try {
      await promisify(execFile)(program('crossplane'), ['core', 'init'], { env });
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((done) => setTimeout(done, 1000));
    }
  }
}

/** The chart's roles and bindings with its default values, which need no more of Helm than this. */
function chartRoles(): any[] {
  const folder = join(FILES, 'charts/crossplane/templates');
  const expand = (template: string) =>
    template
      .replace(/{{- if not \.Values\.serviceAccount\.create }}.*?{{- else }}/s, '')
      .replaceAll('{{ template "crossplane.name" . }}', 'crossplane')
      .replaceAll('{{ .Release.Namespace }}', NAMESPACE)
      .replace(/^ *{{- .*}}$/gm, '');
  return readdirSync(folder)
    .filter((name) => /clusterrole|permissions/.test(name))
    .flatMap((name) => loadAll(expand(readFileSync(join(folder, name), 'utf8'))))
    .filter(Boolean);
}
