import { join } from 'node:path';
import { readDist } from '../../src/core/manifests/index.js';
import { SchemaRegistry } from '../../src/apiserver/schema/index.js';
import { LoadedPlatform, Simulation, type SimulationOptions } from '../../src/simulator/index.js';
import { ROOT } from '../support/files.js';

export const STORE = join(ROOT, 'test/simulator/fixtures/store');
export const KEY = 'gotemplating.fn.crossplane.io/composition-resource-name';
export const READY = 'gotemplating.fn.crossplane.io/ready';
export const META = 'meta.gotemplating.fn.crossplane.io/v1alpha1';
export const AUTO_READY = { step: 'ready', functionRef: { name: 'function-auto-ready' } };

const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

export function xrd(
  spec: object = {},
  kind = 'App',
  status: object = { value: { 'x-kubernetes-preserve-unknown-fields': true } },
): any {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { type: 'object', properties: { spec: OPEN, status: { type: 'object', properties: status } } };
  return {
    apiVersion: 'apiextensions.crossplane.io/v2',
    kind: 'CompositeResourceDefinition',
    metadata: { name: `${plural}.example.org` },
    spec: {
      group: 'example.org',
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, referenceable: true, schema: { openAPIV3Schema: schema } }],
      ...spec,
    },
  };
}

export function step(template: string, name = 'render', input: object = {}) {
  return {
    step: name,
    functionRef: { name: 'function-go-templating' },
    input: {
      apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
      kind: 'GoTemplate',
      source: 'Inline',
      inline: { template },
      ...input,
    },
  };
}

export function composition(pipeline: string | object[], { name = 'app', labels = {}, kind = 'App' } = {}): any {
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name, labels },
    spec: {
      compositeTypeRef: { apiVersion: 'example.org/v1', kind },
      mode: 'Pipeline',
      pipeline: typeof pipeline === 'string' ? [step(pipeline), AUTO_READY] : pipeline,
    },
  };
}

export function platformOf(...manifests: any[]) {
  const ofKind = (kind: string) => manifests.filter((manifest) => manifest.kind === kind);
  const [xrds, compositions] = [ofKind('CompositeResourceDefinition'), ofKind('Composition')];
  const environment = manifests.filter((manifest) => !xrds.includes(manifest) && !compositions.includes(manifest));
  return new LoadedPlatform({
    xrds,
    compositions,
    environment,
    schemas: new SchemaRegistry({ imports: join(ROOT, 'imports'), xrds }),
  });
}

export function storePlatform() {
  const { xrds, compositions } = readDist(STORE, ROOT);
  return platformOf(...[...xrds, ...compositions].map(({ value }) => value));
}

export function request(spec: object = {}, kind = 'App', metadata: object = {}): any {
  return { apiVersion: 'example.org/v1', kind, metadata: { name: 'places', namespace: 'maps', ...metadata }, spec };
}

export function simulate(pipeline: string | object[], spec: object = {}, options?: SimulationOptions) {
  return new Simulation(platformOf(xrd(), composition(pipeline)), request(spec), options);
}

/** One YAML document of a template. `body` and `metadata` are YAML lines and entries. */
export function doc(key: string, type = 'v1 ConfigMap', body = '', metadata = '') {
  const [apiVersion, kind] = type.split(' ');
  return `\n---\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { annotations: { ${KEY}: "${key}" }, ${metadata} }\n${body}\n`;
}

export function statusDoc(status: string, kind = 'App') {
  return `\n---\napiVersion: example.org/v1\nkind: ${kind}\nstatus: ${status}\n`;
}

export function usage(of: string, by: string, types: [string, string]) {
  const end = (name: string, type: string) => {
    const [apiVersion, kind] = type.split(' ');
    return `{ apiVersion: ${apiVersion}, kind: ${kind}, resourceRef: { name: ${name} } }`;
  };
  return doc(
    `${by}-uses-${of}`,
    'protection.crossplane.io/v1beta1 Usage',
    `spec: { of: ${end(of, types[0])}, by: ${end(by, types[1])} }`,
  );
}

export const objectOf = (simulation: Simulation, key: string): any => simulation.resources.get(key)?.object;
export const statusOf = (simulation: Simulation): any => simulation.request.status;

export function converged(simulation: Simulation) {
  const { stable } = simulation.converge();
  if (!stable) throw new Error('It never converges.');
  return simulation;
}

export function environmentConfig(name: string, data: unknown, labels: object = {}): any {
  return {
    apiVersion: 'apiextensions.crossplane.io/v1beta1',
    kind: 'EnvironmentConfig',
    metadata: { name, labels },
    data,
  };
}

export function environmentStep(spec: object, name = 'environment') {
  const input = { apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1', kind: 'Input', spec };
  return { step: name, functionRef: { name: 'function-environment-configs' }, input };
}

/** A step that copies the context's environment to `status.value`. */
export const SHOW_ENVIRONMENT = step(
  statusDoc('{ value: {{ index .context "apiextensions.crossplane.io/environment" | toJson }} }'),
);
